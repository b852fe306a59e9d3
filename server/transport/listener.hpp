#pragma once

#include "server/base/address.hpp"
#include "server/base/loop.hpp"
#include "server/telemetry/metrics.hpp"
#include "server/transport/tls.hpp"

namespace pitwall {

class ConnectionLimiter;

/// A new connection, above TLS if the port has it.
struct Arrival {
  std::shared_ptr<Stream> stream;
  std::optional<std::string> refusal;  ///< If it is one too many: tell it this, and close.
  bool skipped_tls = false;            ///< It speaks in clear to a port that has TLS.
};

/// A TCP port. It must outlive its loop's thread.
class Listener {
 public:
  struct Rules {
    std::optional<TlsIdentity> tls;
    bool also_plain = false;  ///< With `tls`, it hands on a client that begins without it too.
    Duration tls_limit = std::chrono::seconds(5);
    Metrics* metrics = nullptr;
    // A players' port has these two: who is connected, and where it counts bytes in and out.
    std::shared_ptr<ConnectionLimiter> limiter;
    std::optional<std::pair<Metrics::Count, Metrics::Count>> traffic;
  };

  Listener(Loop& loop, const Log& log);
  ~Listener();

  MaybeError bind(const Address& address);
  /// `arrived` runs on the loop. When accepting fails, as when descriptors run out, the listener
  /// waits and tries again.
  void start(std::function<void(Arrival)> arrived);
  void start(std::function<void(Arrival)> arrived, Rules rules);
  /// For connections from now on, if the port has TLS. From any thread.
  void renew(const TlsIdentity& identity);

  /// With the port that it was given.
  [[nodiscard]] const Address& address() const;
  [[nodiscard]] bool is_loopback() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

inline constexpr Duration default_linger_limit = std::chrono::seconds(2);

/// Writes `last_bytes` and ends a stream that has nothing under way. It reads on for up to
/// `time_limit`, as closing a socket with unread bytes would reset it, and the client might lose
/// what it was told.
void lingering_close(Loop& loop, const std::shared_ptr<Stream>& stream, Bytes last_bytes = {},
                     Duration time_limit = default_linger_limit);

}  // namespace pitwall

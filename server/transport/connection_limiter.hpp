#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace pitwall {

/// Counts open connections, in all and by where they come from. Loopback counts only in all,
/// and an IPv6 network of 64 bits is one address, since one host may have all of it. Thread-safe.
class ConnectionLimiter : public std::enable_shared_from_this<ConnectionLimiter> {
 public:
  /// How many past a limit may be hearing so at once. More are closed without a word.
  static constexpr std::size_t refusals_per_address = 8;
  static constexpr std::size_t refusals_in_all = 256;

  struct Place {
    std::shared_ptr<void> held;  ///< The connection counts while this lives.
    std::optional<std::string> refusal;
  };

  /// A limit of 0 is none.
  struct Limits {
    std::size_t per_address = 0;
    std::size_t in_all = 0;
  };

  explicit ConnectionLimiter(Limits limits) : limits_(limits) {}

  /// `host` is an IP address.
  std::optional<Place> enter(const std::string& host);

 private:
  struct Count {
    std::size_t admitted = 0;
    std::size_t refused = 0;
  };

  void leave(const std::string& network, bool refused);

  const Limits limits_;
  std::mutex mutex_;
  Count all_;
  std::map<std::string, Count> counts_;  ///< By network. Loopback's is empty.
};

}  // namespace pitwall

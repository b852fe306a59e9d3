#pragma once

#include "server/net/services.hpp"
#include "server/net/stream.hpp"

namespace pitwall {

struct Socket;

/// A TCP port. It must outlive its loop's thread.
class Listener {
 public:
  Listener(Services& services, Loop& loop);
  ~Listener();

  MaybeError bind(const Address& address);
  /// `accepted` runs on the loop, and takes the socket. When accepting fails, as when descriptors
  /// run out, the listener waits and tries again.
  void start(std::function<void(Socket&)> accepted);

  /// With the port that it was given.
  [[nodiscard]] const Address& address() const;
  [[nodiscard]] bool is_loopback() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

std::shared_ptr<Stream> make_tcp_stream(Socket& socket);

}  // namespace pitwall

#pragma once

#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <system_error>

#include "server/base/address.hpp"
#include "server/match/plan.hpp"

namespace pitwall {

/// A test's TCP connection. Each call blocks, for no longer than it is given.
class Dialer {
 public:
  Dialer() = default;
  Dialer(const Dialer&) = delete;
  Dialer& operator=(const Dialer&) = delete;
  ~Dialer() { close(socket_); }

  MaybeError connect(const Address& address, Duration limit) {
    const addrinfo hints{.ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found) !=
        0) {
      return Error{address.host, "is unknown"};
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> remote(found, freeaddrinfo);
    socket_ = socket(remote->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const int on = 1;
    setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    allow(SO_SNDTIMEO, limit);
    return ::connect(socket_, remote->ai_addr, remote->ai_addrlen) == 0 ? MaybeError()
                                                                        : last_error();
  }

  MaybeError write(ByteView bytes, Duration limit) {
    allow(SO_SNDTIMEO, limit);
    while (!bytes.empty()) {
      const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent >= 0) bytes = bytes.subspan(static_cast<std::size_t>(sent));
      if (sent < 0 && errno != EINTR) return last_error();
    }
    return std::nullopt;
  }

  /// Gives no bytes once the server has closed. They last until the next read.
  Result<ByteView> read(Duration limit) {
    allow(SO_RCVTIMEO, limit);
    for (;;) {
      const ssize_t size = recv(socket_, buffer_.data(), buffer_.size(), 0);
      if (size >= 0) return ByteView(buffer_).first(static_cast<std::size_t>(size));
      if (errno != EINTR) return last_error();
    }
  }

 private:
  static Error last_error() { return {"", std::generic_category().message(errno)}; }

  void allow(int direction, Duration limit) const {
    const auto us = std::chrono::duration_cast<std::chrono::microseconds>(limit).count();
    const timeval time{us / 1'000'000, us % 1'000'000};
    setsockopt(socket_, SOL_SOCKET, direction, &time, sizeof time);
  }

  int socket_ = -1;
  Bytes buffer_ = Bytes(16 << 10);
};

}  // namespace pitwall

#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include "server/match/datagram_path.hpp"

namespace pitwall {

/// A route, as the system's calls take and give it. The `msghdr` points into this.
class DatagramEnvelope {
 public:
  msghdr for_receiving(std::span<std::uint8_t> room);
  msghdr for_sending(const Datagram& datagram, bool ipv6_socket);

  struct Metadata {
    DatagramRoute route;
    std::optional<std::chrono::system_clock::time_point> time;  ///< When the kernel took it in.
  };
  /// Of what `header` has received.
  [[nodiscard]] Metadata metadata(msghdr& header) const;

 private:
  template <class Info>
  void attach(msghdr& header, int level, int type, const Info& info);

  union {
    sockaddr_in6 v6;
    sockaddr_in v4;
  } remote_{};
  iovec bytes_{};
  alignas(cmsghdr)
      std::array<char, CMSG_SPACE(sizeof(in6_pktinfo)) + CMSG_SPACE(sizeof(timespec))> control_{};
};

}  // namespace pitwall

#include "server/transport/datagram_envelope.hpp"

#include <cstring>

namespace pitwall {
namespace {

constexpr std::size_t mapped_ipv4_offset = 12;

DatagramRoute::Ip mapped_ip(const in_addr& address) {
  DatagramRoute::Ip ip{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
  std::memcpy(&ip[mapped_ipv4_offset], &address, sizeof address);
  return ip;
}

}  // namespace

msghdr DatagramEnvelope::for_receiving(std::span<std::uint8_t> room) {
  bytes_ = {room.data(), room.size()};
  msghdr header{};
  header.msg_name = &remote_;
  header.msg_namelen = sizeof remote_;
  header.msg_iov = &bytes_;
  header.msg_iovlen = 1;
  header.msg_control = control_.data();
  header.msg_controllen = control_.size();
  return header;
}

template <class Info>
void DatagramEnvelope::attach(msghdr& header, int level, int type, const Info& info) {
  cmsghdr* control = CMSG_FIRSTHDR(&header);
  control->cmsg_level = level;
  control->cmsg_type = type;
  control->cmsg_len = CMSG_LEN(sizeof info);
  std::memcpy(CMSG_DATA(control), &info, sizeof info);
  header.msg_controllen = CMSG_SPACE(sizeof info);
}

msghdr DatagramEnvelope::for_sending(const Datagram& datagram, bool ipv6_socket) {
  const DatagramRoute& route = datagram.route;
  msghdr header =
      for_receiving({const_cast<std::uint8_t*>(datagram.bytes.data()), datagram.bytes.size()});
  if (ipv6_socket) {
    remote_.v6 = {
        .sin6_family = AF_INET6, .sin6_port = htons(route.port), .sin6_scope_id = route.scope};
    std::memcpy(&remote_.v6.sin6_addr, route.remote.data(), sizeof(in6_addr));
    in6_pktinfo from{};
    std::memcpy(&from.ipi6_addr, route.local.data(), sizeof(in6_addr));
    attach(header, IPPROTO_IPV6, IPV6_PKTINFO, from);
  } else {
    remote_.v4 = {.sin_family = AF_INET, .sin_port = htons(route.port)};
    std::memcpy(&remote_.v4.sin_addr, &route.remote[mapped_ipv4_offset], sizeof(in_addr));
    in_pktinfo from{};
    std::memcpy(&from.ipi_spec_dst, &route.local[mapped_ipv4_offset], sizeof(in_addr));
    attach(header, IPPROTO_IP, IP_PKTINFO, from);
  }
  return header;
}

DatagramEnvelope::Metadata DatagramEnvelope::metadata(msghdr& header) const {
  Metadata metadata;
  DatagramRoute& route = metadata.route;
  if (remote_.v6.sin6_family == AF_INET6) {
    std::memcpy(route.remote.data(), &remote_.v6.sin6_addr, sizeof(in6_addr));
    route.scope = remote_.v6.sin6_scope_id;
    route.port = ntohs(remote_.v6.sin6_port);
  } else {
    route.remote = mapped_ip(remote_.v4.sin_addr);
    route.port = ntohs(remote_.v4.sin_port);
  }
  for (cmsghdr* control = CMSG_FIRSTHDR(&header); control != nullptr;
       control = CMSG_NXTHDR(&header, control)) {
    if (control->cmsg_level == IPPROTO_IPV6) {
      std::memcpy(route.local.data(), CMSG_DATA(control), sizeof(in6_addr));
    } else if (control->cmsg_level == IPPROTO_IP) {
      in_pktinfo to{};
      std::memcpy(&to, CMSG_DATA(control), sizeof to);
      route.local = mapped_ip(to.ipi_spec_dst);
    } else if (control->cmsg_type == SCM_TIMESTAMPNS) {
      timespec stamp{};
      std::memcpy(&stamp, CMSG_DATA(control), sizeof stamp);
      metadata.time.emplace(std::chrono::seconds(stamp.tv_sec) +
                            std::chrono::nanoseconds(stamp.tv_nsec));
    }
  }
  return metadata;
}

}  // namespace pitwall

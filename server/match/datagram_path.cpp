#include "server/match/datagram_path.hpp"

#include <algorithm>

#include "protocol/siphash.hpp"

namespace pitwall {

std::uint64_t DatagramPath::token_of(const DatagramRoute& route) const {
  std::array<std::uint8_t, sizeof(DatagramRoute::Ip) + 2> address{
      static_cast<std::uint8_t>(route.port >> 8), static_cast<std::uint8_t>(route.port)};
  std::ranges::copy(route.remote, address.begin() + 2);
  return siphash(grant_.token_key, address);
}

std::optional<Inputs> DatagramPath::open(const Datagram& datagram, Instant now,
                                         std::vector<Datagram>& out) {
  std::optional<ClientDatagram> opened = open_client_datagram(datagram.bytes, grant_.offer.key);
  if (!opened || opened->counter <= received_counter_) return std::nullopt;
  if (received_counter_ > 0 && opened->counter > received_counter_ + 1) {
    lossy_until_ = now + std::chrono::seconds(30);
  }
  received_counter_ = opened->counter;
  const std::uint64_t token = token_of(datagram.route);
  if (opened->path_token == token) {
    route_ = datagram.route;
    heard_ = now;
    client_hears_ = opened->hearing;
    owes_answer_ = true;
  } else {
    out.push_back(
        {datagram.route, seal_datagram(ServerDatagram{++sent_counter_, token}, grant_.offer.key)});
  }
  return std::move(opened->inputs);
}

bool DatagramPath::send(Frames frames, std::vector<Datagram>& out) {
  Bytes bytes = seal_datagram(ServerDatagram{++sent_counter_, std::move(frames)}, grant_.offer.key);
  if (bytes.size() > max_datagram_bytes) return false;
  out.push_back({route_, std::move(bytes)});
  owes_answer_ = false;
  return true;
}

bool DatagramPath::carries(Instant now) const {
  return client_hears_ && now - heard_ < from_seconds(datagram_silence_s);
}

}  // namespace pitwall

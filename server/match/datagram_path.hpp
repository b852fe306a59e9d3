#pragma once

#include "protocol/datagram.hpp"
#include "server/match/plan.hpp"

namespace pitwall {

/// The two ends of a datagram's way. IPv4 addresses are mapped into IPv6.
struct DatagramRoute {
  using Ip = std::array<std::uint8_t, 16>;
  Ip remote{};
  Ip local{};  ///< An answer must come from the address that the client wrote to.
  std::uint32_t scope = 0;
  std::uint16_t port = 0;
  bool operator==(const DatagramRoute&) const = default;
};

struct Datagram {
  DatagramRoute route;
  Bytes bytes;
};

/// What lets one connection use UDP.
struct DatagramGrant {
  DatagramOffer offer;
  std::array<std::uint8_t, 16> token_key{};  ///< Never sent.
};

/// One client's way by UDP. Anyone can forge a source address, so until a datagram shows the token
/// of the address that it came from, the only answer is that token, which is shorter than it.
class DatagramPath {
 public:
  explicit DatagramPath(DatagramGrant grant) : grant_(std::move(grant)) {}

  /// Empty unless the client sealed it, and it is the newest.
  std::optional<Inputs> open(const Datagram& datagram, Instant now, std::vector<Datagram>& out);
  /// False if they do not fit. Call it only if `carries` or `owes_answer`.
  bool send(Frames frames, std::vector<Datagram>& out);

  /// Whether datagrams have lately passed both ways.
  [[nodiscard]] bool carries(Instant now) const;
  /// Whether one of the client's has lately been lost, which tells of the way down too.
  [[nodiscard]] bool loses_packets(Instant now) const { return now < lossy_until_; }
  /// Whether a proven address has written since the last `send`.
  [[nodiscard]] bool owes_answer() const { return owes_answer_; }
  [[nodiscard]] std::uint64_t connection() const { return grant_.offer.connection; }

 private:
  [[nodiscard]] std::uint64_t token_of(const DatagramRoute& route) const;

  DatagramGrant grant_;
  DatagramRoute route_;
  Instant heard_;
  Instant lossy_until_;
  bool client_hears_ = false;
  bool owes_answer_ = false;
  std::uint32_t received_counter_ = 0;
  std::uint32_t sent_counter_ = 0;
};

}  // namespace pitwall

#pragma once

#include "protocol/message.hpp"

// `Inputs` and `Frames` on UDP. They repeat until acknowledged, so they are packed tighter than a
// FlatBuffer can be. docs/protocol.md gives the bytes.
namespace pitwall {

/// Fits every path that IPv6 allows, and most tunnels.
inline constexpr std::size_t max_datagram_bytes = 1200;
/// A side that has heard nothing for this long goes back to the stream.
inline constexpr double datagram_silence_s = 0.5;

struct ClientDatagram {
  std::uint64_t connection = 0;
  std::uint32_t counter = 0;     ///< From 1. One that is not the highest yet is ignored.
  std::uint64_t path_token = 0;  ///< The last that the server sent.
  bool hearing = false;          ///< The server's datagrams reach the client.
  Inputs inputs;
  bool operator==(const ClientDatagram&) const = default;
};

struct ServerDatagram {
  std::uint32_t counter = 0;
  /// An address gets frames only once it has shown, by repeating its token, that it asked for them.
  std::variant<std::uint64_t, Frames> token_or_frames;
  bool operator==(const ServerDatagram&) const = default;
};

/// The result may be longer than `max_datagram_bytes`, and must then not be sent.
Bytes seal_datagram(const ClientDatagram& datagram, const DatagramKey& key);
Bytes seal_datagram(const ServerDatagram& datagram, const DatagramKey& key);

/// Whose key to try. Nothing vouches for it.
std::optional<std::uint64_t> claimed_connection(ByteView bytes);
bool sealed_by_client(ByteView bytes, const DatagramKey& key);

/// Empty unless it is sound, and that side sealed it with this key.
std::optional<ClientDatagram> open_client_datagram(ByteView bytes, const DatagramKey& key);
std::optional<ServerDatagram> open_server_datagram(ByteView bytes, const DatagramKey& key);

}  // namespace pitwall

#include <array>

#include "pitwall/client/client.hpp"
#include "pitwall/protocol/snapshot_codec.hpp"
#include "protocol/datagram.hpp"
#include "protocol/handshake.hpp"
#include "protocol/siphash.hpp"
#include "protocol/transfer.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/readers.hpp"
#include "tests/protocol/race_messages.hpp"

namespace pitwall::fuzz {
namespace {

const std::vector<Content>& match_content() {
  static const std::vector content{bake_track(small_race().track), bake_car(small_race().cars[0])};
  return content;
}

MatchSetup one_seat_match() {
  return {.track = match_content()[0].ref(), .seats = {{match_content()[1].ref()}}};
}

Bytes stream_of(const std::vector<Message>& messages) {
  Bytes stream;
  for (const Message& message : messages)
    std::ranges::copy(encode_message(message), std::back_inserter(stream));
  return stream;
}

/// A stream of messages: to the decoder, to the handshake, and to a client as if from its server.
bool read_messages(ByteView bytes) {
  Client client({.known = match_content()});
  client.receive(bytes.first(bytes.size() / 2));
  client.update(0);
  client.press(Skill::boost);
  client.receive(bytes.subspan(bytes.size() / 2));
  client.update(0.2);
  std::ignore = client.view();

  MessageReader reader;
  reader.feed(bytes);
  for (bool any = false;; any = true) {
    const Result<std::optional<Message>> next = reader.next();
    if (!next || !*next) return any && next;
    if (const auto* hello = std::get_if<Hello>(&**next))
      std::ignore = check_hello(*hello, current_physics_version);
    if (const auto* request = std::get_if<ContentRequest>(&**next))
      std::ignore = serve_chunk(*request, match_content());
    const Bytes again = encode_message(**next);
    if (again.size() > max_message_bytes) continue;
    promise(encode_message(sound(decode_message(again))) == again, "a message survives the wire");
  }
}

std::vector<Bytes> message_seeds() {
  const MatchSetup setup = one_seat_match();
  const MatchSetup unknown{.track = {.size = 4}, .seats = setup.seats};
  const Bytes start =
      encode_snapshot(sound(Race::create(sound(unbake_setup(setup, match_content())))).snapshot());
  return {
      stream_of({make_hello()}),
      stream_of(
          {ContentRequest{setup.track}, Loaded{1}, samples::full_inputs(), Restored{"a"}, Leave{}}),
      stream_of({Rejection{"constants", "detail", {{"A", "1", "2"}}}}),
      stream_of({Welcome{"match"}, unknown, ContentChunk{unknown.track, 0, {1, 2}}}),
      stream_of({Welcome{.spectator = true}, setup,
                 StateChunk{.size = static_cast<std::uint32_t>(start.size()),
                            .bytes = start,
                            .after_desync = true},
                 Frames{0, 2}}),
      stream_of({Welcome{"match"}, setup, Frames{0, 10}, samples::full_frames(), InputRefused{},
                 InputReceipt{0, {1}}}),
      stream_of({Welcome{"match"}, Roster{"track", "rules", {{"ada", "car", "team", true}}},
                 KeepAlive{}, setup, Frames{0, 2}, Pause{false, 500}, Pause{true}, JournalLost{1},
                 Redirect{"tcp://localhost:1", "localhost", 1, "ws://localhost:2/play"}}),
      stream_of({Welcome{"match"}, setup, Frames{0, 2, {{1, 0, {}}}, {{1, 2}}},
                 MatchEnd{.frames = 2, .standings = {{}}}})};
}

/// A datagram without its tag, which its sender can always make: to both sides' decoders, and to a
/// client that races.
bool read_datagram(ByteView bytes) {
  const DatagramKey key{};
  Bytes sealed(bytes.begin(), bytes.end());
  const std::uint64_t tag = siphash(std::span(key).first<16>(), bytes);
  for (int shift = 0; shift < 64; shift += 8)
    sealed.push_back(static_cast<std::uint8_t>(tag >> shift));

  Client client({.mode = ClientOptions::Mode::light});
  client.receive(
      stream_of({Welcome{.datagrams = DatagramOffer{}}, one_seat_match(), Frames{0, 10}}));
  client.receive_datagram(sealed);
  client.press(Skill::boost);
  client.update(0);

  const std::optional<ClientDatagram> up = open_client_datagram(sealed, key);
  if (up)
    promise(open_client_datagram(seal_datagram(*up, key), key) == up,
            "a datagram survives the wire");
  const std::optional<ServerDatagram> down = open_server_datagram(sealed, key);
  if (down)
    promise(open_server_datagram(seal_datagram(*down, key), key) == down,
            "a datagram survives the wire");
  return up || down;
}

std::vector<Bytes> datagram_seeds() {
  std::vector seeds{seal_datagram(ClientDatagram{1, 2, 3, true, samples::full_inputs()}, {}),
                    seal_datagram(ServerDatagram{1, samples::full_frames()}, {}),
                    seal_datagram(ServerDatagram{1, std::uint64_t{2}}, {})};
  for (Bytes& seed : seeds) seed.resize(seed.size() - sizeof(std::uint64_t));
  return seeds;
}

}  // namespace

std::span<const Reader> network_readers() {
  static constexpr auto readers = std::to_array<Reader>({
      {"message", read_messages, message_seeds},
      {"datagram", read_datagram, datagram_seeds},
  });
  return readers;
}

}  // namespace pitwall::fuzz

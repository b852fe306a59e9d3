#include "protocol/message.hpp"

#include <random>

#include "protocol/handshake.hpp"
#include "tests/protocol/race_messages.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using samples::must;

const ContentRef some_ref{{1, 2, 3}, 77};

std::vector<Message> one_of_each() {
  return {
      Hello{
          1, {{1, {{"A", 0.1}, {"B", -0.0}}}}, "ticket", "speed", some_ref, true, "id", true, true},
      Rejection{"constants", "detail", {{"A", "1", "absent"}}},
      Welcome{"match", 3, Pace::fast, "ticket", 9, true, 60, DatagramOffer{"host", 1, 2, 3, {4, 5}},
              5000},
      MatchSetup{"match",
                 1,
                 UINT64_MAX,
                 2,
                 some_ref,
                 {{some_ref, "player", true, true}},
                 3,
                 some_ref,
                 {0}},
      Roster{"oval", "battle", {{"player", "speed", "red", true, true}}},
      ContentRequest{some_ref, 5},
      ContentChunk{some_ref, 5, {1, 2, 3}},
      Loaded{0x0123456789abcdef, 7},
      samples::full_inputs(),
      samples::full_frames(),
      Leave{},
      KeepAlive{},
      Pause{false, 2500},
      Redirect{"tls://b.example:7777", "b.example", 7777, "wss://b.example/play"},
      JournalLost{0x0123456789abcdef},
      InputRefused{5, RefusalReason::too_fast},
      InputReceipt{6, {1, 2}},
      StateChunk{1, 9, 3, {4}, UINT64_MAX, 6, true},
      Restored{"config", "detail"},
      MatchEnd{Outcome::aborted, "why", 12, 42, {{1, 2, RacerStatus::quit, 0.0, 1, 0.5, 3}}}};
}

template <class Kind>
Kind sent_and_received() {
  for (const Message& message : one_of_each()) {
    if (!std::holds_alternative<Kind>(message)) continue;
    return std::get<Kind>(must(decode_message(encode_message(message))));
  }
  throw std::logic_error("no sample");
}

TEST_CASE("Every kind of message comes back with its fields") {
  REQUIRE(one_of_each().size() == std::variant_size_v<Message>);
  const auto hello = sent_and_received<Hello>();
  CHECK(hello.offers.at(0).constants.at(0).value == 0.1);
  CHECK(std::tie(hello.ticket, hello.car_name) == std::tie("ticket", "speed"));
  CHECK(hello.car_upload == some_ref);
  CHECK(sent_and_received<Rejection>().mismatches.at(0).theirs == "absent");
  const auto welcome = sent_and_received<Welcome>();
  CHECK(std::tuple(welcome.seat, welcome.pace, welcome.next_sequence) ==
        std::tuple(3, Pace::fast, 9U));
  CHECK(sent_and_received<MatchSetup>() == std::get<MatchSetup>(one_of_each()[3]));
  CHECK(sent_and_received<ContentChunk>().bytes == Bytes{1, 2, 3});
  CHECK(sent_and_received<Loaded>().hash == 0x0123456789abcdef);
  CHECK(sent_and_received<Loaded>().frames_received == 7);
  CHECK(std::tuple(hello.spectate, hello.match_id, hello.datagrams, hello.light) ==
        std::tuple(true, "id", true, true));
  const DatagramOffer offer = welcome.datagrams.value();
  CHECK(std::tuple(welcome.spectator, welcome.delay_frames, offer.host, offer.port,
                   offer.listen_port, offer.connection,
                   offer.key) == std::tuple(true, 60U, "host", 1, 2, 3U, DatagramKey{4, 5}));
  CHECK(sent_and_received<Inputs>() == samples::full_inputs());
  CHECK(welcome.keep_alive_ms == 5000);
  CHECK(std::get<Inputs>(must(decode_message(encode_message(Inputs{.next_receipt = 8}))))
            .next_receipt == 8);
  CHECK(sent_and_received<Frames>() == samples::full_frames());
  CHECK(sent_and_received<InputRefused>() == InputRefused{5, RefusalReason::too_fast});
  CHECK(sent_and_received<InputReceipt>().signed_receipt == Bytes{1, 2});
  const auto chunk = sent_and_received<StateChunk>();
  CHECK(std::tuple(chunk.frame, chunk.size, chunk.offset, chunk.present, chunk.next_applied,
                   chunk.after_desync) == std::tuple(1U, 9U, 3U, UINT64_MAX, 6U, true));
  CHECK(sent_and_received<Restored>().refusal == "config");
  CHECK(sent_and_received<MatchEnd>() == std::get<MatchEnd>(one_of_each().back()));
  CHECK(message_name(Leave{}) == "Leave");
}

TEST_CASE("Back-to-back messages that hold doubles verify when split at any byte") {
  Bytes stream;
  for (const Message& message : one_of_each()) {
    const Bytes bytes = encode_message(message);
    stream.insert(stream.end(), bytes.begin(), bytes.end());
  }
  for (std::size_t split = 0; split <= stream.size(); ++split) {
    MessageReader reader;
    Bytes again;
    for (const ByteView piece : {ByteView(stream).first(split), ByteView(stream).subspan(split)}) {
      reader.feed(piece);
      while (const std::optional<Message> message = must(reader.next())) {
        const Bytes bytes = encode_message(*message);
        again.insert(again.end(), bytes.begin(), bytes.end());
      }
    }
    REQUIRE(again == stream);
  }
}

TEST_CASE("Noise and oversized messages are refused from their first bytes") {
  const auto error_for = [](std::string_view text) {
    MessageReader reader;
    reader.feed(Bytes(text.begin(), text.end()));
    return reader.next().error().message();
  };
  using namespace std::string_view_literals;
  CHECK(error_for("GET / HTTP/1.1\r\n") == "not a Pitwall message");
  CHECK(error_for("\x40\0\0\0........"sv) == "not a Pitwall message");
  CHECK(error_for("\0\0\1\0"sv) == "a message claims 65536 bytes, and the limit is 65536");
  CHECK(error_for("\0\0\0\0"sv) == "a message is damaged");
}

TEST_CASE("A reader with a lower limit refuses a longer message from its size alone") {
  MessageReader reader(1024);
  reader.feed(Bytes{0xfd, 3, 0, 0});
  CHECK(reader.next().error().cause == "a message claims 1021 bytes, and the limit is 1024");
}

TEST_CASE("A message that is cut short or has a field out of range is refused") {
  for (const Message& message : one_of_each()) {
    const Bytes bytes = encode_message(message);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      REQUIRE_FALSE(decode_message(ByteView(bytes).first(size)));
    }
  }
  CHECK(decode_message(encode_message(Frames{0, Frames::max_count + 1})).error().field == "Frames");
  const Inputs unknown_skill{{{0, 0, Action::press, static_cast<Skill>(200)}}};
  CHECK(decode_message(encode_message(unknown_skill)).error().field == "Inputs");
}

TEST_CASE("Whatever a damaged message decodes to is itself a sound message") {
  std::mt19937 random(1);
  int refused = 0;
  for (const Message& message : one_of_each()) {
    for (int trial = 0; trial < 500; ++trial) {
      Bytes bytes = encode_message(message);
      bytes[random() % bytes.size()] = static_cast<std::uint8_t>(random());
      const Result<Message> decoded = decode_message(bytes);
      refused += decoded ? 0 : 1;
      if (decoded) REQUIRE(decode_message(encode_message(*decoded)));
    }
  }
  CHECK(refused > 1000);
}

}  // namespace
}  // namespace pitwall

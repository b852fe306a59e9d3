#include "pitwall/client/client.hpp"

#include <message_generated.h>

#include "pitwall/protocol/snapshot_codec.hpp"
#include "protocol/handshake.hpp"
#include "protocol/transfer.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using samples::must;

/// A client that has been welcomed by a server which the test plays.
struct ScriptedServer {
  RaceSetup race_setup = samples::sprint_setup(1);
  Race race = must(Race::create(race_setup));
  std::vector<Content> content{bake_track(race_setup.track), bake_car(race_setup.cars[0])};
  MatchSetup setup{
      .seed = race_setup.seed, .track = content[0].ref(), .seats = {{content[1].ref()}}};
  Client client{ClientOptions{.known = {content[0]}}};
  double now_s = 0;

  std::vector<Message> say(const Message& message) {
    client.receive(encode_message(message));
    return wait();
  }

  /// Lets a second pass, and gives what the client has to say.
  std::vector<Message> wait() {
    client.update(now_s += 1);
    MessageReader reader;
    reader.feed(client.take_output());
    std::vector<Message> answers;
    while (std::optional<Message> answer = must(reader.next())) answers.push_back(*answer);
    return answers;
  }

  void load() {
    say(Welcome{"match"});
    const auto request = std::get<ContentRequest>(say(setup).at(0));
    REQUIRE(request.content == content[1].ref());
    REQUIRE(std::get<Loaded>(say(must(serve_chunk(request, content))).at(0)).hash == race.hash());
  }
};

TEST_CASE_METHOD(ScriptedServer, "A client fetches only the content that it lacks") {
  load();
  CHECK(client.content().size() == 2);
  CHECK(client.phase() == Client::Phase::loading);
}

TEST_CASE_METHOD(ScriptedServer, "A client uses its cache unless the bytes there are damaged") {
  std::vector<ContentRef> stored;
  const auto cached = [&](const ContentRef& ref) {
    Bytes bytes(content[0].bytes().begin(), content[0].bytes().end());
    return ref == content[0].ref() ? bytes : Bytes(ref.size);
  };
  client = Client({.load_cached = cached, .store_cached = [&](const Content& fetched) {
                     stored.push_back(fetched.ref());
                   }});
  load();
  CHECK(stored == std::vector{content[1].ref()});
}

TEST_CASE_METHOD(ScriptedServer, "A client checks a hash that comes after its frame once") {
  load();
  std::vector<FrameHash> hashes;
  while (race.frame() < 20) {
    race.step({});
    if (race.frame() % frames_per_hash == 0) hashes.push_back({race.frame() - 1, race.hash()});
  }
  say(Frames{0, 25});
  say(Frames{25, 1, {}, {hashes[0]}});
  CHECK(client.stats().desyncs == 0);
  const auto answer =
      std::get<Inputs>(say(Frames{25, 2, {}, {hashes[0], {19, hashes[1].hash + 1}}}).at(0));
  CHECK(answer.hashes == std::vector{hashes[1]});
  CHECK(answer.frames_received == 27);
  CHECK(client.stats().hashes_checked == 2);
  CHECK(client.stats().desyncs == 1);
}

TEST_CASE_METHOD(ScriptedServer, "A client counts a result that is not its own race's") {
  load();
  race.step({});
  say(Frames{0, 1});
  MatchEnd end{Outcome::aborted, "", 1, race.hash(), race.standings()};
  end.standings[0].laps = 5;
  say(end);
  CHECK(client.phase() == Client::Phase::ended);
  CHECK(client.stats().desyncs == 1);
  CHECK_FALSE(client.reconnect());
}

TEST_CASE_METHOD(ScriptedServer, "A player who was away at the end is shown the server's result") {
  load();
  say(Frames{0, 1});
  REQUIRE(client.reconnect());
  say(Welcome{"match"});
  MatchEnd end{Outcome::finished, "", 900, 1, race.standings()};
  end.standings[0].time_s = 12;
  say(end);
  CHECK(client.view().standings == end.standings);
  CHECK(client.view().over);
  CHECK(client.stats().desyncs == 0);
}

TEST_CASE_METHOD(ScriptedServer, "A client tells the server why it refuses a snapshot") {
  load();
  const std::uint64_t before = race.hash();
  race.step({});
  Snapshot snapshot = race.snapshot();
  const std::string reason = GENERATE("config", "state", "damaged");
  if (reason == "config") snapshot.constants.at(0).value += 1;
  if (reason == "state") snapshot.state.pop_back();
  Bytes bytes = encode_snapshot(snapshot);
  if (reason == "damaged") bytes[bytes.size() / 2] ^= 1;
  std::vector<Message> answers;
  for (const StateChunk& chunk : split_state({1}, bytes)) answers = say(chunk);
  CHECK(std::get<Restored>(answers.at(0)).refusal == reason);
  CHECK(client.error().field == "snapshot");
  CHECK(client.race()->hash() == before);
}

TEST_CASE_METHOD(ScriptedServer, "A press counts as soon as a snapshot shows the race") {
  load();
  race.step({});
  for (const StateChunk& chunk : split_state({1}, encode_snapshot(race.snapshot()))) say(chunk);
  client.press(Skill::boost);
  CHECK(std::get<Inputs>(say(Frames{1, 1}).at(0)).inputs.size() == 1);
}

TEST_CASE_METHOD(ScriptedServer, "A player who leaves while reconnecting tells the next server") {
  load();
  say(Frames{0, 1});
  SECTION("once the stream has ended") { REQUIRE(client.reconnect()); }
  SECTION("while the stream is silent") {
    wait();
    wait();
  }
  client.leave();
  CHECK(message_name(wait().back()) == "Leave");
  REQUIRE_FALSE(client.done());

  REQUIRE(client.reconnect());
  const std::vector<Message> greeting = wait();
  REQUIRE(greeting.size() == 2);
  CHECK(message_name(greeting[0]) == "Hello");
  CHECK(message_name(greeting[1]) == "Leave");
  const bool was_heard = GENERATE(false, true);
  say(was_heard ? Message(Rejection{"ticket", "its seat was given up"}) : Welcome{"match"});
  CHECK(client.phase() == Client::Phase::ended);
  CHECK(client.end().reason == "this client left");
}

TEST_CASE_METHOD(ScriptedServer, "A greeting that gets no answer on the way back is a silence") {
  load();
  REQUIRE(client.reconnect());
  client.update(now_s += 60);
  CHECK(client.stats().silence_s == 0);
  client.take_output();
  for (int second = 0; second <= 6; ++second) wait();
  CHECK(client.stats().silence_s == 6);
  say(Welcome{"match"});
  CHECK(client.stats().silence_s == 0);
}

TEST_CASE_METHOD(ScriptedServer, "A client skips a kind of message from a later server") {
  flatbuffers::FlatBufferBuilder later;
  const auto body = wire::CreateKeepAlive(later).Union();
  wire::FinishSizePrefixedMessageBuffer(
      later, wire::CreateMessage(later, static_cast<wire::MessageBody>(200), body));
  const ByteView bytes(later.GetBufferPointer(), later.GetSize());
  REQUIRE_FALSE(decode_message(bytes));
  client.receive(bytes);
  load();
  client.receive(bytes);
  say(Frames{0, 1});
  CHECK(client.frame() == 1);
}

TEST_CASE_METHOD(ScriptedServer, "A client sends its own car and no other content") {
  const Content car(Bytes{'{', '}'});
  client = Client({.car_json = "{}", .known = {content[0]}});
  CHECK(client.content().size() == 1);
  CHECK(std::get<ContentChunk>(say(ContentRequest{car.ref()}).back()).bytes == Bytes{'{', '}'});
  CHECK(say(ContentRequest{content[0].ref()}).empty());
  CHECK(client.error().message() == "ContentRequest.content: is not on offer");
}

TEST_CASE_METHOD(ScriptedServer, "A seat that the race lacks is not on the course") {
  CHECK(race.on_course(0));
  CHECK_FALSE(race.on_course(1));
}

TEST_CASE("Content and snapshots travel in messages that a server with a low limit takes") {
  const std::array content{Content(Bytes(5000, 7))};
  ContentDownload download(content[0].ref(), 1024);
  for (bool whole = false; !whole;) {
    const ContentChunk chunk = must(serve_chunk(download.request(), content));
    REQUIRE(encode_message(chunk).size() <= 1024);
    whole = must(download.accept(chunk)).has_value();
  }
  CHECK(encode_message(split_state({}, Bytes(100'000)).at(0)).size() <
        encode_message(make_hello()).size());
}

TEST_CASE("A snapshot larger than a message travels in parts") {
  Bytes snapshot(200'000);
  snapshot[123'456] = 1;
  StateDownload download;
  std::optional<Bytes> whole;
  for (const StateChunk& chunk : split_state({}, snapshot)) {
    REQUIRE_FALSE(whole);
    whole =
        must(download.accept(std::get<StateChunk>(must(decode_message(encode_message(chunk))))));
  }
  CHECK(whole == snapshot);
  CHECK_FALSE(download.accept({.size = 9, .offset = 1}));
}

TEST_CASE_METHOD(ScriptedServer, "A client names what is wrong with a senseless server") {
  std::string expected;
  SECTION("frames before a seat") {
    say(Frames{});
    expected = "Frames: came out of turn";
  }
  SECTION("a seat that the match lacks") {
    say(Welcome{"match", 5});
    say(setup);
    expected = "MatchSetup: lacks this seat";
  }
  SECTION("a gap in the frames") {
    load();
    say(Frames{1, 1});
    expected = "Frames.first: is not the next frame";
  }
  SECTION("an input outside its frames") {
    load();
    say(Frames{0, 1, {{7, 7, {}}}});
    expected = "Frames: lists a frame that it lacks";
  }
  SECTION("noise") {
    client.receive(Bytes(20, 'x'));
    client.update(0);
    expected = "not a Pitwall message";
  }
  CHECK(client.phase() == Client::Phase::failed);
  CHECK(client.error().message() == expected);
}

}  // namespace
}  // namespace pitwall

#include "pitwall/client/client.hpp"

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
  Client client{make_hello(), {content[0]}};

  std::vector<Message> say(const Message& message) {
    client.receive(encode_message(message));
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

TEST_CASE_METHOD(ScriptedServer, "A client counts each hash that differs and reports its own") {
  load();
  race.step({});
  say(Frames{0, 1, {}, {{0, race.hash()}}});
  CHECK(client.desyncs() == 0);
  race.step({});
  const std::vector<Message> answers = say(Frames{1, 1, {}, {{1, race.hash() + 1}}});
  CHECK(std::get<HashReport>(answers.at(0)).state == FrameHash{1, race.hash()});
  CHECK(std::get<Inputs>(answers.at(1)).before_frame == 3);
  CHECK(client.desyncs() == 1);

  MatchEnd end{Outcome::aborted, "", 2, race.hash(), race.standings()};
  end.standings[0].laps = 5;
  say(end);
  CHECK(client.phase() == Client::Phase::ended);
  CHECK(client.hashes_checked() == 3);
  CHECK(client.desyncs() == 2);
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
    expected = "not a Pitwall message";
  }
  CHECK(client.phase() == Client::Phase::failed);
  CHECK(client.error().message() == expected);
}

}  // namespace
}  // namespace pitwall

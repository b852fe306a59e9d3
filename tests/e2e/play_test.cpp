#include "client/bot.hpp"
#include "server/base/files.hpp"
#include "tests/e2e/harness.hpp"

namespace pitwall::e2e {
namespace {

Rejection rejection_from(Peer& peer) {
  return std::get<Rejection>(must(decode_message(bytes_of(peer.read_to_end()))));
}

TEST_CASE("The demo races eight bots to the finish, and its replay verifies") {
  Process demo({"demo", "--pace", "fast", "--replays", "kept", "--json"});
  REQUIRE(demo.wait() == 0);
  const Json report = demo.json();
  CHECK(report["verdict"] == "holds");
  CHECK(report["desyncs"] == 0);
  REQUIRE(report["results"].size() == 8);
  for (const Json& row : report["results"]) CHECK(row["status"] == "finished");
  CHECK(exists(demo.scratch.folder() / report["replay"].get<std::string>()));
}

TEST_CASE("Bots, the API, the metrics and the replay all tell of the same match") {
  const TestServer server;
  const Json match = server.create(Json::parse(
      R"({"seats": 3, "bots": 1, "pace": "fast", "players": [{"player_id": "ann"}, {}]})"));
  REQUIRE(match["tickets"].size() == 2);
  Process first = server.bot({"--ticket", match["tickets"][0], "--car", "speed"});
  wait_until([&] { return server.metric("pitwall_players") == 1; });
  CHECK(server.status(match)["state"] == "lobby");
  Process second = server.bot(
      {"--ticket", match["tickets"][1], "--car", PITWALL_SOURCE_DIR "/examples/plain.car.json"});
  REQUIRE(first.wait() == 0);
  REQUIRE(second.wait() == 0);

  const Json status = server.status(match);
  CHECK(status["state"] == "finished");
  CHECK(status["durable"] == true);
  Process verify({"verify", "--json", server.replay(match)});
  CHECK(verify.wait() == 0);
  for (const Json& report : {first.json(), second.json(), verify.json()}) {
    CHECK(report["frames"] == status["frame"]);
    CHECK(report["hash"] == status["hash"]);
    CHECK(report["results"] == status["results"]);
  }
  CHECK(second.json()["seat"] == 1);
  for (const Json& row : status["results"]) {
    CHECK(row["car"] == Strings{"speed", "plain", "speed"}.at(row["seat"]));
    CHECK(row.value("player_id", "") == (row["seat"] == 0 ? "ann" : ""));
  }
  CHECK(server.metric("pitwall_frame_seconds_count") == status["frame"]);
  CHECK(server.metric("pitwall_matches{state=\"finished\"}") == 1);
  CHECK(server.metric("pitwall_desyncs_total") == 0);
  CHECK_THAT(server.err(), !Contains(match["tickets"][0]));
}

TEST_CASE("A match's class refuses a player's car, with a ticket or in the open lobby") {
  const TestServer server({"--open-rules", "light"});
  const Json match = server.create({{"seats", 1}, {"pace", "fast"}, {"rules", "light"}});
  const std::string upload = PITWALL_SOURCE_DIR "/server/content/builtin/heavy.car.json";
  for (const Strings& flags :
       {Strings{"--car", upload}, Strings{"--car", "heavy", "--ticket", match["tickets"][0]}}) {
    Process refused = server.bot(flags);
    CHECK(refused.wait() == 1);
    CHECK_THAT(refused.err(), Contains("the class of \"light\""));
  }
  Process bot = server.bot({"--car", "speed", "--ticket", match["tickets"][0]});
  REQUIRE(bot.wait() == 0);
  Process check({"check", "--json", PITWALL_SOURCE_DIR "/tests/protocol/content/light.rules.json"});
  CHECK(server.status(match)["rules_sha256"] == check.json()["rules"]["sha256"]);
}

TEST_CASE("Bots without tickets share the open lobby, and overflow into another match") {
  const TestServer server({"--open-seats", "2", "--open-wait-s", "600"});
  const std::array bots{server.bot(), server.bot(), server.bot()};
  wait_until([&] {
    return server.metric("pitwall_players") == 3 && server.metric("pitwall_frames_total") > 0;
  });
  CHECK(server.metric("pitwall_matches{state=\"running\"}") == 1);
  CHECK(server.metric("pitwall_matches{state=\"lobby\"}") == 1);
  CHECK(server.metric("pitwall_tick_lateness_seconds_count") > 0);
}

TEST_CASE("A player races a car of its own through two rounds") {
  const TestServer server;
  const Json match = server.create({{"seats", 2}, {"bots", 1}, {"rounds", 2}, {"pace", "fast"}});
  const std::string own_car = PITWALL_SOURCE_DIR "/examples/plain.car.json";
  const Json played = server.bot({"--ticket", match["tickets"][0], "--car", own_car}).json();
  CHECK(played["desyncs"] == 0);
  const Json results = server.wait_for_end(match)["results"];
  CHECK(results == played["results"]);
  const Json& own = results[results[0]["seat"] == 0 ? 0 : 1];
  CHECK(own["car"] == "plain");
  CHECK(own["round_ranks"].size() == 2);
}

TEST_CASE("A bot that is refused says why and exits with 1") {
  const TestServer server({"--max-car-bytes", "100"});
  const auto [flag, value, reason, message] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"--pin", "contact_normal_order_policy=0", "constants",
           "PHYSICS_CONTACT_NORMAL_ORDER_POLICY is 1 on the server and 0 on the client"},
          {"--pin", "PHYSICS_CONTACT_NORMAL_ORDER_POLICY=absent", "constants", "absent on the"},
          {"--pin", "physics_version=7", "update_required", "is 2 on the server and 7 on"},
          {"--pin", "protocol_version=7", "update_required", "is 2 on the server and 7 on"},
          {"--ticket", "stale", "ticket", "did not issue this ticket"},
          {"--ticket", "rejoin.stale", "ticket", "no seat of a live match"},
          {"--car", "sped", "car", "did you mean \"speed\"?"},
          {"--car", PITWALL_SOURCE_DIR "/examples/plain.car.json", "car", "the limit is 100"},
      }));
  Process bot = server.bot({flag, value});
  CHECK(bot.wait() == 1);
  CHECK_THAT(bot.err(), Contains(message));
  CHECK(bot.json()["reason"] == reason);
  CHECK(server.metric("pitwall_handshake_rejections_total{reason=\"" + reason + "\"}") == 1);
}

TEST_CASE("A bot with a bad flag or at the wrong port exits with 2") {
  const TestServer server;
  Process misspelt = server.bot({"--pin", "contact_normal_order_polcy=0"});
  CHECK(misspelt.wait() == 2);
  CHECK_THAT(misspelt.err(), Contains("did you mean \"contact_normal_order_policy\"?"));
  Process lost({"bot", "--connect", server.admin.text()});
  CHECK(lost.wait() == 2);
  CHECK_THAT(lost.err(), Contains("not a Pitwall message"));
}

TEST_CASE("Noise and silence on the player port are refused, and the server plays on") {
  const TestServer server({"--handshake-timeout-s", "1"});
  Peer silent(server.listen);
  Peer noisy(server.listen);
  noisy.write(std::string(100'000, 'x'));
  CHECK(rejection_from(noisy).detail == "not a Pitwall message");
  Peer hasty(server.listen);
  hasty.write(text_of(encode_message(Loaded{})));
  CHECK(rejection_from(hasty).detail == "Loaded: came out of turn");
  CHECK(rejection_from(silent).reason == "timeout");
  const Json match = server.create({{"seats", 1}, {"pace", "fast"}});
  CHECK(server.bot({"--ticket", match["tickets"][0]}).wait() == 0);
}

TEST_CASE("A client plays a whole match over the WebSocket") {
  const TestServer server;
  const Json match = server.create({{"seats", 1}, {"pace", "fast"}});
  Peer peer(server.web);
  peer.write(
      "GET /play HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n");
  REQUIRE_THAT(peer.read_through("\r\n\r\n"), Catch::StartsWith("HTTP/1.1 101"));

  // Whole binary frames, with lengths of 7 or 16 bits, and a mask of zeros.
  const auto send = [&](const Bytes& payload) {
    const auto size = static_cast<std::uint16_t>(payload.size());
    const Bytes length = size < 126 ? Bytes{std::uint8_t(0x80 | size)}
                                    : Bytes{0xfe, std::uint8_t(size >> 8), std::uint8_t(size)};
    peer.write("\x82" + text_of(length) + std::string(4, '\0') + text_of(payload));
  };
  const auto receive = [&] {
    const Bytes head = bytes_of(peer.read(2));
    REQUIRE(head[0] == 0x82);
    const Bytes length = head[1] < 126 ? Bytes{0, head[1]} : bytes_of(peer.read(2));
    return bytes_of(peer.read(length[0] << 8 | length[1]));
  };
  Bot bot(Client({.ticket = match["tickets"][0]}), std::nullopt);
  while (!bot.client().done()) {
    send(bot.client().take_output());
    bot.client().receive(receive());
    bot.update(0);
  }
  REQUIRE(bot.client().phase() == Client::Phase::ended);
  CHECK(server.status(match)["hash"] == hash_to_hex(bot.client().race()->hash()));
  CHECK(peer.read(1) == "\x88");
}

TEST_CASE("Verify gives a line and an exit status for each kind of replay") {
  const testing::Scratch scratch;
  const Bytes sound = encode_replay(samples::record_sprint(200));
  Bytes changed = sound;
  changed[changed.size() - 400] ^= 1;
  const std::vector<std::tuple<std::string, Bytes, int>> files{
      {"holds", sound, 0},
      {"mismatch", changed, 1},
      {"unusable", bytes_of("not a replay at all"), 2},
      {"incomplete", Bytes(sound.begin(), sound.end() - 400), 3}};
  Strings together{"verify", scratch.folder() / "missing"};
  for (const auto& [verdict, bytes, status] : files) {
    REQUIRE_FALSE(write_file(scratch.folder() / verdict, bytes));
    Process verify({"verify", "--json", scratch.folder() / verdict});
    CHECK(verify.wait() == status);
    CHECK(verify.json()["verdict"] == verdict);
    CHECK(verify.json().contains("reason") == (status != 0));
    together.push_back(scratch.folder() / verdict);
  }
  Process verify(together);
  CHECK(verify.wait() == 1);
  CHECK(std::ranges::count(verify.out(), '\n') == 5 + 1);  // And the totals.
  CHECK_THAT(verify.out(), Contains("missing: unusable: cannot open"));
}

TEST_CASE("Version gives every pinned constant") {
  const Json version = Process({"version", "--json"}).json();
  CHECK(version["protocol_version"] == protocol_version);
  CHECK(version["physics_version"] == current_physics_version);
  CHECK(version["simd"] == std::string(simd_name(Simd::best)));
  for (const PinnedConstant& row : pinned_constants(current_physics_version)) {
    CHECK(version["constants"].at(std::string(row.name)) == row.value);
  }
}

}  // namespace
}  // namespace pitwall::e2e

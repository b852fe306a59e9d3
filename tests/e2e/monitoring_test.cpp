#include <csignal>
#include <sstream>

#include "tests/e2e/frozen_thread.hpp"
#include "tests/e2e/harness.hpp"

namespace pitwall::e2e {
namespace {

/// Each line of /metrics without its value.
Strings series_names(const TestServer& server) {
  std::istringstream page(server.http("GET /metrics").body);
  Strings names;
  for (std::string line; std::getline(page, line);)
    names.push_back(line.substr(0, line.rfind(' ')));
  return names;
}

void delete_match(const TestServer& server, const Json& match) {
  REQUIRE(server.http("DELETE /v1/matches/" + match["id"].get<std::string>()).status == 200);
}

TEST_CASE("The health check fails while a tick thread hangs") {
  const TestServer server({"--hang-timeout-s", "0.2"});
  const auto health = [&] {
    return Process({"health"}, {"PITWALL_ADMIN=:" + std::to_string(server.admin.port)}).wait();
  };
  wait_until([&] { return health() == 0; });
  {
    const FrozenThread frozen(threads_named(server, "clock")[0]);
    wait_until(
        [&] { return server.http("GET /healthz").body.find("(clock)") != std::string::npos; });
    CHECK(server.http("GET /healthz").status == 503);
    CHECK(health() == 1);
    CHECK_THAT(Process({"health", "--json", "--admin", server.admin.text()}).json()["answer"],
               Contains("(clock)"));
  }
  wait_until([&] { return health() == 0; });
}

TEST_CASE("A server at its limit of tick load refuses a match until one has ended") {
  const TestServer server({"--tick-threads", "1", "--max-tick-load", "0.0001"});
  const Json match = server.create({{"bots", 2}});
  server.wait_for_frame(match, 1);
  wait_until([&] { return server.metric("pitwall_tick_load") > 0.0001; });
  const Reply refusal = server.http("POST /v1/matches", "{}");
  CHECK(refusal.status == 429);
  CHECK_THAT(refusal.body, Contains("max_tick_load"));
  CHECK(server.metric("pitwall_match_refusals_total{reason=\"load\"}") == 1);
  delete_match(server, match);
  wait_until([&] { return server.http("POST /v1/matches", "{}").status == 201; });
}

TEST_CASE("A thousand matches add no series") {
  const TestServer server({"--log-level", "off"});
  const Strings before = series_names(server);
  for (int i = 0; i < 1000; ++i) delete_match(server, server.create({{"seats", 1}}));
  CHECK(server.metric("pitwall_matches_ended_total{outcome=\"aborted\"}") == 1000);
  CHECK(series_names(server) == before);
}

TEST_CASE("The solver's counters of every frame reach the metrics") {
  const TestServer server;
  REQUIRE(server.create({{"bots", 2}, {"pace", "fast"}}).contains("id"));
  wait_until(
      [&] { return server.metric("pitwall_matches_ended_total{outcome=\"finished\"}") == 1; });
  const auto operations = [&](const std::string& kind) {
    return server.metric("pitwall_solver_operations_total{kind=\"" + kind + "\"}");
  };
  CHECK(server.metric("pitwall_frame_work_count") == server.metric("pitwall_frames_total"));
  CHECK(operations("search") > 0);
  CHECK(operations("substep") > operations("search"));
  CHECK(operations("triangle_test") > 0);
  CHECK(operations("manifold") > 0);
  CHECK(operations("contact_solve") > operations("manifold"));
  CHECK(server.metric("pitwall_frame_work_sum") > operations("contact_solve"));
  CHECK(server.metric("pitwall_coarse_body_frames_total") == 0);
  CHECK(server.metric("pitwall_halted_body_frames_total") == 0);
}

TEST_CASE("Each line of the JSON log is an object and names its match") {
  TestServer server({"--log-format", "json", "--log-level", "debug"});
  const Json match = server.create({{"seats", 1}, {"pace", "fast"}});
  CHECK(server.bot({"--ticket", match["tickets"][0]}).wait() == 0);
  server.signal(SIGTERM);
  REQUIRE(server.wait() == 0);
  std::istringstream log(server.err());
  std::string story;
  for (std::string line; std::getline(log, line);) {
    const Json entry = Json::parse(line);
    CHECK((entry.contains("time") && entry.contains("level")));
    if (entry.value("match", Json()) == match["id"])
      story += entry["message"].get<std::string>() + '\n';
  }
  CHECK_THAT(story, Contains("created") && Contains("joined") && Contains("finished"));
}

TEST_CASE("A line of the log names its level as the setting does") {
  const auto [format, line] = GENERATE(table<std::string, std::string>(
      {{"text", "Z warn /v1 is shut"}, {"json", R"(Z","level":"warn","message":"/v1 is shut)"}}));
  TestServer server({"--admin", ":0", "--log-level", "warn", "--log-format", format});
  server.signal(SIGTERM);
  REQUIRE(server.wait() == 0);
  CHECK_THAT(server.err(), Contains(line));
}

TEST_CASE("The list of matches gives each one's worst frame and round trips") {
  const TestServer server;
  const Json match = server.create({{"seats", 1}});
  const Process bot = server.bot({"--ticket", match["tickets"][0]});
  const auto listed = [&] { return server.http("GET /v1/matches").json()["matches"][0]; };
  wait_until(
      [&] { return !listed()["round_trip_ms"].is_null() && !listed()["worst_frame"].is_null(); });
  const Json status = listed();
  CHECK(status["worst_frame"]["ms"] > 0);
  CHECK(status["worst_frame"]["frame"] <= status["frame"]);
  CHECK(status["round_trip_ms"]["worst"] >= status["round_trip_ms"]["mean"]);
  CHECK(status["desyncs"] == 0);
}

TEST_CASE("A locale with decimal commas changes no byte of metrics or JSON or CSV") {
  const testing::Scratch locales;
  Process({"-i", "de_DE", "-f", "ISO-8859-1", locales.folder() / "de"}, {}, "/usr/bin/localedef")
      .wait();
  // glibc's `newlocale` leaks its copy of LOCPATH, and p11-kit calls it before `main`.
  const std::string known_leaks = locales.write("known-leaks", "leak:argz_add_sep\n");
  const Strings german{"LOCPATH=" + locales.folder().string(), "LC_ALL=de", "LANG=de",
                       "LSAN_OPTIONS=suppressions=" + known_leaks};
  const auto printed = [](const Strings& arguments, const Strings& variables, const char* program) {
    Process process(arguments, variables, program);
    CHECK(process.wait() == 0);
    return process.out();
  };
  REQUIRE(printed({"%.1f", "1"}, german, "/usr/bin/printf") == "1,0");

  const TestServer server({}, german);
  const Json match = server.create({{"bots", 2}, {"pace", "fast"}});
  CHECK(server.wait_for_end(match)["results"][0]["time_s"].is_number());
  CHECK(series_names(server) == series_names(TestServer()));
  CHECK_THAT(server.http("GET /metrics").body, Contains("\npitwall_max_tick_load 0.8"));
  for (const char* format : {"--json", "--csv"}) {
    const Strings inspect{"inspect", format, server.replay(match)};
    CHECK(printed(inspect, german, PITWALL_PROGRAM) == printed(inspect, {}, PITWALL_PROGRAM));
  }
}

TEST_CASE("The load command plays light clients and reports the server's own figures") {
  // A loop, and a track that has only one lap.
  const std::string track = GENERATE("oval", "jungle");
  Process load(
      {"load", "--json", "--track", track, "--matches", "1", "--seats", "2", "--seconds", "1"});
  // Whether the ticks were on time depends on the machine.
  CHECK(load.wait() <= 1);
  const Json step = load.json()["steps"][0];
  CHECK(step["failed_clients"] == 0);
  for (const char* figure : {"running", "matches_per_core", "sent_bytes_per_player_second"}) {
    CHECK(step[figure] > 0);
  }
}

TEST_CASE("The load command cannot rehearse a race on a track that it lacks") {
  Process load({"load", "--play", "race", "--track", "nowhere"});
  CHECK(load.wait() == 2);
  CHECK_THAT(load.err(), Contains("--play race") && Contains("nowhere"));
}

TEST_CASE("The load command reports a refusal and leaves no match on the server") {
  const TestServer server({"--max-matches", "2"}, {"PITWALL_ADMIN_TOKEN=a-token-for-this-test"});
  const Strings flags{"load",    "--admin", server.admin.text(), "--matches", "3",
                      "--seats", "1",       "--seconds",         "1"};
  Process stranger(flags);
  CHECK(stranger.wait() == 2);
  CHECK_THAT(stranger.err(), Contains("token"));
  Process load(flags, {"PITWALL_ADMIN_TOKEN=a-token-for-this-test"});
  CHECK(load.wait() == 1);
  CHECK_THAT(load.out(), Contains("At 3, the server refused a match") && Contains("max_matches"));
  CHECK(server.metric("pitwall_matches{state=\"running\"}") == 0);
}

}  // namespace
}  // namespace pitwall::e2e

#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "tests/e2e/harness.hpp"

namespace pitwall::e2e {
namespace {

Json verify_replay_of(const TestServer& server, const Json& match, int expected_status) {
  Process verify({"verify", "--json", server.replay(match)});
  CHECK(verify.wait() == expected_status);
  return verify.json();
}

/// Sets a running server's soft limit, and gives the one before.
rlim_t limit_server(const TestServer& server, decltype(RLIMIT_NOFILE) resource, rlim_t value) {
  rlimit limit{};
  REQUIRE(prlimit(server.id(), resource, nullptr, &limit) == 0);
  std::swap(limit.rlim_cur, value);
  REQUIRE(prlimit(server.id(), resource, &limit, nullptr) == 0);
  return value;
}

TEST_CASE("SIGTERM lets a running match finish, takes no other, and exits with 0") {
  TestServer server;
  const Json waiting = server.create({{"seats", 1}});
  const Json match = server.create({{"seats", 1}});
  Process bot = server.bot({"--ticket", match["tickets"][0]});
  server.wait_for_frame(match, 1);
  server.signal(SIGTERM);
  CHECK(server.wait_for_end(waiting)["reason"] == "the server is shutting down");
  CHECK(server.http("GET /readyz").status == 503);
  CHECK(server.http("GET /healthz").status == 200);
  CHECK(server.http("POST /v1/matches", "{}").status == 409);
  CHECK(server.bot().json()["reason"] == "draining");
  CHECK(server.wait() == 0);
  CHECK(bot.wait() == 0);
  CHECK(verify_replay_of(server, match, 0)["hash"] == bot.json()["hash"]);
}

TEST_CASE("A drain that is cut short aborts the match and seals its replay") {
  const bool by_second_signal = GENERATE(false, true);
  TestServer server({"--drain-grace-s", by_second_signal ? "600" : "0"});
  const Json match = server.create({{"seats", 1}});
  Process bot = server.bot({"--ticket", match["tickets"][0]});
  server.wait_for_frame(match, 1);
  if (by_second_signal) {
    server.signal(SIGTERM);
    server.signal(SIGINT);
  } else {
    CHECK(server.http("POST /v1/drain").status == 202);
  }
  CHECK(server.wait() == 0);
  CHECK(bot.wait() == 1);
  const Json verification = verify_replay_of(server, match, 0);
  CHECK(verification["aborted"] == "the server shut down");
  CHECK(verification["hash"] == bot.json()["hash"]);
}

TEST_CASE(
    "After SIGKILL the replay so far verifies as incomplete, and the bot says what happened") {
  TestServer server;
  const Json match = server.create({{"seats", 1}});
  Process bot = server.bot({"--ticket", match["tickets"][0], "--rejoin-s", "0"});
  server.wait_for_frame(match, 70);
  server.signal(SIGKILL);
  CHECK(server.wait() == -SIGKILL);
  CHECK(verify_replay_of(server, match, 3)["frames"] >= 30);
  CHECK(bot.wait() == 2);
  CHECK_THAT(bot.err(), Contains("connect"));
}

TEST_CASE("A pause of the server is counted as lateness, and costs no player a seat") {
  const TestServer server;
  const Json match = server.create({{"seats", 1}});
  const Process bot = server.bot({"--ticket", match["tickets"][0]});
  server.wait_for_frame(match, 1);
  server.signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  server.signal(SIGCONT);
  server.wait_for_frame(match, server.status(match)["frame"].get<int>() + 10);
  const double within_100_ms = server.metric("pitwall_tick_lateness_seconds_bucket{le=\"0.1\"}");
  CHECK(server.metric("pitwall_tick_lateness_seconds_sum") > 0.1);
  CHECK(server.metric("pitwall_tick_lateness_seconds_count") > within_100_ms);
  CHECK(server.status(match)["connected"] == 1);
}

TEST_CASE("Without descriptors the server backs off, and then serves those who waited") {
  const TestServer server;
  const Json match = server.create({{"seats", 1}, {"pace", "fast"}});
  const Instant began = std::chrono::steady_clock::now();
  const rlim_t before = limit_server(server, RLIMIT_NOFILE, 0);
  Process bot = server.bot({"--ticket", match["tickets"][0]});
  wait_until([&] { return server.err().find("cannot accept") != std::string::npos; });
  limit_server(server, RLIMIT_NOFILE, before);
  CHECK(bot.wait() == 0);
  const double failures = server.metric("pitwall_accept_failures_total");
  CHECK(failures >= 1);
  // Each port waits at least 10 ms between tries.
  CHECK(failures <= 3 * (1 + to_seconds(std::chrono::steady_clock::now() - began) / 0.01));
}

TEST_CASE("A match goes on when its replay cannot be written, and says that it is not durable") {
  const TestServer server;
  limit_server(server, RLIMIT_FSIZE, 4096);
  const Json status = server.wait_for_end(server.create({{"bots", 2}, {"pace", "fast"}}));
  CHECK(status["state"] == "finished");
  CHECK(status["durable"] == false);
  CHECK(server.metric("pitwall_replay_failures_total") == 1);
  wait_until([&] { return server.err().find("cannot write the replay") != std::string::npos; });
}

TEST_CASE("A server that cannot start names the setting and exits with 2") {
  const TestServer other;
  const std::vector<std::pair<std::string, std::string>> faults{
      {"PITWALL_ADMIN=" + other.admin.text(),
       "admin (from PITWALL_ADMIN): cannot listen on " + other.admin.text()},
      {"PITWALL_REPLAYS=out/replays", "replays (from PITWALL_REPLAYS): out/replays"},
      {"PITWALL_CONTENT=nowhere", "content (from PITWALL_CONTENT): nowhere is not a folder"},
      {"PITWALL_OPEN_TRACK=ovel", "did you mean \"oval\"?"},
      {"PITWALL_OPEN_SEATS=9", "PITWALL_OPEN_SEATS"},
      {"PITWALL_SIGNING_KEY=out", "signing_key (from PITWALL_SIGNING_KEY)"},
      {"PITWALL_MAX_MATCHES=many", "PITWALL_MAX_MATCHES: \"many\" is not a whole number"}};
  for (const auto& [variable, message] : faults) {
    Process server({"serve", "--listen", "127.0.0.1:0", "--web", "127.0.0.1:0"},
                   {variable, "PITWALL_ADMIN=127.0.0.1:0"});
    CHECK(server.wait() == 2);
    CHECK(server.out().empty());
    CHECK_THAT(server.err(), Contains(message));
  }
}

}  // namespace
}  // namespace pitwall::e2e

#include <list>

#include "server/base/files.hpp"
#include "tests/e2e/frozen_thread.hpp"
#include "tests/e2e/receiver.hpp"

namespace pitwall::e2e {
namespace {

/// As if every step in hand never returned.
std::list<FrozenThread> freeze_workers(const TestServer& server) {
  std::list<FrozenThread> frozen;
  for (const pid_t id : threads_named(server, "simulate")) frozen.emplace_back(id);
  return frozen;
}

TEST_CASE("A match that falls behind gives its reason in the API, webhook, replay and metrics") {
  const Receiver hooks;
  const TestServer server({"--max-simulation-lag-s", "0.5"}, hooks.as_webhook());
  const auto frozen = freeze_workers(server);
  const Json match = server.create({{"bots", 2}});
  const Json status = server.wait_for_end(match);
  const std::string reason =
      "the simulation fell more than 0.5 s behind the clock (max_simulation_lag_s)";
  CHECK(status["state"] == "aborted");
  CHECK(status["reason"] == reason);
  CHECK(status["worst_lag_ms"] >= 500);
  CHECK(Json::parse(hooks.wait_for(1)[0].body)["data"]["reason"] == reason);
  const std::string replay = text_of(must(read_file(server.replay(match))));
  CHECK_THAT(server.http("POST /v1/verify", replay).body, Contains("holds") && Contains(reason));
  CHECK(server.metric("pitwall_lagging_matches_total") == 1);
}

TEST_CASE("The clock, a delete, a drain and the probes wait for no simulation") {
  const TestServer server({"--max-simulation-lag-s", "60", "--drain-linger-s", "60"});
  const auto frozen = freeze_workers(server);
  const Json match = server.create({{"bots", 2}});
  wait_until([&] { return server.metric("pitwall_tick_lateness_seconds_count") >= 30; });
  CHECK(server.metric("pitwall_frames_total") == 0);
  CHECK(server.http("GET /readyz").status == 200);
  CHECK(server.http("POST /v1/drain").status == 202);
  wait_until([&] { return server.http("GET /readyz").status == 503; });
  const Json status = server.http("DELETE /v1/matches/" + match["id"].get<std::string>()).json();
  CHECK(status["reason"] == "it was deleted through the API");
  CHECK(status["durable"] == true);
}

TEST_CASE("A delete waits for no step of an unpaced match") {
  const TestServer server({"--tick-threads", "1"});
  const FrozenThread frozen(threads_named(server, "unpaced").at(0));
  const Json match = server.create({{"bots", 2}, {"pace", "fast"}});
  const std::string path = "/v1/matches/" + match["id"].get<std::string>();
  wait_until([&] { return server.http("GET " + path).json()["state"] == "running"; });
  const Json status = server.http("DELETE " + path).json();
  CHECK(status["reason"] == "it was deleted through the API");
  CHECK(status["durable"] == true);
}

}  // namespace
}  // namespace pitwall::e2e

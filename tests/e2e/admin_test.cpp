#include "protocol/handshake.hpp"
#include "server/base/files.hpp"
#include "sim/offered_constants.hpp"
#include "tests/e2e/harness.hpp"

namespace pitwall::e2e {
namespace {

TEST_CASE("A match can be listed and deleted, and its replay fetched and verified") {
  const TestServer server;
  const Json match = server.start_long_race();
  const std::string path = "/v1/matches/" + match["id"].get<std::string>();
  CHECK(server.http("GET /v1/matches").json()["matches"][0]["state"] == "running");
  CHECK(server.http("GET " + path + "/replay").status == 409);

  const Json deleted = server.http("DELETE " + path).json();
  CHECK(deleted["state"] == "aborted");
  CHECK(server.http("DELETE " + path).json() == deleted);
  const std::string replay = server.http("GET " + path + "/replay").body;
  CHECK(bytes_of(replay) == must(read_file(server.replay(match))));
  const Json verification = server.http("POST /v1/verify", replay).json();
  CHECK(verification["verdict"] == "holds");
  CHECK(verification["hash"] == deleted["hash"]);
  CHECK(server.http("POST /v1/verify", "noise").json()["verdict"] == "unusable");
}

TEST_CASE("A bad request gets a 4xx and an error in JSON") {
  const TestServer server(
      {"--max-matches", "1", "--max-verify-bytes", "1000", "--max-order-bytes", "100000"});
  const std::vector<std::tuple<std::string, std::string, int>> requests{
      {"POST /v1/matches", "{", 400},
      {"POST /v1/matches", std::string(30'000, '['), 400},
      {"POST /v1/matches", "{}", 201},
      {"POST /v1/matches", "{}", 429},
      {"POST /v1/matches", std::string(200'000, ' '), 413},
      {"POST /v1/verify", std::string(1001, ' '), 413},
      {"GET /v1/matches/0123", "", 404},
      {"DELETE /v1/matches/0123", "", 404},
      {"GET /v1/matches/0123/replay", "", 404},
      {"GET /v1/matches/../replay", "", 404},
      {"GET /", "", 404},
      {"PUT /v1/matches", "", 405},
      {"\x01\x02", "", 400}};
  for (const auto& [line, body, status] : requests) {
    const Reply reply = server.http(line, body);
    INFO(line << ": " << reply.body);
    CHECK(reply.status == status);
    CHECK(reply.json()["error"].is_string() == (status >= 400));
  }
}

TEST_CASE("One connection carries HEAD, a chunked body and a request that expects to continue") {
  const TestServer server;
  Peer peer(server.admin);
  peer.write("HEAD /healthz?probe HTTP/1.1\r\n\r\n");
  CHECK_THAT(peer.read_through("\r\n\r\n"), Catch::StartsWith("HTTP/1.1 200"));
  peer.write(
      "POST /v1/matches HTTP/1.1\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n");
  CHECK(peer.read_through("\r\n\r\n") == "HTTP/1.1 100 Continue\r\n\r\n");
  peer.write("2\r\n{}\r\n0\r\n\r\n");
  CHECK_THAT(peer.read_through("\r\n\r\n"), Catch::StartsWith("HTTP/1.1 201"));
}

TEST_CASE("An Idempotency-Key creates its match once") {
  const TestServer server;
  const std::string key = "Idempotency-Key: order-1\r\n";
  const Reply first = server.http("POST /v1/matches", "{}", key);
  CHECK(first.status == 201);
  CHECK(server.http("POST /v1/matches", "{}", key).body == first.body);
  CHECK(server.http("POST /v1/matches", R"({"laps": 2})", key).status == 409);
  CHECK(server.http("GET /v1/matches").json()["matches"].size() == 1);
}

TEST_CASE("Two requests with one Idempotency-Key that overlap get one match") {
  const TestServer server;
  Peer first(server.admin);
  Peer second(server.admin);
  for (Peer* peer : {&first, &second}) {
    peer->write("POST /v1/matches HTTP/1.0\r\nIdempotency-Key: a\r\nContent-Length: 2\r\n\r\n{}");
  }
  CHECK(first.read_to_end() == second.read_to_end());
  CHECK(server.http("GET /v1/matches?state=lobby,running").json()["matches"].size() == 1);
  CHECK(server.http("GET /v1/matches?state=finished").json()["matches"].empty());
}

TEST_CASE("A client of an older physics version is told to update") {
  const TestServer server;
  const Json match = server.create({{"seats", 1}, {"pace", "fast"}});
  CHECK(server.status(match)["physics_version"] == current_physics_version);
  Hello outdated = make_hello();
  outdated.offers = {{1001, offer_constants(1001)}, {1, offer_constants(1)}};
  outdated.ticket = match["tickets"][0];
  Peer peer(server.listen);
  peer.write(text_of(encode_message(outdated)));
  const auto refusal = std::get<Rejection>(must(decode_message(bytes_of(peer.read_to_end()))));
  CHECK(refusal.reason == "update_required");
  CHECK(refusal.mismatches.at(0).ours == std::to_string(current_physics_version));
  CHECK(refusal.mismatches.at(0).theirs == "1001, 1");
}

TEST_CASE("A token guards the API but not the probes or the metrics") {
  const TestServer server({}, {"PITWALL_ADMIN_TOKEN=sesame"});
  for (const char* header : {"", "Authorization: Bearer\r\n", "Authorization: Bearer sesamE\r\n",
                             "Authorization: sesame\r\n"}) {
    CHECK(server.http("POST /v1/drain", "", header).status == 401);
  }
  CHECK(server.http("GET /v1/matches", "", "authorization: bearer sesame\r\n").status == 200);
  for (const char* line : {"GET /healthz", "GET /readyz", "GET /metrics"}) {
    CHECK(server.http(line).status == 200);
  }
  CHECK_THAT(server.err(), !Contains("sesame"));
}

TEST_CASE("On all addresses IPv4 works, and the API and the open lobby are shut by default") {
  const TestServer server({"--listen", ":0", "--admin", "0.0.0.0:0"});
  const Reply reply = server.http("GET /v1/matches");
  CHECK(reply.status == 401);
  CHECK_THAT(reply.body, Contains("PITWALL_ADMIN_TOKEN"));
  CHECK(server.bot().json()["reason"] == "ticket");
}

}  // namespace
}  // namespace pitwall::e2e

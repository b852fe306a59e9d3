#include <boost/asio/io_context.hpp>

#include "protocol/handshake.hpp"
#include "server/hosting/session.hpp"
#include "server/transport/dial.hpp"
#include "tests/e2e/receiver.hpp"

namespace pitwall::e2e {
namespace {

constexpr const char* bearer = "Authorization: Bearer sesame\r\n";
constexpr const char* upgrade =
    "GET /play HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

/// The first bytes of the answer, or why TLS failed. It dials `port`, and expects the name `host`.
std::string ask_by_tls(const Address& port, const std::string& host, const Certificate& trusted,
                       const std::string& request) {
  boost::asio::io_context context;
  const TlsTrust trust = must(TlsTrust::load(trusted.cert()));
  std::shared_ptr<Stream> stream;
  std::string answer;
  const auto ask = [&](const Result<std::shared_ptr<Stream>>& secured) {
    if (!secured) {
      answer = secured.error().message();
      return;
    }
    stream = *secured;
    stream->write(bytes_in(request),
                  [&](bool) { stream->read([&](ByteView bytes) { answer = text_of(bytes); }); });
  };
  dial(context, {.address = port}, trust, std::chrono::minutes(1),
       [&](Result<std::shared_ptr<Stream>> tcp) {
         trust.connect(context, must(std::move(tcp)), host, ask);
       });
  context.run();
  return answer;
}

std::string head_of_answer(const Address& port, const std::string& request) {
  Peer peer(port);
  peer.write(request + "\r\n");
  return peer.read_through("\r\n\r\n");
}

/// Asks on a connection that is kept for more, and gives the answer's head.
std::string ask_pooled(Peer& peer, const std::string& path) {
  peer.write("HEAD " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
  return peer.read_through("\r\n\r\n");
}

Message first_answer(Peer& peer, const Hello& hello) {
  peer.write(text_of(encode_message(hello)));
  MessageReader reader;
  for (;;) {
    if (std::optional<Message> message = must(reader.next())) return *std::move(message);
    reader.feed(bytes_of(peer.read(1)));
  }
}

TEST_CASE("With a certificate an admin port off loopback takes its token only over TLS") {
  const Certificate certificate;
  const Strings tls{"--tls-cert", certificate.cert(), "--tls-key", certificate.key()};
  Strings flags = tls;
  flags.insert(flags.end(), {"--admin", ":0"});
  if (GENERATE(false, true)) flags.insert(flags.end(), {"--tls-ports", "listen,web"});
  const TestServer server(flags, {"PITWALL_ADMIN_TOKEN=sesame"});
  const Reply in_clear = server.http("GET /v1/key", "", bearer);
  CHECK(in_clear.status == 403);
  CHECK_THAT(in_clear.body, Contains("https://"));
  const std::string request = std::string("GET /v1/key HTTP/1.1\r\n") + bearer + "\r\n";
  CHECK_THAT(ask_by_tls(server.admin, "localhost", certificate, request),
             Catch::StartsWith("HTTP/1.1 200"));

  // Probes and scrapes go on as they were.
  CHECK(server.http("GET /metrics").status == 200);
  CHECK(Process({"health"}, {"PITWALL_ADMIN=:" + std::to_string(server.admin.port),
                             "PITWALL_TLS_CERT=" + certificate.cert()})
            .wait() == 0);
  const TestServer local(tls, {"PITWALL_ADMIN_TOKEN=sesame"});
  CHECK(local.http("GET /v1/key", "", bearer).status == 200);
}

TEST_CASE("A host's name may end in a dot") {
  const Certificate certificate("DNS:play.example");
  const TestServer server({"--tls-cert", certificate.cert(), "--tls-key", certificate.key(),
                           "--tls-ports", "admin", "--public-host", "play.example"});
  const std::string request = "GET /v1/key HTTP/1.1\r\nHost: play.example.:9777\r\n\r\n";
  CHECK_THAT(ask_by_tls(server.admin, "play.example.", certificate, request),
             Catch::StartsWith("HTTP/1.1 200"));
  CHECK_THAT(ask_by_tls(server.admin, "other.example.", certificate, request),
             Contains("hostname mismatch"));
}

TEST_CASE("A server on loopback that has a public name needs tickets") {
  const TestServer server({"--public-web", "wss://play.example/play"});
  Peer peer(server.listen);
  CHECK(std::get<Rejection>(first_answer(peer, make_hello())).reason == "ticket");
}

TEST_CASE("Only a client that would get a seat is asked for its car") {
  const TestServer server({"--open-lobby", "false"});
  const Json match = server.create({{"seats", 2}});
  const auto answer_to = [&](const std::string& ticket) {
    Hello hello = make_hello();
    hello.ticket = ticket;
    hello.car_upload = ContentRef{.size = 4 << 20};
    Peer peer(server.listen);
    return first_answer(peer, hello);
  };
  const std::string guess = "rejoin." + match["id"].get<std::string>();
  for (const std::string& ticket : {guess + ".anything", guess, std::string()}) {
    const Message answer = answer_to(ticket);
    REQUIRE(message_name(answer) == "Rejection");
    CHECK(std::get<Rejection>(answer).reason == "ticket");
  }

  Hello hello = make_hello();
  hello.ticket = match["tickets"][0];
  Peer seated(server.listen);
  const std::string secret = std::get<Welcome>(first_answer(seated, hello)).ticket;
  CHECK(message_name(answer_to(secret)) == "ContentRequest");
  CHECK(message_name(answer_to(match["tickets"][1])) == "ContentRequest");

  // Once the lobby has closed, the car's hash is enough to refuse it.
  hello.ticket = match["tickets"][1];
  Peer second(server.listen);
  first_answer(second, hello);
  CHECK(std::get<Rejection>(answer_to(secret)).reason == "car");
}

TEST_CASE("A seat has one upload at a time and the newest goes on") {
  const TestServer server;
  Hello hello = make_hello();
  hello.ticket = server.create({{"seats", 1}, {"pace", "fast"}})["tickets"][0];
  hello.car_upload = ContentRef{.size = 4 << 20};
  Peer older(server.listen);
  CHECK(message_name(first_answer(older, hello)) == "ContentRequest");
  Process newer = server.bot(
      {"--ticket", hello.ticket, "--car", PITWALL_SOURCE_DIR "/examples/plain.car.json"});
  CHECK(std::get<Rejection>(must(decode_message(bytes_of(older.read_to_end())))).reason ==
        "replaced");
  CHECK(newer.wait() == 0);
}

TEST_CASE("Players without a ticket send no more cars at once than would fill a lobby") {
  const TestServer server({"--open-seats", "2", "--open-wait-s", "600", "--load-timeout-s", "600"});
  // A car that has its seat no longer counts.
  const Process seated = server.bot({"--car", PITWALL_SOURCE_DIR "/examples/plain.car.json"});
  wait_until([&] { return server.metric("pitwall_players") == 1; });
  const auto offer_car = [](Peer& peer, const std::string& ticket = "") {
    Hello hello = make_hello();
    hello.ticket = ticket;
    hello.car_upload = ContentRef{.size = 4 << 20};
    return first_answer(peer, hello);
  };
  Peer first(server.listen);
  CHECK(message_name(offer_car(first)) == "ContentRequest");
  {
    Peer second(server.listen);
    CHECK(message_name(offer_car(second)) == "ContentRequest");
    Peer third(server.listen);
    const Message answer = offer_car(third);
    REQUIRE(message_name(answer) == "Rejection");
    CHECK(std::get<Rejection>(answer).reason == "full");
    Peer ticketed(server.listen);
    CHECK(message_name(offer_car(ticketed, server.create({})["tickets"][0])) == "ContentRequest");
  }
  wait_until([&] {
    Peer later(server.listen);
    return message_name(offer_car(later)) == "ContentRequest";
  });
}

TEST_CASE("A WebSocket opens under a large cookie and one that cannot is answered and counted") {
  const TestServer server;
  const std::string version = "Sec-WebSocket-Version: 13\r\n";
  const auto cookie = [](std::size_t size) { return "Cookie: " + std::string(size, 'c') + "\r\n"; };
  for (const std::size_t size : {1600, 15'000}) {
    CHECK_THAT(head_of_answer(server.web, upgrade + version + cookie(size)),
               Catch::StartsWith("HTTP/1.1 101"));
  }
  CHECK_THAT(head_of_answer(server.web, upgrade + version + cookie(20'000)),
             Catch::StartsWith("HTTP/1.1 400"));
  CHECK_THAT(head_of_answer(server.web, upgrade), Catch::StartsWith("HTTP/1.1 400"));
  wait_until([&] {
    return server.metric("pitwall_handshake_rejections_total{reason=\"bad_message\"}") == 2;
  });
  wait_until([&] { return server.err().find("Sec-WebSocket-Version") != std::string::npos; });
  CHECK_THAT(server.err(), Contains("header limit"));
}

TEST_CASE("Pages of allowed origins may read answers and no others may") {
  const TestServer server({"--allowed-origins", "https://game.example"},
                          {"PITWALL_ADMIN_TOKEN=sesame"});
  const std::string ours = "Origin: https://game.example\r\n";
  const std::string theirs = "Origin: https://other.example\r\n";
  const std::string asking =
      "Access-Control-Request-Method: POST\r\nAccess-Control-Request-Headers: authorization\r\n";
  const auto granted = Contains("Access-Control-Allow-Origin: https://game.example\r\n");

  const Reply preflight = server.http("OPTIONS /v1/matches", "", ours + asking);
  CHECK(preflight.status == 204);
  CHECK_THAT(preflight.head, granted && Contains("Access-Control-Allow-Methods: POST\r\n") &&
                                 Contains("Access-Control-Allow-Headers: authorization\r\n"));
  CHECK_THAT(server.http("GET /v1/key", "", ours + bearer).head, granted && Contains("200 OK"));
  CHECK_THAT(server.http("GET /v1/key", "", ours).head, granted && Contains("401"));
  CHECK_THAT(head_of_answer(server.web, "GET /site.json HTTP/1.1\r\n" + ours), granted);

  CHECK_THAT(server.http("OPTIONS /v1/matches", "", theirs + asking).head,
             !Contains("Access-Control") && Contains("401"));
  CHECK_THAT(server.http("GET /v1/key", "", theirs + bearer).head,
             !Contains("Access-Control") && Contains("Vary: Origin"));
}

TEST_CASE("A message limit that would refuse players stops the start and the lowest one plays") {
  const std::size_t needed = longest_needed_message();
  Process refused({"serve", "--max-message-bytes", std::to_string(needed - 1), "--listen",
                   "127.0.0.1:0", "--web", "127.0.0.1:0", "--admin", "127.0.0.1:0"});
  CHECK(refused.wait() == 2);
  CHECK_THAT(refused.err(), Contains("max-message-bytes") && Contains(std::to_string(needed)));

  const TestServer server({"--max-message-bytes", std::to_string(needed)});
  const Json match = server.create({{"seats", 1}, {"pace", "fast"}});
  CHECK(server.bot({"--ticket", match["tickets"][0], "--car", "speed"}).wait() == 0);
}

TEST_CASE("A server that is full or draining closes pooled connections") {
  const bool full = GENERATE(true, false);
  const TestServer server({"--max-matches", full ? "1" : "9", "--max-tick-load", "0"});
  Peer idle(server.admin);
  for (int i = 0; i < 2; ++i) CHECK_THAT(ask_pooled(idle, "/healthz"), !Contains("close"));
  const Json match = server.start_long_race();
  if (!full) CHECK(server.http("POST /v1/drain").status == 202);
  CHECK(idle.read_to_end().empty());
  Peer newer(server.admin);
  CHECK_THAT(ask_pooled(newer, "/healthz"), Contains("200 OK") && Contains("Connection: close"));
  CHECK(newer.read_to_end().empty());
  if (!full) return;

  CHECK(server.http("DELETE /v1/matches/" + match["id"].get<std::string>()).status == 200);
  wait_until([&] {
    Peer later(server.admin);
    return ask_pooled(later, "/healthz").find("close") == std::string::npos;
  });
}

TEST_CASE("A bot that comes after the end with nothing loaded gives the ranks") {
  const TestServer server;
  const Json match = server.create({{"seats", 2}, {"bots", 2}, {"pace", "fast"}});
  const Json status = server.wait_for_end(match);
  const Json seen = server.bot({"--spectate", "--match", match["id"]}).json();
  CHECK(seen["hash"] == status["hash"]);
  for (const char* key : {"seat", "rank", "time_s"}) {
    CHECK(seen.at("results").at(1).at(key) == status["results"][1][key]);
  }
  const std::string other = server.create({})["spectator_ticket"];
  CHECK(server.http("DELETE /v1/matches/" + other.substr(0, other.find('.'))).status == 200);
  CHECK(server.bot({"--spectate", "--match", match["id"], "--ticket", other}).json()["reason"] ==
        "ticket");
}

TEST_CASE("A dispute report shows a connection that another replaced") {
  const TestServer server;
  const Json match = server.create({{"seats", 1}, {"rounds", 5}});
  Process first = server.bot({"--ticket", match["tickets"][0]});
  server.wait_for_frame(match, 1);
  const Process second = server.bot({"--ticket", match["tickets"][0]});
  CHECK(first.json()["reason"] == "replaced");
  CHECK(server.http("DELETE /v1/matches/" + match["id"].get<std::string>()).status == 200);
  Process report({"dispute", server.replay(match), "--seat", "0"});
  report.wait();
  CHECK_THAT(report.out(), Contains("The connection was replaced by a newer one 1 time.") &&
                               Contains("took the seat") && !Contains("never dropped"));
}

}  // namespace
}  // namespace pitwall::e2e

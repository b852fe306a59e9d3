#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <csignal>
#include <future>
#include <set>

#include "protocol/handshake.hpp"
#include "server/transport/http_client.hpp"
#include "tests/e2e/receiver.hpp"

namespace pitwall::e2e {
namespace {

Process bot_at(const std::string& url, Strings flags) {
  flags.insert(flags.begin(), {"bot", "--json", "--connect", url});
  return Process(std::move(flags));
}

std::string url_of(const char* scheme, const std::string& host, const Address& port) {
  return scheme + ("://" + Address{host, port.port}.text());
}

bool can_listen_on_ipv6() {
  const Log log("off");
  Loop loop("probe", log);
  return !Listener(loop, log).bind({"::1", 0});
}

/// The server's answer to a client's first message, on a WebSocket opened with these headers.
Message websocket_answer(const TestServer& server, const std::string& headers, const Hello& hello) {
  Peer peer(server.web);
  const Bytes payload = encode_message(hello);
  const Bytes head{
      0x82, 0xfe, std::uint8_t(payload.size() >> 8), std::uint8_t(payload.size()), 0, 0, 0, 0};
  // In one write, as the first frame may come on the heels of the request.
  peer.write("GET /play HTTP/1.1\r\n" + headers +
             "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
             "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n" +
             text_of(head) + text_of(payload));
  REQUIRE_THAT(peer.read_through("\r\n\r\n"), Catch::StartsWith("HTTP/1.1 101"));
  const std::uint8_t size = peer.read(2)[1];
  const Bytes length = size < 126 ? Bytes{0, size} : bytes_of(peer.read(2));
  return must(decode_message(bytes_of(peer.read(length[0] << 8 | length[1]))));
}

TEST_CASE("Players on every transport and address family finish one match with one hash") {
  const Certificate certificate;
  const bool secure = GENERATE(false, true);
  Strings flags{"--listen", ":0", "--web", ":0"};
  if (secure)
    flags.insert(flags.end(), {"--tls-cert", certificate.cert(), "--tls-key", certificate.key()});
  const TestServer server(flags);
  const Json match = server.create({{"seats", 4}, {"pace", "fast"}});
  CHECK(match["connect"]["listen"]["url"] ==
        url_of(secure ? "tls" : "tcp", "127.0.0.1", server.listen));
  const std::string v6 = can_listen_on_ipv6() ? "::1" : "localhost";
  const auto join = [&](const std::string& url, int seat) {
    return bot_at(url, {"--ca", certificate.cert(), "--ticket", match["tickets"][seat]});
  };
  std::array bots{join(match["connect"]["listen"]["url"], 0),
                  join(match["connect"]["web"]["url"], 1),
                  join(url_of(secure ? "tls" : "tcp", v6, server.listen), 2),
                  join(url_of(secure ? "wss" : "ws", v6, server.web), 3)};
  for (Process& bot : bots) CHECK(bot.wait() == 0);
  for (Process& bot : bots) CHECK(bot.json()["hash"] == server.status(match)["hash"]);
}

TEST_CASE("A bot refuses a certificate that it does not trust or that names another host") {
  const Certificate certificate("DNS:localhost");
  const TestServer server({"--tls-cert", certificate.cert(), "--tls-key", certificate.key(),
                           "--open-seats", "1", "--open-wait-s", "0"});
  const TestServer plain;
  const Strings trusting{"--ca", certificate.cert()};
  const std::vector<std::tuple<std::string, Strings, std::string>> faults{
      {url_of("tls", "localhost", server.listen), {}, "self-signed"},
      {url_of("wss", "127.0.0.1", server.web), trusting, "IP address mismatch"},
      {url_of("tls", "localhost", plain.listen), trusting, "does the other side speak TLS?"},
      {url_of("ws", "localhost", plain.web) + "/elsewhere", {}, "refused with"}};
  for (const auto& [url, flags, message] : faults) {
    Process bot = bot_at(url, flags);
    CHECK(bot.wait() == 2);
    CHECK_THAT(bot.out() + bot.err(), Contains(message));
  }
  const Certificate elsewhere("DNS:elsewhere.example");
  const Receiver impostor(&elsewhere);
  const auto answer = fetch(
      {.url = must(Url::parse_http(testing::edited(impostor.url("/"), "127.0.0.1", "localhost"))),
       .trust = must(TlsTrust::load(elsewhere.cert()))});
  CHECK_THAT(answer.error().message(), Contains("the certificate was refused") &&
                                           Contains("matches target host name 'localhost'"));
}

TEST_CASE("The admin port takes TLS and a renewed certificate without a restart") {
  const Certificate old;
  const Certificate renewed;
  const testing::Scratch mounted;
  const auto mount = [&](const Certificate& certificate) {
    return mounted.write("both.pem", testing::contents_of(certificate.key()) +
                                         testing::contents_of(certificate.cert()));
  };
  const TestServer server({"--tls-cert", mount(old), "--tls-ports", "admin"});
  const auto answers = [&](const Certificate& trusted) {
    const auto answer =
        fetch({.url = must(Url::parse_http(url_of("https", "localhost", server.admin) + "/readyz")),
               .limit = std::chrono::minutes(1),
               .trust = must(TlsTrust::load(trusted.cert()))});
    return answer && answer->body == "ready\n";
  };
  CHECK(answers(old));
  mounted.write("both.pem", "half written");
  wait_until([&] { return server.err().find("keeping the old") != std::string::npos; });
  CHECK(answers(old));
  mount(renewed);
  wait_until([&] { return answers(renewed); });
  CHECK_FALSE(answers(old));
}

TEST_CASE("On a host without IPv6 a server on all addresses plays by IPv4") {
  // The filter binds the thread that sets it, and the processes that the thread starts.
  const auto start = [] {
    std::array<sock_filter, 6> steps{
        {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 3),
         BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET6, 0, 1),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog filter{steps.size(), steps.data()};
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
    return std::make_unique<TestServer>(Strings{"--listen", ":0", "--web", "[::]:0"});
  };
  const std::unique_ptr<TestServer> server = std::async(std::launch::async, start).get();
  CHECK(Json::parse(server->out())["web"] == Address{"0.0.0.0", server->web.port}.text());
  const Json match = server->create({{"seats", 1}, {"pace", "fast"}});
  CHECK(server->bot({"--ticket", match["tickets"][0]}).wait() == 0);
}

TEST_CASE("A ticket is good only for its seat and its server and until it expires") {
  const TestServer server;
  const TestServer hasty({"--ticket-ttl-s", "0.001"});
  const Json match = server.create({{"seats", 2}, {"pace", "fast"}});
  const std::string ticket = match["tickets"][1];
  const std::string foreign = hasty.create({})["tickets"][0];
  const std::string spectator = match["spectator_ticket"];
  for (const std::string& bad : {testing::edited(ticket, ".1.", ".0."), foreign,
                                 testing::edited(spectator, ".watch.", ".0.")}) {
    CHECK(server.bot({"--ticket", bad}).json()["reason"] == "ticket");
  }
  CHECK(hasty.bot({"--ticket", foreign}).json()["reason"] == "ticket_expired");

  Process watcher = server.bot({"--spectate", "--ticket", spectator});
  wait_until([&] { return server.status(match)["spectators"] == 1; });
  Process second = server.bot({"--ticket", ticket});
  CHECK(server.bot({"--ticket", match["tickets"][0]}).json()["seat"] == 0);
  CHECK(second.json()["seat"] == 1);
  CHECK(watcher.json()["hash"] == second.json()["hash"]);
  CHECK(server.bot({"--ticket", ticket}).json()["reason"] == "ticket");
  CHECK(server.bot({"--ticket", spectator}).json()["hash"] == second.json()["hash"]);
}

TEST_CASE("Without a token or a ticket a foreign Host or Origin is refused") {
  const TestServer server({"--allowed-origins", "https://game.example"});
  Hello with_ticket = make_hello();
  with_ticket.ticket = server.create({})["tickets"][0];
  const std::vector<std::pair<std::string, bool>> cases{
      {"Host: rebound.example\r\n", false},
      {"Host: localhost\r\nOrigin: https://other.example\r\n", false},
      {"Host: localhost\r\nOrigin: https://game.example\r\n", true}};
  for (const auto& [headers, ours] : cases) {
    INFO(headers);
    Peer peer(server.admin);
    peer.write("GET /v1/matches HTTP/1.1\r\n" + headers + "\r\n");
    CHECK(peer.read(12) == (ours ? "HTTP/1.1 200" : "HTTP/1.1 403"));
    const Message answer = websocket_answer(server, headers, make_hello());
    CHECK(std::holds_alternative<Welcome>(answer) == ours);
    if (!ours) CHECK(std::get<Rejection>(answer).reason == "origin");
    CHECK(std::holds_alternative<Welcome>(websocket_answer(server, headers, with_ticket)));
  }
  const TestServer guarded({}, {"PITWALL_ADMIN_TOKEN=sesame"});
  CHECK(
      guarded.http("GET /v1/key", "", "Origin: null\r\nAuthorization: Bearer sesame\r\n").status ==
      200);
}

TEST_CASE("A message over its limit and a handshake that stalls at any layer are refused") {
  const TestServer strict({"--max-message-bytes", "32768"});
  Hello large = make_hello();
  large.car_name.assign(32768, 'x');
  const Message answer = websocket_answer(strict, "Host: localhost\r\n", large);
  CHECK_THAT(std::get<Rejection>(answer).detail, Contains("32768"));
  CHECK(strict.http("GET /healthz", "", "Padding: " + std::string(20'000, 'x') + "\r\n").status ==
        400);

  const Certificate certificate;
  const TestServer server({"--handshake-timeout-s", "0.2", "--tls-cert", certificate.cert(),
                           "--tls-key", certificate.key(), "--tls-ports", "listen"});
  Peer in_tls(server.listen);
  Peer in_http(server.web);
  in_tls.write("\x16\x03");
  in_http.write("GET /play HTTP/1.1\r\nHo");
  CHECK(in_http.read(12) == "HTTP/1.1 408");
  CHECK(in_tls.read_to_end().empty());
}

TEST_CASE("A connection past the server's limit is told so and the admin port still answers") {
  const TestServer server({"--max-connections", "1", "--handshake-timeout-s", "600"});
  const Json match = server.create({{"seats", 1}, {"pace", "fast"}});
  {
    const Peer holder(server.web);
    wait_until([&] { return server.metric("pitwall_connections") == 1; });
    const Json refusal = server.bot({"--ticket", match["tickets"][0]}).json();
    CHECK(refusal["reason"] == "connections");
    CHECK_THAT(refusal["error"], Contains("(max_connections)"));
  }
  wait_until([&] { return server.metric("pitwall_connections") == 0; });
  CHECK(server.bot({"--ticket", match["tickets"][0]}).wait() == 0);
}

TEST_CASE("No secret reaches the log or the replay and a name stays text") {
  const Receiver hooks;
  Strings variables = hooks.as_webhook();
  variables.emplace_back("PITWALL_ADMIN_TOKEN=open-sesame");
  TestServer server({"--log-level", "debug"}, variables);
  const std::string name = "\x1b[2J\n<b>ann</b>";
  const Json order{
      {"track", "sprint"}, {"seats", 1}, {"pace", "fast"}, {"players", {{{"player_id", name}}}}};
  const Json match =
      server.http("POST /v1/matches", order.dump(), "Authorization: Bearer open-sesame\r\n").json();
  const std::string ticket = match["tickets"][0];
  CHECK(server.bot({"--ticket", ticket + "0"}).wait() == 1);
  CHECK(server.bot({"--ticket", ticket, "--car", "\x1b[2J\ninfo forged"}).wait() == 1);
  Process bot({"bot", "--connect", server.listen.text(), "--ticket", ticket});
  CHECK(bot.wait() == 0);
  CHECK(Json::parse(hooks.wait_for(1)[0].body)["data"]["results"][0]["player_id"] == name);
  server.signal(SIGTERM);
  CHECK(server.wait() == 0);

  Process verify({"verify", server.replay(match)});
  Process dispute({"dispute", server.replay(match), "--seat", "0"});
  Process inspect({"inspect", server.replay(match)});
  std::string said = server.err();
  for (Process* process : {&bot, &verify, &dispute, &inspect}) {
    CHECK(process->wait() == 0);
    said += process->out() + process->err();
  }
  CHECK_THAT(said, !Contains("\x1b[2J") && !Contains("\ninfo forged") && !Contains("\n<b>"));
  said += testing::contents_of(server.replay(match));
  for (const std::string& secret :
       {ticket.substr(ticket.rfind('.') + 1), std::string("rejoin."), std::string("open-sesame"),
        std::string(Receiver::secret + 6)}) {
    CHECK(said.find(secret) == std::string::npos);
  }
}

TEST_CASE("Work that can wait gets only idle time while a paced match runs") {
  const TestServer server({"--paced-first", "true", "--tick-threads", "1"});
  const auto idle_threads = [&] {
    std::multiset<std::string> names;
    for (const auto& task :
         std::filesystem::directory_iterator("/proc/" + std::to_string(server.id()) + "/task")) {
      if (sched_getscheduler(std::stoi(task.path().filename())) != SCHED_IDLE) continue;
      names.insert(testing::contents_of(task.path() / "comm"));
    }
    return names;
  };
  const Json match = server.start_long_race();
  wait_until([&] { return idle_threads().size() == 5; });
  CHECK(idle_threads() ==
        std::multiset<std::string>{"open-lobby\n", "orders\n", "unpaced\n", "verify\n", "work\n"});
  CHECK(server.http("DELETE /v1/matches/" + match["id"].get<std::string>()).status == 200);
  wait_until([&] { return idle_threads().empty(); });
  CHECK(server.wait_for_end(server.create({{"bots", 2}, {"pace", "fast"}}))["state"] == "finished");
}

}  // namespace
}  // namespace pitwall::e2e

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <list>

#include "protocol/handshake.hpp"
#include "server/load/remote_bot.hpp"
#include "tests/e2e/frozen_thread.hpp"
#include "tests/e2e/harness.hpp"

namespace pitwall::e2e {
namespace {

/// A UDP port on loopback that answers nothing.
class DeafPort {
 public:
  DeafPort() {
    sockaddr_in local = loopback(0);
    socklen_t size = sizeof local;
    REQUIRE(bind(socket_, reinterpret_cast<sockaddr*>(&local), size) == 0);
    getsockname(socket_, reinterpret_cast<sockaddr*>(&local), &size);
    address = {"127.0.0.1", ntohs(local.sin_port)};
  }
  ~DeafPort() { close(socket_); }

  void send(const Address& to, const Bytes& bytes) const {
    const sockaddr_in remote = loopback(to.port);
    sendto(socket_, bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&remote),
           sizeof remote);
  }
  [[nodiscard]] bool has_mail() const {
    char first = 0;
    return recv(socket_, &first, 1, MSG_DONTWAIT | MSG_PEEK) >= 0;
  }

  Address address;

 private:
  static sockaddr_in loopback(std::uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  }

  int socket_ = socket(AF_INET, SOCK_DGRAM, 0);
};

/// A bot inside the test, which can be cut off and tampered with.
struct OwnBot {
  OwnBot(const TestServer& server, const Json& ticket)
      : bot(Client({.ticket = ticket, .datagrams = true}), 1) {
    runner.add(bot, {.url = {.address = server.listen}, .rejoin_time = std::chrono::minutes(1)},
               [this](const MaybeError&, const BotTraffic& seen) { traffic = seen; });
  }
  void run_until(const std::function<bool()>& condition) {
    wait_until([&] {
      runner.run_for(std::chrono::milliseconds(20));
      return condition();
    });
  }

  Bot bot;
  Client& client = bot.client();
  BotRunner runner;
  BotTraffic traffic;
};

bool loopback_has_ipv6() {
  const int probe = socket(AF_INET6, SOCK_DGRAM, 0);
  const sockaddr_in6 local{.sin6_family = AF_INET6, .sin6_addr = in6addr_loopback};
  const bool bound = bind(probe, reinterpret_cast<const sockaddr*>(&local), sizeof local) == 0;
  close(probe);
  return bound;
}

TEST_CASE("Players use UDP by each address and transport and a spectator sees the same race") {
  const TestServer server({"--listen", ":0"});
  const Json match = server.create({{"seats", 4}, {"spectator_delay_s", 0.5}});
  const auto join = [&](const std::string& address, int seat, Strings flags = {}) {
    flags.insert(flags.begin(),
                 {"bot", "--json", "--connect", address, "--ticket", match["tickets"][seat]});
    return Process(flags);
  };
  // An answer from the loopback's first address would not reach a client that wrote to its second.
  const Address second{"127.0.0.2", server.listen.port};
  const Address v6{loopback_has_ipv6() ? "::1" : "127.0.0.1", server.listen.port};
  std::array bots{join(second.text(), 0, {"--predict", "--receipts", "kept"}), join(v6.text(), 1),
                  join("ws://" + server.web.text(), 2),
                  join(server.listen.text(), 3, {"--no-udp"})};
  server.wait_for_frame(match, 1);
  Process spectator = server.bot({"--ticket", match["spectator_ticket"], "--predict"});

  const Json status = server.wait_for_end(match);
  for (Process& bot : bots) {
    REQUIRE(bot.wait() == 0);
    CHECK(bot.json()["hash"] == status["hash"]);
    CHECK(bot.json()["network"]["udp"] == (&bot != &bots[3]));
  }
  CHECK(spectator.json()["hash"] == status["hash"]);
  CHECK(spectator.json()["seat"].is_null());
  CHECK(Process({"verify", server.replay(match), "--receipts", bots[0].scratch.folder() / "kept"})
            .wait() == 0);
  CHECK(server.metric("pitwall_spectators") == 0);
  CHECK(server.metric("pitwall_udp_players") == 0);
}

TEST_CASE("Where the advertised UDP address is deaf play goes on and strangers get no answer") {
  const DeafPort advertised;
  const TestServer server({"--public-udp", advertised.address.text()});
  const DeafPort stranger;
  for (const std::size_t size : {0, 1, 60, 2000}) stranger.send(server.listen, Bytes(size, 1));
  OwnBot player(server, server.create({{"seats", 1}})["tickets"][0]);
  player.run_until([&] { return player.client.frame() > 10; });
  player.client.press(Skill::boost);
  player.run_until(
      [&] { return player.client.stats().inputs_applied > 0 && advertised.has_mail(); });
  CHECK_FALSE(player.client.stats().datagrams_work);
  wait_until([&] { return server.metric("pitwall_datagrams_total{outcome=\"refused\"}") == 4; });
  CHECK(server.metric("pitwall_datagrams_total{outcome=\"sent\"}") == 0);
  CHECK_FALSE(stranger.has_mail());
}

TEST_CASE("A UDP port that is taken stops the start") {
  const DeafPort taken;
  Process refused({"serve", "--listen", taken.address.text(), "--web", "127.0.0.1:0", "--admin",
                   "127.0.0.1:0"});
  CHECK(refused.wait() == 2);
  CHECK_THAT(refused.err(), Contains("cannot listen for UDP on " + taken.address.text()));
}

TEST_CASE("A bot that is cut off comes back and one that is killed is replaced by snapshot") {
  const TestServer server;
  const Json match = server.create({{"seats", 2}, {"rounds", 5}});
  const Process killed = server.bot({"--ticket", match["tickets"][0]});
  OwnBot player(server, match["tickets"][1]);
  player.run_until([&] { return player.client.frame() > 10; });
  killed.signal(SIGKILL);
  player.runner.cut(player.bot, true);
  player.run_until([&] { return player.client.frame() > 130 && !player.client.present(0); });

  OwnBot successor(server, match["tickets"][0]);
  successor.run_until([&] { return successor.client.stats().hashes_checked > 1; });
  CHECK(server.http("DELETE /v1/matches/" + match["id"].get<std::string>()).status < 300);
  for (OwnBot* each : {&player, &successor}) {
    each->run_until([&] { return each->runner.playing() == 0; });
    CHECK(server.status(match)["hash"] == hash_to_hex(each->client.race()->hash()));
  }
  CHECK(player.traffic.rejoins == 1);
  CHECK(successor.client.stats().snapshots == 1);
  CHECK(server.metric("pitwall_rejoins_total") == 2);
}

TEST_CASE("A bot that is away when its match ends comes back to the result") {
  const TestServer server({"--silence-timeout-s", "1"});
  const Json match = server.create({{"seats", 2}, {"bots", 1}, {"rounds", 5}});
  Process bot = server.bot({"--ticket", match["tickets"][0], "--rejoin-s", "60"});
  wait_until([&] { return !server.status(match)["round_trip_ms"].is_null(); });
  bot.signal(SIGSTOP);
  wait_until([&] { return server.status(match)["connected"] == 0; });
  server.wait_for_frame(match, server.status(match)["frame"].get<int>() + 1);
  const Json status = server.http("DELETE /v1/matches/" + match["id"].get<std::string>()).json();
  bot.signal(SIGCONT);

  const Json played = bot.json();
  CHECK(played["desyncs"] == 0);
  CHECK(played["frames"] == status["frame"]);
  for (const char* key : {"state", "reason", "hash", "results"}) CHECK(played[key] == status[key]);
  const std::string guess = "rejoin." + match["id"].get<std::string>() + ".0";
  CHECK(server.bot({"--ticket", guess}).json()["reason"] == "ticket");
}

TEST_CASE("A player who comes back while the replay is being sealed waits for the result") {
  const TestServer server({"--disk-timeout-s", "600"});
  const Json match = server.create({{"seats", 1}, {"rounds", 5}});
  OwnBot player(server, match["tickets"][0]);
  player.run_until([&] { return player.client.frame() > 10; });
  Peer deleter(server.admin);
  Peer returner(server.listen);
  {
    std::list<FrozenThread> frozen;
    for (const pid_t id : threads_named(server, "journal-sync")) frozen.emplace_back(id);
    deleter.write("DELETE /v1/matches/" + match["id"].get<std::string>() + " HTTP/1.0\r\n\r\n");
    wait_until([&] { return Process({"verify", server.replay(match)}).wait() == 0; });
    const auto received = [&] {
      return server.metric("pitwall_received_bytes_total{transport=\"tcp\"}");
    };
    const double before = received();
    const Bytes hello = Client({.ticket = player.client.welcome().ticket}).take_output();
    returner.write(text_of(hello));
    wait_until([&] { return received() >= before + static_cast<double>(hello.size()); });
    CHECK(server.status(match)["state"] == "running");
  }
  MessageReader answer;
  answer.feed(bytes_of(returner.read_to_end()));
  CHECK(std::get<Welcome>(must(answer.next()).value()).seat == 0);
  player.run_until([&] { return player.runner.playing() == 0; });
  CHECK(std::get<MatchEnd>(must(answer.next()).value()) == player.client.end());
}

TEST_CASE("A bot adds to the receipts that a file already holds") {
  const TestServer server;
  const testing::Scratch scratch;
  std::string kept;
  for (int i = 0; i < 2; ++i) {
    const Json match = server.create({{"track", "oval"}, {"bots", 1}, {"pace", "fast"}});
    REQUIRE(
        server.bot({"--ticket", match["tickets"][0], "--receipts", scratch.path("kept")}).wait() ==
        0);
    const std::string before = std::exchange(kept, testing::contents_of(scratch.path("kept")));
    CHECK((kept.size() > before.size() && kept.starts_with(before)));
    CHECK(Process({"verify", server.replay(match), "--receipts", scratch.path("kept")}).wait() ==
          0);
  }
}

TEST_CASE("The server keeps both states of a desync and diff names the body that parted") {
  const TestServer server;
  const Json match = server.create({{"seats", 1}, {"rounds", 5}, {"pace", "fast"}});
  OwnBot player(server, match["tickets"][0]);
  player.run_until([&] { return player.client.frame() > 0; });
  const_cast<World&>(player.client.race()->world()).add_damage(0, 0, 0.5);
  player.run_until([&] { return player.runner.playing() == 0; });
  CHECK(server.status(match)["hash"] == hash_to_hex(player.client.race()->hash()));
  CHECK(server.metric("pitwall_desyncs_total") == 1);
  CHECK(server.metric("pitwall_resyncs_total") == 1);

  const std::string stem = server.scratch.folder() / "replays/desyncs" /
                           (match["id"].get<std::string>() + ".seat-0.frame-" +
                            std::to_string(player.client.desync_states().value().frame));
  wait_until([&] { return server.err().find("pitwall diff") != std::string::npos; });
  Process diff({"diff", stem + ".client.snapshot", stem + ".server.snapshot"});
  CHECK(diff.wait() == 1);
  CHECK_THAT(diff.out(), Contains("damage"));
}

TEST_CASE("A snapshot that a client refuses is counted by its reason") {
  const TestServer server;
  Hello hello = make_hello();
  hello.ticket = server.create({{"seats", 1}, {"rounds", 5}})["tickets"][0];
  Peer peer(server.listen);
  const auto await = [&]<class Kind>(const Message& sent, const Kind&) {
    peer.write(text_of(encode_message(sent)));
    MessageReader reader;
    for (std::optional<Message> next; !next || !std::holds_alternative<Kind>(*next);
         next = must(reader.next())) {
      reader.feed(bytes_of(peer.read(1)));
    }
  };
  await(hello, MatchSetup{});
  await(Loaded{.hash = 1}, StateChunk{});
  peer.write(text_of(encode_message(Restored{"config", "gravity differs"})));
  wait_until(
      [&] { return server.metric("pitwall_snapshot_rejections_total{reason=\"config\"}") == 1; });
  wait_until([&] {
    return server.err().find("refused a snapshot: config: gravity differs") != std::string::npos;
  });
}

TEST_CASE("Without a ticket a bot watches a match of a server whose lobby is open") {
  const TestServer server;
  Process early = server.bot({"--spectate"});
  CHECK(early.wait() == 1);
  CHECK(early.json()["reason"] == "ticket");
  const Json match = server.create({{"seats", 1}, {"pace", "fast"}});
  CHECK_THAT(server.bot({"--spectate", "--ticket", match["tickets"][0]}).json()["error"],
             Contains("is a player's"));
  Process spectator = server.bot({"--spectate", "--match", match["id"]});
  wait_until([&] { return server.metric("pitwall_spectators") == 1; });
  CHECK(server.bot({"--ticket", match["tickets"][0]}).wait() == 0);
  CHECK(spectator.wait() == 0);
}

}  // namespace
}  // namespace pitwall::e2e

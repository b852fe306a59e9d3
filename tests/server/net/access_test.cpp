#include <ctime>
#include <future>

#include "server/base/spare_time.hpp"
#include "server/config/secrets.hpp"
#include "server/delivery/signing.hpp"
#include "server/hosting/public_address.hpp"
#include "server/hosting/tickets.hpp"
#include "server/transport/connection_limiter.hpp"
#include "server/transport/dial.hpp"
#include "server/transport/host_check.hpp"
#include "server/transport/http_parser.hpp"
#include "server/transport/listener.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using samples::must;

TEST_CASE("A ticket gives back its claim until it expires and no edit of it passes") {
  const TicketSigner office;
  const Claim claim{"0123abcd", GENERATE(std::optional<std::uint8_t>(), 0, 7), 5000};
  const std::string ticket = office.issue(claim);
  CHECK(std::get<Claim>(office.check(ticket, 4999)) == claim);
  CHECK(std::get<Rejection>(office.check(ticket, 5000)).reason == "ticket_expired");
  CHECK(std::get<Rejection>(TicketSigner().check(ticket, 0)).reason == "ticket");
  for (std::size_t at = 0; at < ticket.size(); ++at) {
    std::string edited = ticket;
    edited[at] ^= 1;
    for (const std::string& bad : {edited, ticket.substr(0, at), ticket.substr(at + 1)}) {
      CHECK(std::holds_alternative<Rejection>(office.check(bad, 0)));
    }
  }
}

TEST_CASE("An address past its limit is refused and then ignored until a connection closes") {
  const auto limiter =
      std::make_shared<ConnectionLimiter>(ConnectionLimiter::Limits{.per_address = 2});
  const auto [host, same, other] = GENERATE(table<std::string, std::string, std::string>(
      {{"192.0.2.1", "192.0.2.1", "192.0.2.2"},
       {"2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1"}}));
  std::vector<ConnectionLimiter::Place> open{*limiter->enter(host), *limiter->enter(same)};
  CHECK_FALSE((open[0].refusal || open[1].refusal || limiter->enter(other)->refusal));
  for (std::size_t i = 0; i < ConnectionLimiter::refusals_per_address; ++i) {
    CHECK_THAT(*open.emplace_back(*limiter->enter(host)).refusal, Catch::Contains("limit of 2"));
  }
  CHECK_FALSE(limiter->enter(host));
  open[0] = {};
  CHECK_FALSE(limiter->enter(host)->refusal);
  for (const char* loopback : {"127.0.0.1", "127.0.0.1", "127.0.0.1", "::1", "::1", "::1"}) {
    CHECK_FALSE(open.emplace_back(*limiter->enter(loopback)).refusal);
  }
}

TEST_CASE("A server past its limit on connections refuses every address and then ignores them") {
  const auto limiter = std::make_shared<ConnectionLimiter>(ConnectionLimiter::Limits{.in_all = 2});
  std::vector<ConnectionLimiter::Place> open{*limiter->enter("192.0.2.1"),
                                             *limiter->enter("127.0.0.1")};
  CHECK_FALSE((open[0].refusal || open[1].refusal));
  for (std::size_t i = 0; i < ConnectionLimiter::refusals_in_all; ++i) {
    REQUIRE(
        open.emplace_back(limiter->enter("2001:db8:" + std::to_string(i) + "::1").value()).refusal);
  }
  CHECK_FALSE(limiter->enter("192.0.2.2"));
  open[1] = {};
  CHECK_FALSE(limiter->enter("192.0.2.2").value().refusal);
}

TEST_CASE("Only a name or a page that could be a stranger's is foreign") {
  const auto [host, origin, foreign] = GENERATE(table<std::string, std::string, bool>({
      {"127.0.0.1:9777", "", false},
      {"[::1]:9777", "http://localhost:5173", false},
      {"192.0.2.1:7780", "http://192.0.2.1:7780", false},
      {"Play.Example:443", "https://game.example", false},
      {"play.example", "https://play.example", false},
      {"rebound.example:9777", "http://rebound.example:9777", true},
      {"localhost.rebound.example", "", true},
      {"127.0.0.1.rebound.example", "", true},
      {"localhost/x", "", true},
      {"localhost", "null", true},
      {"localhost", "http://192.0.2.1", true},
      {"localhost", "http://game.example", true},
      {"localhost", "https://game.example.rebound.example", true},
  }));
  const HttpRequest request{.headers = {{"host", host}, {"ORIGIN", origin}}};
  CHECK(find_foreign(request, {{"play.example"}, {"https://game.example/"}}).has_value() ==
        foreign);
}

TEST_CASE("A URL is read with its scheme's defaults") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"localhost:7777", "tcp://localhost:7777/"},
      {"TLS://[::1]:7777", "tls://[::1]:7777/"},
      {"wss://play.example", "wss://play.example/play"},
      {"ws://[::1]:80/a?b#c", "ws://[::1]/a?b"},
      {"tls://play.example", "host and port"},
      {"ws://:80", "host and port"},
      {"https://play.example", "begins with"},
      {"ws://a/b c", "no spaces"},
  }));
  const Result<Url> url = Url::parse_game(text);
  if (url) CHECK(url->origin() + url->target == expected);
  if (!url) CHECK_THAT(url.error().message(), Catch::Contains(expected));
  CHECK(must(Url::parse_http("https://a/b?c=/")).below("d").target == "/b/d?c=/");
}

TEST_CASE("The public address comes from the settings before what was learned or asked for") {
  AccessConfig config;
  PublicAddress address(config);
  address.set_bound({Url::Scheme::tls, {"::", 7777}},
                    {Url::Scheme::ws, {"192.0.2.1", 7780}, "/play"});
  const auto says = [&](const std::string& listen, const std::string& web) {
    CHECK_THAT(address.json("pod.example:9777").text(),
               Catch::Contains('"' + listen + '"') && Catch::Contains('"' + web + '"'));
  };
  says("tls://pod.example:7777", "ws://192.0.2.1:7780/play");
  address.learn("2001:db8::1", 7001, 7002);
  says("tls://[2001:db8::1]:7001", "ws://[2001:db8::1]:7002/play");
  config.public_host = "node.example";
  config.public_listen = ":9000";
  config.public_web = "wss://play.example/eu/play";
  says("tls://node.example:9000", "wss://play.example/eu/play");
}

TEST_CASE("A chunked request is read however its bytes are split") {
  const std::string text =
      "PUT / HTTP/1.1\r\nContent-Type: text\r\nTransfer-Encoding: chunked\r\n\r\n"
      "2\r\nab\r\n3\r\ncde\r\n0\r\n\r\n";
  HttpParser parser;
  HttpParser::Progress progress{};
  std::string pending;
  for (const char byte : text) {
    REQUIRE(progress != HttpParser::Progress::whole);
    std::string_view unread = pending += byte;
    progress = parser.take(unread);
    pending.erase(0, pending.size() - unread.size());
  }
  CHECK(progress == HttpParser::Progress::whole);
  CHECK(find_header(parser.request().headers, "content-type") == "text");
  CHECK(parser.take_body() == "abcde");
}

TEST_CASE("A client gives up on a server that says nothing in a handshake") {
  const Log log("off");
  std::promise<std::string> fault;
  Loop loop("client", log);
  Listener silent(loop, log);
  REQUIRE_FALSE(silent.bind({"127.0.0.1", 0}));
  const Url url{GENERATE(Url::Scheme::tls, Url::Scheme::ws), silent.address()};
  loop.post([&] {
    dial(loop.context(), url, {}, std::chrono::milliseconds(10),
         [&](const auto& stream) { fault.set_value(stream.error().cause); });
  });
  CHECK(fault.get_future().get() == "no answer in 0.01 s");
  loop.stop();
}

TEST_CASE("A webhook's signature is the one that Standard Webhooks publishes") {
  OutgoingRequest request{.body = R"({"test": 2432232314})"};
  const std::string key = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
  sign_webhook(request, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330'000,
               must(parse_webhook_secrets(key + " " + key)));
  const std::string signature = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";
  CHECK(find_header(request.headers, "webhook-signature") == signature + " " + signature);
  CHECK(must(parse_webhook_secrets("whsec_" + to_base64(Bytes(32, 0xfb))))[0] == Bytes(32, 0xfb));
}

TEST_CASE("Work that gives way stays within a CPU quota") {
  constexpr double cores = 0.2;
  SpareTime spare(cores);
  spare.enforce(true);
  spare.give_way();
  const Instant began = clock_now();
  const std::clock_t cpu_began = std::clock();
  while (std::clock() - cpu_began < CLOCKS_PER_SEC / 20) spare.give_way();
  // A busy machine only makes it take longer.
  CHECK(to_seconds(clock_now() - began) > 0.6 * 0.05 / cores);
}

}  // namespace
}  // namespace pitwall

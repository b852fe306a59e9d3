#include <catch2/catch.hpp>
#include <future>

#include "server/api/rate_limiter.hpp"
#include "server/transport/connection_limiter.hpp"
#include "server/transport/dial.hpp"
#include "server/transport/host_check.hpp"
#include "server/transport/http_parser.hpp"
#include "server/transport/listener.hpp"

namespace pitwall {
namespace {

TEST_CASE("An address past its limit is refused and then ignored until a connection closes") {
  const auto limiter =
      std::make_shared<ConnectionLimiter>(ConnectionLimiter::Limits{.per_address = 2});
  const auto [host, same, other] = GENERATE(table<std::string, std::string, std::string>(
      {{"192.0.2.1", "192.0.2.1", "192.0.2.2"},
       {"::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2"},
       {"2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1"}}));
  std::vector<ConnectionLimiter::Place> open{*limiter->enter(host), *limiter->enter(same)};
  CHECK_FALSE((open[0].refusal || open[1].refusal || limiter->enter(other)->refusal));
  for (std::size_t i = 0; i < ConnectionLimiter::refusals_per_address; ++i) {
    CHECK_THAT(*open.emplace_back(*limiter->enter(host)).refusal, Catch::Contains("limit of 2"));
  }
  CHECK_FALSE(limiter->enter(host));
  open[0] = {};
  CHECK_FALSE(limiter->enter(host)->refusal);
  for (const char* loopback :
       {"127.0.0.1", "127.0.0.1", "127.0.0.1", "::1", "::1", "::1", "::ffff:127.0.0.1"}) {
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

TEST_CASE("It takes four clients to use up a quota or a rate") {
  Quota quota = Quota::per_client(10);
  RateLimiter rate(1, 2);
  const Instant now = clock_now();
  std::vector<Quota::Permit> held;
  for (const char* client : {"a", "b", "c", "d"}) {
    CHECK(held.emplace_back(quota.take(10, client)));
    CHECK_FALSE(quota.take(1, client));
    for (const bool granted : {true, true, false, false}) CHECK(rate.take(client, now) == granted);
  }
  CHECK_FALSE(quota.take(1, "e"));
  CHECK_FALSE(rate.take("e", now));
  held[0].reset();
  CHECK(quota.take(10, "e"));
  for (const bool granted : {true, false}) {
    CHECK(rate.take("a", now + std::chrono::seconds(1)) == granted);
  }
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

TEST_CASE("What a proxy forwards is foreign unless its host is allowed") {
  const std::string header = GENERATE("Forwarded", "x-forwarded-for", "X-Real-IP");
  const std::string host = GENERATE("127.0.0.1", "localhost", "192.0.2.1", "[::1]");
  const HttpRequest request{.headers = {{"Host", host + ":7780"}, {header, "192.0.2.9"}}};
  CHECK_THAT(find_foreign(request, {{"play.example"}}).value_or(""),
             Catch::Contains("allowed_hosts"));
  CHECK_FALSE(find_foreign(request, {{host}}));
  CHECK_FALSE(find_foreign(request, {{host + ":7780"}}));
  CHECK_FALSE(find_foreign(request, {{host + ":443"}}));
  CHECK(find_foreign(request, {{"play.example:7780"}}));
  CHECK(find_foreign({.headers = {{"Host", "."}, {header, "192.0.2.9"}}}, {{std::string()}}));
  CHECK(find_foreign(request, {{"::1"}}).has_value() == (host != "[::1]"));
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

}  // namespace
}  // namespace pitwall

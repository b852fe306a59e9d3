#include "server/base/url.hpp"

#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using samples::must;

TEST_CASE("A URL is read with its scheme's defaults") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"localhost:7777", "tcp://localhost:7777/"},
      {"TLS://[::1]:7777", "tls://[::1]:7777/"},
      {"wss://play.example", "wss://play.example/play"},
      {"ws://[::1]:80/a?b#c", "ws://[::1]/a?b"},
      {"wss://10.0.0.1.play.example", "wss://10.0.0.1.play.example/play"},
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

TEST_CASE("A query gives its names and values decoded, unless an escape is broken") {
  CHECK(parse_query("state=a%2Cb&x") == QueryParameters{{"state", "a,b"}, {"x", ""}});
  CHECK_FALSE(parse_query("state=%zz"));
}

}  // namespace
}  // namespace pitwall

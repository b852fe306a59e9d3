#include "server/hosting/public_address.hpp"

#include <catch2/catch.hpp>

namespace pitwall {
namespace {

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

TEST_CASE("Players from the internet are not sent to a private address") {
  const AccessConfig config{.move_to_private = true};
  PublicAddress address(config);
  const std::string inside = GENERATE("10.1.2.3", "172.31.255.255", "192.168.0.1", "100.64.0.1",
                                      "127.0.0.1", "::1", "fd00::1", "fe80::1", "::ffff:10.0.0.1");
  const std::string outside =
      GENERATE("192.0.2.1", "172.32.0.1", "2001:db8::1", "::ffff:192.0.2.1");
  address.note_player(inside);
  CHECK(address.players_may_reach(inside));
  address.note_player(outside);
  CHECK_FALSE(address.players_may_reach(inside));
  CHECK(address.players_may_reach(outside));
  CHECK(address.players_may_reach("node.example"));
  CHECK_FALSE(address.players_may_reach("other"));
  CHECK_FALSE(address.players_may_reach("pitwall-1.pitwall.games.svc.cluster.LOCAL."));
}

TEST_CASE("By default, players who look private as behind a proxy get no private address") {
  const AccessConfig config{.public_host = "10.0.0.1"};
  PublicAddress address(config);
  address.note_player("10.0.0.9");
  CHECK_FALSE(address.players_may_reach("10.0.0.2"));
  CHECK_FALSE(address.players_may_reach("node.internal"));
  CHECK(address.players_may_reach("node.example"));
}

TEST_CASE("Players are sent to no address that is narrower than their own or their server's") {
  AccessConfig config{.move_to_private = true};
  PublicAddress address(config);
  address.set_bound({.address = {"::", 7777}}, {.address = {"::", 7780}});
  CHECK(address.players_may_reach("localhost"));
  address.note_player("192.168.0.9");
  CHECK_FALSE(address.players_may_reach("localhost"));
  CHECK(address.players_may_reach("192.168.0.2"));
  config.public_listen = "tls://proxy.example:443";
  CHECK_FALSE(address.players_may_reach("192.168.0.2"));
  CHECK(configured_address(config).text() == "proxy.example:443");
}

}  // namespace
}  // namespace pitwall

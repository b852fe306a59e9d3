#include "server/ops/config.hpp"

#include "server/content/files.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using Catch::Contains;
using samples::must;

struct ConfigFile : testing::Scratch {
  std::string write(const std::string& text) const { return Scratch::write("pitwall.toml", text); }
};

TEST_CASE_METHOD(ConfigFile, "A flag beats a variable, which beats the file") {
  const Config config = must(load_config(
      {.flags = {{"open_seats", "2"}},
       .environment = {{"PITWALL_OPEN_SEATS", "3"},
                       {"PITWALL_OPEN_LAPS", "3\n"},
                       {"PITWALL_WEB", ""}},
       .file = write("open_seats = 4\nopen_laps = 4\nweb = ':4'\nopen_lobby = false\n")}));
  CHECK(config.open_seats == 2);
  CHECK(config.open_laps == 3);
  CHECK(config.web == Address{"", 4});
  CHECK(config.open_lobby == false);
  CHECK(config.listen == Address{"127.0.0.1", 7777});
}

TEST_CASE_METHOD(ConfigFile, "A path in the file is relative to the file") {
  const std::string file = write("replays = 'kept'\ncontent = '/srv/content'");
  const Config config = must(load_config({.environment = {{"PITWALL_CONFIG", file}}}));
  CHECK(config.replays == folder() / "kept");
  CHECK(config.content == "/srv/content");
}

TEST_CASE_METHOD(ConfigFile, "A config saved on Windows reads like any other") {
  std::string utf16 = "\xff\xfe";
  for (const char c : std::string_view("open_laps = 3\r\n")) utf16 += {c, '\0'};
  CHECK(must(load_config({.file = write(utf16)})).open_laps == 3);
  CHECK(must(load_config({.file = write("\xef\xbb\xbfopen_laps = 3\r\n")})).open_laps == 3);
}

TEST_CASE_METHOD(ConfigFile, "A bad setting is named, with where it came from") {
  const auto error_in = [&](const std::string& text) {
    return check_config_file(write(text)).value().message();
  };
  CHECK(error_in("\nlisen = ':1'") == "line 2: lisen: unknown key; did you mean \"listen\"?");
  CHECK(error_in("open_laps = 1.5") ==
        "line 1: open_laps: \"1.5\" is not a whole number from 1 to 1000");
  CHECK_THAT(error_in("drain_grace_s = nan"), Contains("is not a number from 0"));
  CHECK_THAT(error_in("[server]\nweb = ':1'"), Contains("with no [section]"));
  CHECK_THAT(error_in("web = [1]"), Contains("must be one string"));
  CHECK_THAT(error_in("web = :1"), Contains("line 1, column 7"));
  CHECK_THAT(load_config({.file = folder() / "none.toml"}).error().message(),
             Contains("none.toml: cannot open"));
  CHECK(load_config({.flags = {{"log_level", "loud"}}}).error().field == "--log-level");
  CHECK(load_config({.environment = {{"PITWALL_OPEN_LOBBY", "maybe"}}}).error().field ==
        "PITWALL_OPEN_LOBBY");
}

TEST_CASE("An address is a host and a port, with IPv6 in brackets") {
  for (const char* text : {"localhost:0", "[::1]:65535", ":7777"}) {
    CHECK(must(Address::parse(text)).text() == text);
  }
  CHECK(must(Address::parse("[::1]:1")).host == "::1");
  for (const char* text : {"", "7777", "host:", "host:65536", "host:-1", "::1:7", "tcp://host:1"}) {
    CHECK_THAT(Address::parse(text).error().cause, Contains("is not host:port"));
  }
}

TEST_CASE("The manual lists every setting") {
  const std::string manual = must(read_text_file(PITWALL_SOURCE_DIR "/docs/server.md"));
  for (const SettingHelp& setting : settings()) {
    INFO(setting.key);
    CHECK(manual.find("| `" + setting.key + "` |") != std::string::npos);
  }
}

}  // namespace
}  // namespace pitwall

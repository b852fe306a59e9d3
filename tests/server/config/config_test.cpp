#include "server/config/config.hpp"

#include <regex>

#include "server/base/files.hpp"
#include "server/config/settings.hpp"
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

TEST_CASE_METHOD(ConfigFile, "A list is typed with commas or as an array") {
  const std::vector<std::string> hosts{"a.example", "b.example"};
  const std::string file = write("allowed_hosts = ['a.example', 'b.example']");
  CHECK(must(load_config({.file = file})).allowed_hosts == hosts);
  CHECK(must(load_config({.flags = {{"allowed_hosts", "a.example, b.example,"}}})).allowed_hosts ==
        hosts);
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
        "line 1: open_laps: \"1.5\" is not a whole number from 1 to 99");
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

TEST_CASE_METHOD(ConfigFile, "A secret may come from a file and is never quoted back") {
  const std::string token = Scratch::write("token", "\xef\xbb\xbfhunter2\r\n");
  const std::string file = write("admin_token_file = 'token'");
  CHECK(must(load_config({.file = file})).admin_token == "hunter2");
  CHECK(must(load_config({.flags = {{"admin_token", "own"}}, .file = file})).admin_token == "own");
  CHECK(load_config(
            {.environment = {{"PITWALL_ADMIN_TOKEN", "own"}, {"PITWALL_ADMIN_TOKEN_FILE", token}}})
            .error()
            .message() == "PITWALL_ADMIN_TOKEN_FILE: give this or PITWALL_ADMIN_TOKEN, not both");
  CHECK_THAT(load_config({.flags = {{"admin_token_file", Scratch::write("empty", "\n")}}})
                 .error()
                 .message(),
             Contains("empty is empty"));
  CHECK_THAT(check_config_file(write("\nadmin_token = thunter2"))->message(),
             Contains("line 2") && !Contains("'th"));
}

TEST_CASE_METHOD(ConfigFile, "A value that fails in use is traced to where it came from") {
  const std::string file = write("\nweb = ':1'");
  const Config config = must(load_config(
      {.flags = {{"listen", ":2"}}, .environment = {{"PITWALL_ADMIN", ":3"}}, .file = file}));
  CHECK(config.blame("listen", "busy").message() == "listen (from --listen): busy");
  CHECK(config.blame("admin", "busy").message() == "admin (from PITWALL_ADMIN): busy");
  CHECK(config.blame("web", "busy").message() == file + ": line 2: web: busy");
  CHECK(config.blame("replays", "busy").message() == "replays (by default): busy");
}

TEST_CASE("A misspelt variable stops the start and those of Kubernetes do not") {
  CHECK(load_config({.environment = {{"PITWALL_ADMIN_TOKN", "x"}}}).error().message() ==
        "PITWALL_ADMIN_TOKN: unknown variable; did you mean \"PITWALL_ADMIN_TOKEN\"?");
  CHECK(load_config({.environment = {{"PITWALL_PORT", "tcp://10.0.0.1:9777"},
                                     {"PITWALL_WEB_PORT", "tcp://10.0.0.1:7780"},
                                     {"PITWALL_AGONES_PORT", "tcp://10.0.0.1:7777"},
                                     {"PITWALL_SERVICE_HOST", "10.0.0.1"},
                                     {"PITWALL_IMAGE", "pitwall"}}}));
}

TEST_CASE_METHOD(ConfigFile, "A Windows path in double quotes is refused with the cure") {
  for (const char* path : {R"("C:\Users\me")", R"("D:\replays\new")"}) {
    CHECK_THAT(check_config_file(write(std::string("replays = ") + path)).value().message(),
               Contains("line 1") && Contains("'single quotes'"));
  }
}

TEST_CASE("Every variable in the image and the manifests is a setting with a good value") {
  const std::regex assignment(R"re((PITWALL_\w+)(?:=|: |, value: )"?([^"$\s}]+))re");
  for (const std::string file :
       {"Dockerfile", "deploy/compose.yaml", "deploy/kubernetes/agones/fleet.yaml",
        "deploy/kubernetes/statefulset/statefulset.yaml"}) {
    const std::string text = std::regex_replace(must(read_text_file(PITWALL_SOURCE_DIR "/" + file)),
                                                std::regex(R"(\$\(POD_NAME\))"), "pitwall-0");
    ConfigSources sources;
    for (std::sregex_iterator found(text.begin(), text.end(), assignment), end; found != end;
         ++found) {
      sources.environment[found->str(1)] = found->str(2);
    }
    sources.environment.erase("PITWALL_BUILD_TESTS");
    INFO(file);
    CHECK(sources.environment.size() >= 3);
    CHECK(must(load_config(sources)).origins.size() == sources.environment.size());
  }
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
  const std::string manual = must(read_text_file(PITWALL_SOURCE_DIR "/docs/settings.md"));
  for (const Setting& setting : setting_table()) {
    if (setting.kind == Setting::Kind::secret_file) continue;
    INFO(setting.key);
    CHECK(manual.find("| `" + setting.key + "`") != std::string::npos);
  }
}

}  // namespace
}  // namespace pitwall

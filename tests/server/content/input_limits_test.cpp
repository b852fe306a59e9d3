#include "server/base/files.hpp"
#include "server/config/config.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

std::string times(std::size_t count, const std::string& piece) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += piece;
  return text;
}

std::string toml_error(const std::string& text) {
  const MaybeError error = check_config_file(Scratch().write("f.toml", text));
  return error ? error->message() : "accepted";
}

TEST_CASE("A TOML key of 100,000 parts is refused wherever it stands") {
  const std::string key = times(100'000, GENERATE("a.", "\"#\".", "'\"' . ", R"("\"".)")) + "z";
  for (const std::string& line :
       {key + " = 1", '[' + key + ']', "[[" + key + "]]", "x = {" + key + " = 1}",
        R"(x = {y = """a"""", )" + key + " = 1}", R"(x = {y = '\', )" + key + " = 1}"}) {
    CHECK_THAT(toml_error("# it's mine\n" + line), Contains("line 2: the file has more than 1000"));
  }
}

TEST_CASE("Dots in a TOML file's strings and comments count for nothing") {
  CHECK(toml_error('#' + times(5000, ".") + "\nallowed_origins = [" +
                   times(1000, R"("https://a.example.com", 'https://b.example.com',)") + ']') ==
        "accepted");
}

TEST_CASE("A TOML file with the wrong line ends is told so") {
  CHECK_THAT(toml_error("# Mine\ropen_seats = 4\r"), Contains("save the file with LF or CRLF"));
  CHECK_THAT(toml_error("open_seats = \r\n"), !Contains("CRLF"));
}

TEST_CASE("A faulty point or triangle is refused by its place") {
  const auto [shape, message] = GENERATE(table<std::string, std::string>({
      {R"("hull": [[0, 0, 0], [1, 2]])", "bodies[b].shapes[0].hull[1]: must be a list of three"},
      {R"("hull": [[1, 2, 3, 4]])", "hull[0]: must be a list of three"},
      {R"("hull": [1, 2, 3])", "hull[0]: must be a list of three"},
      {R"("hull": [[1, "2", 3]])", "hull[0][1]: must be a number without quotes"},
      {R"("hull": [[1, [], 3]])", "hull[0][1]: must be a number"},
      {R"("hull": {})", "hull: must be a list, not an object"},
      {R"("mesh": {"vertices": [[0,0,0], [1,0,0], [0,1,0]], "triangles": [[0, 1, 1.5]]})",
       "triangles[0][2]: must be a whole number from 0 to 2, not 1.5"},
  }));
  CHECK_THAT(load_error(scene_with_body(R"("shapes": [{)" + shape + "}]")), Contains(message));
}

TEST_CASE("A scene opens with millions of values, or with a large mesh commented out") {
  const std::string comment = "/*" + times(400'000, "[0, 0, 0],\n") + "*/";
  CHECK(loaded(scene_of(comment + R"({"frames": 1})")).frames == 1);
  // Only a scene that has been parsed can be refused for a key.
  CHECK_THAT(load_error(scene_of(R"({"input": [)" + times(2'000'000, "0,") + "0]}")),
             Contains(R"(unknown key "input")"));
}

TEST_CASE("A scene of too many cars is refused before any is loaded") {
  CHECK_THAT(load_error(scene_of(R"({"frames": 1, "cars": [)" + times(4096, "{},") + "{}]}")),
             Contains("cars: has 4097 cars; the most is 4096"));
}

TEST_CASE("Wide text decodes beyond ASCII, and is refused if it is broken") {
  using namespace std::string_literals;
  CHECK(loaded(decode_text("\xff\xfe\xe9\0\x3c\xd8\xc1\xdf"s)) == "\u00e9\U0001f3c1");
  CHECK(loaded(decode_text("\xfe\xff\0\xe9\xd8\x3c\xdf\xc1"s)) == "\u00e9\U0001f3c1");
  CHECK(loaded(decode_text("\0\0\xfe\xff\0\x01\xf3\xc1"s)) == "\U0001f3c1");
  for (const std::string& broken : {"\xff\xfe{\0\x3c\xd8"s, "\xff\xfe{\0\0\0}\0"s}) {
    CHECK_THAT(load_error(decode_text(broken)), Contains("is not text"));
  }
}

TEST_CASE("A file in the content folder takes the place of the built-in of its name") {
  const Scratch folder;
  const ContentScope scope{.folder = folder.folder(), .paths = false};
  folder.write("oval.track.json",
               contents_of(PITWALL_SOURCE_DIR "/tests/protocol/content/sprint.track.json"));
  folder.write("heavy.car.json", contents_of(example_path("plain.car.json")));
  CHECK(loaded(load_track("oval", scope)).name == "sprint");
  CHECK(loaded(load_car("heavy", scope)).name == "plain");
  CHECK(loaded(load_car("speed", scope)).name == "speed");

  folder.write("speed.car.json", "{");
  CHECK_THAT(load_error(load_car("speed", scope)), Contains("speed.car.json: line 1"));
  std::filesystem::create_symlink("nowhere", folder.path("control.car.json"));
  CHECK_THAT(load_error(load_car("control", scope)), Contains("control.car.json: cannot open"));
}

}  // namespace
}  // namespace pitwall::testing

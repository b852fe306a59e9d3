// The same file as different editors save it, and as people mistype it.
#include "pitwall/protocol/content.hpp"
#include "server/base/files.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

std::string widened(const std::string& ascii, std::size_t bytes, bool big_endian) {
  std::string wide;
  for (const char c : ascii) {
    std::string unit(bytes, '\0');
    (big_endian ? unit.back() : unit.front()) = c;
    wide += unit;
  }
  return wide;
}

std::string with_line_ends(const std::string& text, const std::string& end) {
  std::string changed;
  for (const char c : text) changed += c == '\n' ? end : std::string(1, c);
  return changed;
}

TEST_CASE("A car bakes the same whatever its encoding, line ends and comments") {
  const std::string plain = contents_of(example_path("plain.car.json"));
  const std::string commented = "// mine\n" + edited(plain, "\"parts\"", "/* all */ \"parts\"");
  const Scratch scratch;
  const auto baked = [&](const std::string& bytes) {
    return bake_car(loaded(load_car(scratch.write("c.json", bytes)))).ref();
  };
  for (const std::string& variant :
       {"\xef\xbb\xbf" + plain, "\xff\xfe" + widened(plain, 2, false),
        "\xfe\xff" + widened(plain, 2, true), widened(plain, 2, false), widened(plain, 2, true),
        widened(plain, 4, false), commented, with_line_ends(commented, "\r\n"),
        with_line_ends(commented, "\r"), edited(plain, "[0, -0.005", "[-0.0, -5e-3")}) {
    CHECK(baked(variant) == baked(plain));
  }
  CHECK_FALSE(baked(edited(plain, "0.045", "0.046")) == baked(plain));
}

TEST_CASE("Text that is not JSON is refused with its place and cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {" \n", "s.json: is empty"},
      {"{\r\n\"frames\": 1,\r\n}", "s.json: line 3, column 1: remove the trailing comma"},
      {"{\"frames\": 1", "ends too soon"},
      {"{'frames': 1}", "column 2: JSON takes only straight double quotes"},
      {"{\u201cframes\u201d: 1}", "straight double quotes"},
      {"{\"frames\":\u00a01}", "no-break space"},
      {"# mine\n{}", "a comment starts with //"},
      {"{\"frames\": NaN}", "a number must be finite"},
      {"{frames: 1}", "text in double quotes"},
      {"```json\n{}\n```", "Markdown fence"},
      {R"({"a\u0000\nb": 1})", R"(unknown key "a??b"; )"},
      {"{\"frames\": 1e999}", "overflow"},
      {"{\"frames\": 1} {}", "expected end of input"},
      {"{\"track\": \"caf\xe9\"}", "save it as UTF-8"},
      {"{\"track\": \"\xff\"}", "save it as UTF-8"},
      {"{\"track\": \"caf\u00e9\n}", "is its closing quote missing?"},
      {R"({"track": "C:\tracks\oval"})", R"(column 22: a backslash starts an escape; write \\)"},
      {R"({"frames": .5})", "a decimal point needs a digit"},
      {R"({"frames": 1.})", "a decimal point needs a digit"},
      {R"({"frames": 1 "every": 2})", "expected a comma, a }, or a key"},
      {R"({"frames" 1})", "expected a colon"},
      {R"({"track": oval})", "text in double quotes"},
      {R"({"cars": [{} {}]})", "expected a comma, a ]"},
      {std::string("{\"frames\": 1}\0?", 15), "is binary"},
      {R"({"cars": [{}, {"car": 1, "car": 2}]})", "cars[1].car: this key is given twice"},
      {std::string(100'000, '['), "nested more than 32 deep"},
  }));
  CHECK_THAT(load_error(scene_of(text)), Contains(message));
}

TEST_CASE("A write that fails leaves what was there, and no draft") {
  const Scratch scratch;
  const std::string path = scratch.write("kept/file", "old");
  CHECK(write_file(path + "/below", "new"));
  CHECK(write_file(scratch.path("kept"), "new"));
  CHECK(contents_of(path) == "old");
  CHECK_FALSE(write_file(path, "new"));
  CHECK(contents_of(path) == "new");
  CHECK(std::distance(std::filesystem::directory_iterator(scratch.path("kept")), {}) == 1);
}

TEST_CASE("A folder, a missing file and a file over the limit are refused by name") {
  const Scratch scratch;
  CHECK_THAT(load_error(load_car(scratch.folder().string())), Contains("Is a directory"));
  CHECK_THAT(load_error(load_car(scratch.path("no.json"))), Contains("no.json: cannot open"));
  CHECK_THAT(load_error(read_file(scratch.write("big", "12345"), 4)), Contains("big: is larger"));
}

}  // namespace
}  // namespace pitwall::testing

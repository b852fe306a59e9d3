#include <catch2/catch.hpp>
#include <cmath>
#include <sstream>

#include "server/base/console.hpp"
#include "server/base/json_writer.hpp"

namespace pitwall {
namespace {

TEST_CASE("A table lines up beside wide and combining characters") {
  CHECK(format_table({{"\u56db\u99c6", "a"}, {"e\u0301", "b"}}) ==
        "\u56db\u99c6  a\ne\u0301     b");
}

TEST_CASE("A name from a file cannot steer the terminal") {
  std::ostringstream out;
  Console(out, out, false).say("a\x1b[2J\n\n\u009bZo\u00eb");
  CHECK(out.str() == "a\\x1b[2J\n\n\\xc2\\x9bZo\u00eb\n");
}

TEST_CASE("JSON keeps the order of its keys and every number that it can hold") {
  const JsonArray numbers =
      JsonArray().add(3.0).add(-0.0).add(0.1).add(UINT64_MAX).add(std::nan(""));
  CHECK(JsonObject().add("z", numbers).add("a", "\xff\n").text() ==
        "{\"z\":[3,-0.0,0.1,18446744073709551615,null],\"a\":\"\ufffd\\n\"}");
}

}  // namespace
}  // namespace pitwall

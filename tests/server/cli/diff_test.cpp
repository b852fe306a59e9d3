#include "pitwall/protocol/snapshot_codec.hpp"
#include "server/base/files.hpp"
#include "tests/server/cli/run.hpp"

namespace pitwall::testing {
namespace {

/// Two runs in which only the second ball starts differently.
struct PartedRuns {
  Scratch scratch;
  std::string trace_a = run("a", "0");
  std::string trace_b = run("b", "0.5");
  std::string snapshot_a = scratch.path("a.snapshot");
  std::string snapshot_b = scratch.path("b.snapshot");

  std::string run(const std::string& name, const std::string& speed) const {
    const std::string scene = scratch.write(name + ".scene.json", R"({"frames": 6, "bodies": [
      {"name": "first", "shapes": [{"sphere": 0.1}]},
      {"name": "second", "position": [1, 0, 0], "shapes": [{"sphere": 0.1}], "velocity": [0, 0, )" +
                                                                      speed + "]}]}");
    return scratch.write(name + ".trace",
                         output_of({"lab", scene, "--threads", "2", "--save-at", "3", "--save",
                                    scratch.path(name + ".snapshot")}));
  }

  static std::string difference(const std::string& a, const std::string& b) {
    const ProgramRun diff({"diff", a, b, "--json"});
    CHECK(diff.status == 1);
    return diff.out;
  }
};

TEST_CASE_METHOD(PartedRuns, "Diff names the first frame, body and field that differ") {
  CHECK(difference(trace_a, trace_b) ==
        R"({"same":false,"frame":0,"body":"second","field":"v[2]","a":"0","b":"0.5"})"
        "\n");
  CHECK_THAT(
      difference(snapshot_a, snapshot_b),
      Catch::StartsWith(
          R"({"same":false,"frame":3,"body":"second","field":"position.z","a":"0","b":"0.02)"));
  CHECK(output_of({"diff", snapshot_a, snapshot_a}) == "The snapshots are the same.\n");
}

TEST_CASE_METHOD(PartedRuns, "Diff compares a resumed trace in the frames that both hold") {
  const std::string resumed =
      output_of({"lab", scratch.path("a.scene.json"), "--restore", snapshot_a});
  CHECK(output_of({"diff", trace_a, scratch.write("resumed", resumed), "--json"}) ==
        "{\"same\":true,\"frames\":4,\"frames_in_one_only\":3}\n");
  CHECK_THAT(
      difference(trace_a, scratch.write("hash", edited(resumed, R"("hash":")", R"("hash":"0)"))),
      Catch::Contains(R"("frame":3,"body":null,"field":"hash")"));
}

TEST_CASE_METHOD(PartedRuns, "Diff names a constant, a frame, or a byte where there is no legend") {
  Snapshot other = *decode_snapshot(*read_file(snapshot_a));
  std::string field;
  SECTION("constant") {
    other.constants[0].value += 1;
    field = other.constants[0].name;
  }
  SECTION("frame") {
    ++other.state[0];
    field = "frame";
  }
  SECTION("byte") {
    other.legend = {};
    ++other.state[20];
    field = "state[20]";
  }
  REQUIRE_FALSE(write_file(snapshot_b, encode_snapshot(other)));
  CHECK_THAT(difference(snapshot_a, snapshot_b), Catch::Contains("\"field\":\"" + field + "\""));
}

TEST_CASE_METHOD(PartedRuns, "Diff refuses what it cannot compare, and names the file") {
  const auto refusal = [&](const std::string& a, const std::string& bytes) {
    const ProgramRun diff({"diff", a, scratch.write("bad", bytes)});
    CHECK(diff.status == 2);
    return diff.err;
  };
  const std::string trace = contents_of(trace_a);
  CHECK_THAT(refusal(trace_a, ""), Catch::Contains("bad: is empty"));
  CHECK_THAT(refusal(trace_a, "[1]\n"), Catch::Contains("bad: line 1: "));
  CHECK_THAT(refusal(trace_a, trace.substr(0, trace.size() - 9)), Catch::Contains("bad: line 7: "));
  CHECK_THAT(refusal(trace_a, trace + trace),
             Catch::Contains("bad: line 8: its frame is not after"));
  CHECK_THAT(refusal(trace_a, R"({"frame":99,"hash":""})"), Catch::Contains("no frame in common"));
  CHECK_THAT(refusal(snapshot_a, trace), Catch::Contains("two snapshots or two traces"));
  CHECK_THAT(refusal(snapshot_a, contents_of(snapshot_a).substr(0, 99)),
             Catch::Contains("bad: checksum"));
}

}  // namespace
}  // namespace pitwall::testing

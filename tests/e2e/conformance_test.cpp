#include "server/conformance/check.hpp"
#include "tests/e2e/harness.hpp"

namespace pitwall::e2e {
namespace {

TEST_CASE("This host gives the recorded bits of the quick goldens, on threads and on each solver") {
  Process conformance({"conformance", "--quick", "--threads", "3", "--json"});
  const Json report = conformance.json();
  CAPTURE(report);
  CHECK(conformance.wait() == 0);
  CHECK(report["conforms"] == true);
  CHECK(report["runs"].front()["simd"] == "scalar");
  CHECK(report["runs"].back()["simd"] == simd_name(Simd::best));
}

TEST_CASE("A program whose goldens come out differently says so, and refuses to serve") {
  const std::string line(recorded_golden_lines()[2]);
  const testing::Scratch scratch;
  const std::string program =
      scratch.write("pitwall", testing::edited(testing::contents_of(PITWALL_PROGRAM), line,
                                               line.substr(0, line.size() - 1) + "x"));
  permissions(scratch.folder() / "pitwall", std::filesystem::perms::owner_all);

  Process conformance({"conformance", "--quick", "--simd", "best"}, {}, program);
  CHECK(conformance.wait() == 1);
  CHECK_THAT(conformance.out(), Contains("DIFFERS: this host gives \"frame-60 "));

  Process server(
      {"serve", "--listen", "127.0.0.1:0", "--web", "127.0.0.1:0", "--admin", "127.0.0.1:0"}, {},
      program);
  CHECK(server.wait() == 1);
  CHECK(server.out().empty());
  CHECK_THAT(server.err(), Contains("refusing to serve") && Contains("frame-60"));
}

TEST_CASE("A scene with darts in flight goes on in a new process with the same bits") {
  const std::string scene = testing::example_path("weapons.scene.json");
  const testing::Scratch scratch;
  Process whole({"lab", scene, "--save-at", "5", "--save", scratch.path("saved")});
  REQUIRE(whole.wait() == 0);
  Process resumed({"lab", scene, "--restore", scratch.path("saved"), "--simd", "scalar"});
  REQUIRE(resumed.wait() == 0);
  const std::string trace = resumed.out();
  CHECK_THAT(trace.substr(0, trace.find('\n')), Contains("dart"));
  CHECK(whole.out().ends_with(trace));
}

}  // namespace
}  // namespace pitwall::e2e

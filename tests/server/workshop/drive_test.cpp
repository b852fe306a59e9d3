#include <random>

#include <nlohmann/json.hpp>

#include "server/workshop/drive_report.hpp"
#include "tests/server/cli/run.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

/// A straight of 12 m with this body 5 m along it.
std::string straight_with(const std::string& shape) {
  return R"({"name": "a <b> & c", "closed": false, "route": [{"position": [0, 0, 0], "width": 0.4},
    {"position": [0, 0, -4]}, {"position": [0, 0, -12]}],
    "bodies": [{"name": "block", "fixed": true, "position": [0, 0, -5], "shapes": [)" +
         shape + "]}]}";
}

/// An open track of bends both ways, some as tight as a sound one may be, with slopes and banks.
TrackSpec sound_track(std::uint32_t seed, double width) {
  std::mt19937 bits(seed);
  const auto between = [&](double least, double most) {
    return least + (most - least) * static_cast<double>(bits()) / std::mt19937::max();
  };
  const std::array surfaces{"asphalt", "concrete", "dirt", "grass", "snow", "ice"};
  TrackSpec track{.name = "sound", .closed = false};
  RoutePoint point{.width = width,
                   .wall_height = 0.08,
                   .surface = *find_material(surfaces[bits() % surfaces.size()]),
                   .wall = *find_material(seed % 2 == 0 ? "pe" : "concrete")};
  double heading = between(0, 2 * pi);
  double slope = 0;
  const auto lay = [&](double distance, double turn, double to_slope, double to_bank) {
    const int steps = static_cast<int>(distance / (1.5 * width)) + 2;
    for (int left = steps; left > 0; --left) {
      track.route.push_back(point);
      slope += (to_slope - slope) / left;
      point.bank += (to_bank - point.bank) / left;
      const double along = heading + turn / steps / 2;
      point.position += Vec3{sine(along), slope, -cosine(along)} * (distance / steps);
      heading += turn / steps;
    }
  };
  lay(3, 0, 0, 0);
  for (int bend = 0; bend < 4; ++bend) {
    const double way = bend % 2 == 0 ? 1 : -1;
    const double turn = radians(between(40, 110));
    const double radius = width * between(7.2, 10);
    lay(turn * radius, way * turn, between(-0.07, 0.07), -way * radians(between(0, 6)));
    lay(between(2, 5), 0, between(-0.07, 0.07), 0);
  }
  return track;
}

void drive_sound_tracks(std::uint32_t count) {
  const CarSpec car = loaded(load_car(example_path("plain.car.json")));
  for (std::uint32_t seed = 0; seed < count; ++seed) {
    const double width = 0.3 + 1.3 * seed / (count - 1);
    const TrackSpec track = sound_track(seed, width);
    const cli::TestDrive drive = loaded(cli::test_drive(track, car, seed));
    CAPTURE(seed, width, drive.mishaps.empty() ? 0 : drive.mishaps[0].distance);
    CHECK(drive.time_s.has_value());
    CHECK(drive.flips + drive.turn_rounds == 0);
  }
}

TEST_CASE("The plain car finishes seeded sound tracks from 0.3 to 1.6 m wide") {
  drive_sound_tracks(10);
}

TEST_CASE("The plain car finishes 200 seeded sound tracks", "[.sound]") { drive_sound_tracks(200); }

TEST_CASE("Each built-in car finishes each built-in track, of which none has a warning") {
  const std::string out =
      output_of({"check", "urban", "jungle", "snowy", "--drive", "--starts", "1"});
  CHECK_THAT(out,
             Contains("In all: 9 of 9 finishes; flips: 0; turn-rounds: 0") && !Contains("warning"));
}

TEST_CASE("The plain car finishes each built-in track") {
  CHECK_THAT(output_of({"check", example_path("plain.car.json"), "--drive", "--starts", "1"}),
             Contains("flips: 0; turn-rounds: 0"));
}

TEST_CASE("The built-in tracks have the lengths and jumps that the manual gives") {
  for (const auto& [name, closed, least, most] : {std::tuple("urban", true, 110, 120),
                                                  {"oval", true, 90, 100},
                                                  {"jungle", false, 95, 105},
                                                  {"snowy", false, 95, 105}}) {
    const TrackSpec track = loaded(load_track(name));
    CHECK(track.closed == closed);
    CHECK(loaded(measure_track(track)).length ==
          Approx((least + most) / 2).margin((most - least) / 2));
  }
  const std::vector<RoutePoint> jungle = loaded(load_track("jungle")).route;
  CHECK(std::ranges::count(jungle, true, &RoutePoint::gap) == 2);
}

TEST_CASE("A drive says where a car is stopped, and the drawing marks the place") {
  const Scratch folder;
  const ProgramRun run({"check",
                        folder.write("t.track.json", straight_with(R"({"box": [1, 1, 0.1]})")),
                        "--drive", "--car", example_path("plain.car.json"), "--starts", "1",
                        "--svg", folder.path("t.svg"), "--json"});
  CHECK(run.status == 1);
  const auto drive = nlohmann::json::parse(run.out).at("drives").at(0);
  CHECK(drive.at("finishes") == 0);
  CHECK(drive.at("mishaps").at(0).at("route_point") == 1);
  CHECK(drive.at("mishaps").at(0).at("distance").get<double>() == Approx(4.9).margin(0.2));
  CHECK_THAT(contents_of(folder.path("t.svg")),
             Catch::StartsWith("<svg ") && Contains("a &lt;b&gt; &amp; c: 12.0 m") &&
                 Contains(R"(class="wall" d="M-0.200 0.000L)") &&
                 Contains("<title>block</title>") && Contains(R"(<circle class="mishap")"));
}

TEST_CASE("A mishap that puts a car out is the only one of its drive") {
  const TrackSpec track =
      loaded(load_track(Scratch().write("t.json", straight_with(R"({"box": [1, 1, 0.1]})"))));
  const cli::TestDrive drive =
      loaded(cli::test_drive(track, loaded(load_car("kit")), 1, loaded(load_rules("classic"))));
  REQUIRE(drive.mishaps.size() == 1);
  CHECK(drive.mishaps[0].kind != "out_of_time");
}

TEST_CASE("A drive counts a flip off a twisted ramp, and a turn-round on a turntable") {
  const CarSpec car = loaded(load_car(example_path("plain.car.json")));
  const auto drive = [&](const std::string& json) {
    const TrackSpec track = loaded(load_track(Scratch().write("t.json", json)));
    return loaded(cli::DriveReport::run(track, car, 3)).tally;
  };
  CHECK(drive(straight_with(R"({"box": [1, 0.01, 1], "rotation": [0.17, 0, 0.26, 0.95]})")).flips >
        0);
  CHECK(drive(R"({"closed": false, "road": false,
    "route": [{"position": [0, 0, 0], "width": 0.2}, {"position": [0, 0, -90]}],
    "bodies": [{"name": "table", "position": [0, -0.05, 0], "mass": 900, "spin": [0, 2, 0],
                "shapes": [{"box": [9, 0.1, 9]}]}],
    "joints": [{"name": "axle", "a": "world", "b": "table", "twist": "free",
                "frame_a": {"position": [0, -0.05, 0], "rotation": [0, 0, 1, 1]},
                "frame_b": {"rotation": [0, 0, 1, 1]}}]})")
            .turn_rounds > 0);
}

TEST_CASE("Check says when a file has no use for --drive or --car") {
  const Scratch folder;
  const std::string scene = folder.write("s.scene.json", R"({"frames": 1})");
  CHECK_THAT(output_of({"check", scene, "--drive"}), Contains("--drive: nothing was driven"));
  CHECK_THAT(output_of({"check", scene}), !Contains("warning"));
  CHECK_THAT(output_of({"check", "kit", "--drive", "--starts", "1", "--car", "speed"}),
             Contains("--car: goes with a track"));
}

TEST_CASE("Check warns of a look that a server would refuse from a player") {
  const Scratch folder;
  const std::string car = folder.write(
      "c.car.json",
      plain_car_with(R"("shapes": [{"box": [0.048, 0.026, 0.09]}], "look": [{"sphere": 1}])"));
  CHECK_THAT(output_of({"check", car}),
             Contains("parts[shell].look: reaches more than 50 mm") && Contains("content folder"));
}

TEST_CASE("Check names the piece that it warns of, in every lane") {
  const Scratch folder;
  const std::string track = R"({"closed": false, "lanes": 2, "pieces": [
      {"type": "straight", "count": 3}, "straight",
      {"type": "corner", "turn": "left", "wall_height": 0}, "straight"]})";
  const std::string text =
      output_of({"check", folder.write("t.track.json", track),
                 folder.write("s.scene.json", R"({"frames": 1, "track": "t.track.json"})")});
  CHECK_THAT(text, Contains("t.track.json: pieces[2]") && Contains("track.pieces[2]"));
  CHECK_THAT(text, !Contains("route"));
}

TEST_CASE("Check refuses to draw what is no track, or over a file that is no drawing") {
  const Scratch folder;
  const std::string track = folder.write("t.track.json", straight_with(R"({"sphere": 0.01})"));
  for (const auto& [arguments, cause] :
       std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"check", "speed", "--svg", folder.path("a.svg")}, "has no track to draw"},
           {{"check", "oval", "urban", "--svg", folder.path("a.svg")}, "give one file"},
           {{"check", "oval", "--svg", track}, "will not overwrite"},
           {{"check", "oval", "--starts", "2"}, "need --drive"}}) {
    const ProgramRun run(arguments);
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Contains(cause));
  }
}

}  // namespace
}  // namespace pitwall::testing

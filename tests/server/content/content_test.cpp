#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

Result<SceneSpec> scene_with_joint(const std::string& keys) {
  return scene_of(R"({"frames": 1, "joints": [{"name": "j", "a": "world", "b": "b", )" + keys +
                  "}]}");
}

TEST_CASE("A car's parts load with their types, mounts and motor") {
  const CarSpec car = loaded(load_car(example_path("plain.car.json")));
  CHECK(car.name == "plain");
  REQUIRE(car.parts.size() == 15);
  CHECK_FALSE(car.parts[0].chassis_mount);
  CHECK(car.parts[2].drive_impulse_ns == 0.015);
  CHECK(car.parts[2].surface_top_speed_mps == 3.5);
  const PartSpec& roller = car.parts[9];
  CHECK(roller.type == PartType::roller);
  CHECK(roller.material == *find_material("aluminium"));
  CHECK(roller.mass == 0.001);
  CHECK(rotate(roller.chassis_mount.value().rotation, {1, 0, 0}).y == Approx(1).margin(1e-15));
}

TEST_CASE("A faulty car is refused with its file, its field and the cause") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
      {"\"mass\"", "\"mas\"", R"(c.json: parts[chassis]: unknown key "mas"; did you mean "mass"?)"},
      {"\"parts\"", "\"Parts\"", R"(did you mean "parts"?)"},
      {"\"rubber\"", "\"ruber\"",
       R"(parts[tire-fl].material: "ruber" is unknown; did you mean "rubber")"},
      {"\"type\": \"tire\"", "\"type\": \"tyre\"", R"(did you mean "tire"?)"},
      {"0.045", "null", "parts[chassis].mass: must be a number, not null"},
      {"0.045", "45", "were these grams?"},
      {"\"drive_impulse_ns\": 0.015, ", "", "parts[motor].drive_impulse_ns: is missing"},
      {"\"type\": \"motor\"", "\"type\": \"body\"", "only a part of type motor"},
      {R"("chassis_mount": {"position": [-0.034, 0, -0.048]}, )", "",
       "parts[tire-fl].chassis_mount"},
      {R"("type": "chip")", R"("type": "chip", "skills": ["bost"])", R"(did you mean "boost"?)"},
      {R"("type": "chip")", R"("type": "chip", "ram": {})", "only a part of type weapon"},
      {R"("type": "chip")", R"("type": "weapon", "ram": {}, "blade": {})", "only one of"},
      {"\"plain\"", R"("a\nb")", "c.json: name: must be 1 to 64 bytes"},
  }));
  const std::string json = edited(contents_of(example_path("plain.car.json")), from, to);
  CHECK_THAT(load_error(load_car(Scratch().write("c.json", json))), Contains(message));
}

TEST_CASE("A route point carries on what it leaves out") {
  const TrackSpec track =
      loaded(load_track(Scratch().write("t.json", R"({"closed": false, "route": [
      {"position": [0, 0, 0], "width": 2, "wall_height": 0.1, "surface": "dirt", "wall": "steel"},
      {"position": [0, 0, -5], "bank_deg": 10, "surface": {"friction": 0.3}},
      {"position": [0, 0, -9]}]})")));
  const RoutePoint& last = track.route.at(2);
  CHECK_FALSE(track.closed);
  CHECK(last.width == 2);
  CHECK(last.wall_height == 0.1);
  CHECK(last.bank == radians(10));
  CHECK(last.surface == Material{.friction = 0.3});
  CHECK(last.wall == *find_material("steel"));
}

TEST_CASE("A closed route may repeat its first point at its end") {
  const std::string json = edited(contents_of(example_path("oval.track.json")), "[8, 0, 3]}",
                                  R"([8, 0, 3]}, {"position": [8, 0, 0]})");
  Warnings warnings;
  CHECK(loaded(load_track(Scratch().write("t.json", json), {}, &warnings)).route.size() == 20);
  CHECK(warnings.size() == 1);
}

TEST_CASE("A scene loads its world, ground, cars and inputs") {
  const SceneSpec scene = loaded(scene_of(R"({"frames": 90.0, "every": 3, "track": "oval",
      "world": {"gravity": [0, -1, 0], "substeps": 2, "iterations": 5,
                "contact_normal_order_policy": 0},
      "ground": {"material": "ice"},
      "cars": [{"name": "a", "car": "heavy"},
               {"name": "b", "car": "speed", "position": [1, 2, 3], "heading_deg": 90,
                "velocity": [4, 0, 0], "motor": false, "broken": ["tire-fl"],
                "inputs": [{"frame": 7, "skill": "boost", "until": 9}]}]})"));
  CHECK(scene.frames == 90);
  CHECK(scene.every == 3);
  CHECK(scene.track.value().name == "oval");
  const WorldConfig& config = scene.world.config;
  CHECK(config.gravity == Vec3{0, -1, 0});
  CHECK(std::array{config.substeps, config.iterations, config.contact_normal_order_policy} ==
        std::array{2, 5, 0});
  CHECK(scene.world.ground == find_material("ice"));
  const CarPlacement& b = scene.world.cars.at(1);
  CHECK(length(b.pose * Vec3{0, 0, -1} - Vec3{0, 2, 3}) < 1e-15);
  CHECK(b.velocity == Vec3{4, 0, 0});
  CHECK(scene.world.cars[0].motor);
  CHECK_FALSE(b.motor);
  CHECK(b.broken == std::vector<std::string>{"tire-fl"});
  const SceneInput& input = scene.inputs.at(0);
  CHECK(std::array{input.car, input.frame, input.until.value()} == std::array{1U, 7U, 9U});
}

TEST_CASE("A joint loads locked, free, limited and driven axes") {
  const JointSpec joint = loaded(scene_with_joint(R"("collide": true, "y": "free",
      "frame_b": {"position": [1, 0, 0]}, "z": {"min": -1, "compliance": 0.5},
      "twist": {"min_deg": -90, "max": 1, "drive": {"target_deg": 45, "compliance": 2, "damping": 3}},
      "swing_y": {"drive": {"velocity": 4, "max_force": 5}})"))
                              .world.joints.at(0);
  const auto& [x, y, z, twist, swing_y, swing_z] = joint.axes;
  CHECK(joint.collide);
  CHECK(joint.frame_b.position.x == 1);
  CHECK((x.locked && swing_z.locked && !y.locked && !z.locked && !swing_y.locked));
  CHECK((z.min == -1 && !z.max && z.compliance == 0.5));
  CHECK((twist.min == radians(-90) && twist.max == 1));
  const auto spring = std::get<SpringDrive>(twist.drive);
  CHECK((spring.target == radians(45) && spring.compliance == 2 && spring.damping == 3));
  const auto motor = std::get<MotorDrive>(swing_y.drive);
  CHECK((motor.velocity == 4 && motor.max_force == 5));
}

TEST_CASE("An axis that contradicts itself is refused") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>({
      {R"("x": {"min_deg": 1})", "joints[j].x.min_deg: this axis slides"},
      {R"("twist": {"max": 1, "max_deg": 1})", "not both"},
      {R"("y": {"min": 2, "max": 1})", "joints[j].y: its min is above its max"},
      {R"("y": {"drive": {"velocity": 1, "target": 0}})", "drive.target: belongs to a spring"},
      {R"("y": {"drive": {"velocity": 1}})", "drive.max_force: is missing"},
      {R"("y": "fre")", R"(did you mean "free"?)"},
  }));
  CHECK_THAT(load_error(scene_with_joint(keys)), Contains(message));
}

TEST_CASE("A scene's car may stand inline or beside it, and race limits do not bind it") {
  const Scratch scratch;
  const std::string lorry = edited(contents_of(example_path("plain.car.json")), "0.045", "2");
  const std::string path = scratch.write("a/cars/lorry.json", lorry);
  CHECK_THAT(load_error(load_car(path)), Contains("a race allows 50 to 500"));
  for (const std::string& car :
       {lorry, std::string(R"("cars/lorry.json")"), std::string(R"("cars\\lorry.json")")}) {
    const std::string json = R"({"frames": 1, "cars": [{"name": "a", "car": )" + car + "}]}";
    CHECK(loaded(load_scene(scratch.write("a/s.json", json))).world.cars[0].car.parts[0].mass == 2);
  }
}

TEST_CASE("A file of the wrong kind is called by its kind") {
  CHECK_THAT(load_error(load_car(example_path("oval.track.json"))), Contains("a track, not a car"));
  CHECK_THAT(load_error(load_scene(example_path("plain.car.json"))),
             Contains("a car, not a scene"));
}

TEST_CASE("A name from the network finds built-ins and the content folder, and no other file") {
  const Scratch scratch;
  const std::string plain = contents_of(example_path("plain.car.json"));
  scratch.write("content/mine.car.json", plain);
  const std::string outside = scratch.write("secret.car.json", plain);
  const ContentScope scope{scratch.path("content"), false};
  CHECK(loaded(load_car("mine", scope)).name == "plain");
  CHECK(loaded(load_car("heavy", scope)).name == "heavy");
  CHECK(load_error(load_car("mne", scope)) == R"(unknown car "mne"; did you mean "mine"?)");
  for (const std::string& name : {outside, scratch.path("secret"), std::string("../secret")}) {
    CHECK_THAT(load_error(load_car(name, scope)), Contains("unknown car"));
  }
}

}  // namespace
}  // namespace pitwall::testing

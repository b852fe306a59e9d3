#include "server/content/content.hpp"
#include "tests/sim/support/joints.hpp"

namespace pitwall::test {
namespace {

/// Runs a shipped scene, and watches every joint on every frame.
class SceneRun {
 public:
  explicit SceneRun(std::string name)
      : name_(std::move(name)), scene_(load(name_)), world_(make_world(scene_.world)) {}

  void play(const std::function<void()>& after_each = {}) {
    JointErrors errors;
    run(world_, static_cast<int>(scene_.frames), [&] {
      errors.watch(world_, scene_.world);
      if (after_each) after_each();
    });
    figure("Scene " + name_ + ": locked positions, mm", errors.lock_mm, 0.1);
    figure("Scene " + name_ + ": locked angles, deg", errors.lock_deg, 0.1);
    figure("Scene " + name_ + ": past a hard limit, deg", errors.limit_deg, 0.5);
    CHECK(errors.limit_mm < 0.1);
  }

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] double at(const std::string& joint, Axis axis) const {
    const JointSpec& spec = *std::ranges::find(scene_.world.joints, joint, &JointSpec::name);
    return coordinates(world_, scene_.world, spec)[axis];
  }

 private:
  static SceneSpec load(const std::string& name) {
    const auto scene = load_scene(PITWALL_SOURCE_DIR "/examples/" + name + ".scene.json");
    if (!scene) FAIL(scene.error().message());
    return *scene;
  }

  std::string name_;
  SceneSpec scene_;
  World world_;
};

}  // namespace

TEST_CASE("The ragdoll falls down the steps and comes to rest", "[figure]") {
  SceneRun scene("ragdoll");
  const double start = total_energy(scene.world());
  scene.play([&] { REQUIRE(total_energy(scene.world()) <= start); });
  CHECK(state_of(scene.world(), "chest").pose.position.y < 0.08);
  Worst speed;
  for (const BodyState& state : scene.world().bodies()) {
    speed.add(length(state.velocity));
    CHECK(state.pose.position.y > 0.003);
  }
  figure("Scene ragdoll: fastest limb at the end, mm/s", speed * 1e3, 1);
}

TEST_CASE("The suspension takes a bump in its springs, and settles at its sag", "[figure]") {
  SceneRun scene("suspension");
  double highest_wheel = 0;
  double most_travel = 0;
  scene.play([&] {
    highest_wheel = std::max(highest_wheel, state_of(scene.world(), "wheel-fl").pose.position.y);
    most_travel = std::max(most_travel, scene.at("strut-fl", y_axis));
  });
  const double sag = 0.2 / 4 * gravity * 0.012;
  CHECK(highest_wheel > 0.023);
  CHECK(most_travel > sag + 0.002);
  CHECK(state_of(scene.world(), "frame").pose.position.z < -1);
  for (const char* strut : {"strut-fl", "strut-fr", "strut-rl", "strut-rr"}) {
    CHECK(scene.at(strut, y_axis) == Approx(sag).epsilon(0.01));
  }
}

TEST_CASE("The arm lifts its load, and holds its pose but for each spring's give", "[figure]") {
  SceneRun scene("arm");
  scene.play();
  const auto hand_end = state_of(scene.world(), "hand").pose * Vec3{0, 0, -0.05};
  CHECK(scene.at("shoulder", twist) == Approx(radians(60)).margin(radians(0.5)));
  CHECK(scene.at("elbow", twist) == Approx(radians(-45)).margin(radians(0.5)));
  CHECK(hand_end.y == Approx(0.2 + 0.1 * (sine(radians(60)) + sine(radians(15)))).margin(0.004));
  const double wrist_moment = gravity * (0.5 * 0.1 + 0.03 * 0.05);
  CHECK(radians(-15) - scene.at("wrist", twist) == Approx(wrist_moment * 0.005).epsilon(0.01));
}

TEST_CASE("The door stops dead at its hard limit, and the hatch hangs on its soft one",
          "[figure]") {
  SceneRun scene("hatch");
  scene.play();
  CHECK(degrees(scene.at("door-hinge", twist)) == Approx(90).margin(0.01));
  const double hatch = scene.at("hatch-hinge", twist);
  CHECK(radians(-45) - hatch == Approx(0.04 * gravity * 0.04 * cosine(hatch) * 10).epsilon(0.01));
}

TEST_CASE("A door with a soft limit swings past it and is thrown back", "[figure]") {
  SceneRun scene("door");
  double widest = 0;
  double narrowest = 0;
  scene.play([&] {
    widest = std::max(widest, scene.at("hinge", twist));
    narrowest = std::min(narrowest, scene.at("hinge", twist));
  });
  // At 6 rad/s it would stop after 6 sqrt(inertia * compliance) with no loss.
  CHECK(widest - radians(90) == Approx(6 * std::sqrt(0.05 * 0.01 / 3 * 2)).epsilon(0.15));
  CHECK(narrowest < radians(-10));
}

TEST_CASE("A car tips the seesaw and drives through the gate, and both swing back", "[figure]") {
  SceneRun scene("obstacles");
  double tipped = 1;
  double opened = 0;
  scene.play([&] {
    tipped = std::min(tipped, scene.at("pivot", twist));
    opened = std::max(opened, std::abs(scene.at("post-left", twist)));
  });
  CHECK(degrees(tipped) < -1);
  CHECK(degrees(opened) > 45);
  const BodyState car = scene.world().car(0);
  CHECK(car.pose.position.z < -8);
  CHECK(rotate(car.pose.rotation, {0, 1, 0}).y > 0.999);
  CHECK(degrees(scene.at("pivot", twist)) > 3);
  CHECK(std::abs(degrees(scene.at("post-right", twist))) < 1);
}

}  // namespace pitwall::test

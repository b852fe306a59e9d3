#include "pitwall/sim/lab.hpp"
#include "sim/dynamics/config_fields.hpp"
#include "tests/sim/support/joints.hpp"

namespace pitwall::test {
namespace {

/// A cube of 0.2 kg and 30 mm, jointed to the world at `arm` from its centre.
WorldSpec hung(Axis index, const AxisSpec& axis, Vec3 arm = {}) {
  WorldSpec spec;
  spec.bodies.push_back(body("it", box({0.03, 0.03, 0.03}), {-arm}));
  spec.bodies[0].mass = 0.2;
  spec.joints.push_back({"joint", "world", "it", {}, {arm}});
  spec.joints[0].axes[index] = axis;
  return spec;
}

constexpr double cube_inertia = 0.2 * 0.03 * 0.03 / 6;

double coordinate(const World& world, const WorldSpec& spec, Axis axis) {
  return coordinates(world, spec, spec.joints[0])[axis];
}

WorldSpec pendulum(double angle_deg) {
  WorldSpec spec = hung(twist, free_axis(), {0, 0.1, 0});
  spec.bodies[0].pose = Pose{{}, turn_deg({1, 0, 0}, angle_deg)} * spec.bodies[0].pose;
  return spec;
}

/// Ten links of 30 mm and 2 g on ball joints, the last 100 times as heavy.
WorldSpec chain(double angle_deg) {
  WorldSpec spec;
  const Quat tilt = turn_deg({1, 0, 0}, angle_deg);
  for (int i = 0; i < 10; ++i) {
    const std::string name = "link" + std::to_string(i);
    spec.bodies.push_back(
        body(name, box({0.006, 0.03, 0.006}), {rotate(tilt, {0, -0.03 * (i + 0.5), 0}), tilt}));
    spec.bodies.back().mass = i == 9 ? 0.2 : 0.002;
    JointSpec joint{name,
                    i == 0 ? "world" : spec.bodies[i - 1].name,
                    name,
                    {{0, i == 0 ? 0 : -0.015, 0}},
                    {{0, 0.015, 0}}};
    joint.axes[twist] = joint.axes[swing_y] = joint.axes[swing_z] = free_axis();
    spec.joints.push_back(joint);
  }
  return spec;
}

WorldSpec moved(WorldSpec spec, Vec3 by) {
  spec.bodies[0].pose.position += by;
  spec.joints[0].frame_a.position += by;
  return spec;
}

}  // namespace

TEST_CASE("A spring and a soft limit sag by load times compliance at any substeps and iterations",
          "[figure]") {
  Worst linear;
  Worst angular;
  Worst soft_limit;
  for (const int substeps : {4, 8, 16, 32}) {
    for (const int iterations : {1, 4, 16}) {
      const auto settle = [&](WorldSpec spec, Axis axis) {
        spec.config.substeps = substeps;
        spec.config.iterations = iterations;
        return coordinate(run(spec, 150), spec, axis);
      };
      const double weight = 0.2 * gravity;
      for (const double compliance : {1e-2, 1e-5}) {
        linear.add(settle(hung(y_axis, driven(SpringDrive{0, compliance, 4})), y_axis) /
                       (-weight * compliance) -
                   1);
      }
      // The weight hangs 50 mm out along -Z, so its moment is m g 0.05 cos(angle).
      const double angle =
          settle(hung(twist, driven(SpringDrive{0, 2, 0.02}), {0, 0, 0.05}), twist);
      angular.add(angle / (-weight * 0.05 * cosine(angle) * 2) - 1);

      WorldSpec sliding = hung(y_axis, limited(-0.01, 0.01, 0.002));
      sliding.bodies[0].linear_damping = 20;
      soft_limit.add((settle(sliding, y_axis) + 0.01) / (-weight * 0.002) - 1);
      WorldSpec swinging = hung(twist, limited(-0.1, 0.1, 1), {0, 0, 0.05});
      swinging.bodies[0].linear_damping = 20;
      const double swung = settle(swinging, twist);
      soft_limit.add((swung + 0.1) / (-weight * 0.05 * cosine(swung)) - 1);
    }
  }
  figure("Sag at 4 to 32 substeps, 1 to 16 iterations: error of a spring, %", linear * 100, 1);
  figure("Sag at 4 to 32 substeps, 1 to 16 iterations: error of an angular spring, %",
         angular * 100, 1);
  figure("Sag at 4 to 32 substeps, 1 to 16 iterations: error of a soft limit, %", soft_limit * 100,
         1);
}

TEST_CASE("A damper lets a weight sink at its weight over the damping") {
  const World world = run(hung(y_axis, driven(SpringDrive{0, 1e9, 10})), 30);
  CHECK(state_of(world, "it").velocity.y == Approx(-0.2 * gravity / 10).epsilon(1e-3));
}

TEST_CASE("A pendulum keeps the period of theory and gains no energy", "[figure]") {
  Worst period_error;
  Worst gain;
  Worst gain_over_the_top;
  for (const double amplitude : {5, 45, 90, 150}) {
    const WorldSpec spec = pendulum(amplitude);
    World world = make_world(spec);
    const double start = total_energy(world);
    const double swing_energy = 0.2 * gravity * 0.1 * (1 - cosine(radians(amplitude)));
    std::vector<double> crossings;
    double last = radians(amplitude);
    for (int frame = 0; frame < 1800; ++frame) {
      world.step();
      const double angle = coordinate(world, spec, twist);
      if (last > 0 && angle <= 0) crossings.push_back((frame + last / (last - angle)) * frame_time);
      last = angle;
      (amplitude > 90 ? gain_over_the_top : gain)
          .add(std::max(total_energy(world) - start, 0.0) / swing_energy);
    }
    // The small swing's period over the arithmetic-geometric mean of 1 and cos(amplitude / 2).
    double upper = 1;
    double lower = cosine(radians(amplitude / 2));
    for (int i = 0; i < 8; ++i)
      lower = std::sqrt(lower * std::exchange(upper, (upper + lower) / 2));
    const double theory = 2 * pi * std::sqrt((cube_inertia + 0.002) / (0.02 * gravity)) / upper;
    period_error.add(
        (crossings.back() - crossings[0]) / static_cast<double>(crossings.size() - 1) / theory - 1);
  }
  figure("Pendulum, 5 to 150 deg, 30 s: error in the period, %", period_error * 100, 0.5);
  figure("Pendulum, 5 to 90 deg, 30 s: greatest gain, % of the swing's energy", gain * 100, 1e-4);
  // The step keeps a quantity within (rate * step)^2 / 4 of the energy, which is 0.01 % here.
  figure("Pendulum, 150 deg, 30 s: greatest gain, % of the swing's energy", gain_over_the_top * 100,
         0.01);
}

TEST_CASE("A hard limit is reached and holds, near 180 deg and in a lopsided range", "[figure]") {
  struct Case {
    Axis axis;
    double min_deg, max_deg;
    std::vector<Axis> also_free;
  };
  const std::vector<Case> cases{{twist, -179, 179},
                                {twist, -180, 180},
                                {twist, -5, 170},
                                {twist, -20, 270},
                                {twist, -400, 700},
                                {twist, -179, 179, {swing_y, swing_z}},
                                {swing_y, -179, 179},
                                {swing_z, -30, 200},
                                {swing_y, -179, 179, {twist}},
                                {swing_z, -179, 179, {swing_y}},
                                {swing_y, -175, 175, {swing_z, twist}}};
  Worst miss;
  for (const Case& each : cases) {
    for (const double speed : {-200, -8, 8, 200}) {
      WorldSpec spec = hung(each.axis, limited_deg(each.min_deg, each.max_deg));
      for (const Axis other : each.also_free) spec.joints[0].axes[other] = free_axis();
      const Vec3 about{each.axis == twist ? 1.0 : 0, each.axis == swing_y ? 1.0 : 0,
                       each.axis == swing_z ? 1.0 : 0};
      spec.bodies[0].spin = about * speed;
      const double limit = speed > 0 ? each.max_deg : each.min_deg;
      World world = make_world(spec);
      // It must coast to the limit and stop there: never sooner, and never beyond.
      for (int frame = 1; frame <= 100; ++frame) {
        world.step();
        const double coasting = degrees(speed) * frame * frame_time;
        const double expected = std::abs(coasting) < std::abs(limit) ? coasting : limit;
        miss.add(angle_between_deg(state_of(world, "it").pose.rotation, turn_deg(about, expected)));
      }
    }
  }
  figure("Hard limits to 700 deg, struck at 8 and 200 rad/s: error, deg", miss, 0.5);
}

TEST_CASE("Limits on all three angles hold while a body tumbles against them", "[figure]") {
  Dice dice(20);
  JointErrors errors;
  for (int trial = 0; trial < 30; ++trial) {
    WorldSpec spec =
        hung(twist, limited_deg(dice.between(-170, 0), dice.between(0, 170)), dice.vector(0.04));
    for (const Axis axis : {swing_y, swing_z}) {
      spec.joints[0].axes[axis] = limited_deg(dice.between(-110, 0), dice.between(0, 110));
    }
    if (trial % 2 == 1) spec.joints[0].axes[twist + dice.below(3)] = {};
    spec.bodies[0].spin = dice.vector(60);
    World world = make_world(spec);
    const double start = total_energy(world);
    run(world, 90, [&] { errors.watch(world, spec); });
    CHECK(total_energy(world) < start);
  }
  figure("30 seeded ball joints with limits, tumbling: past a limit, deg", errors.limit_deg, 0.5);
  CHECK(errors.lock_mm < 0.1);
  CHECK(errors.lock_deg < 0.1);
}

TEST_CASE("A chain whose end is 100 times as heavy as a link hardly stretches", "[figure]") {
  for (const double angle : {0, 90}) {
    const WorldSpec spec = chain(angle);
    World world = make_world(spec);
    const double start = total_energy(world);
    Worst stretch;
    run(world, 300, [&] {
      double gaps = 0;
      for (const JointSpec& joint : spec.joints) {
        const auto values = coordinates(world, spec, joint);
        gaps += length({values[0], values[1], values[2]});
      }
      stretch.add(gaps / 0.3);
      REQUIRE(total_energy(world) < start + 0.005 * 0.2 * gravity * 0.3);
    });
    figure(std::string("Heavy-ended chain, ") + (angle == 0 ? "hanging" : "dropped from level") +
               ", 5 s: stretch, %",
           stretch * 100, 1);
  }
}

TEST_CASE(
    "A motor turns a free axis through any number of turns at 100 rad/s, within its force cap",
    "[figure]") {
  Worst speed_error;
  Worst over_cap;
  for (const Axis axis : {twist, swing_y, swing_z}) {
    const WorldSpec spec = hung(axis, driven(MotorDrive{100, 0.006}));
    const Vec3 about{axis == twist ? 1.0 : 0, axis == swing_y ? 1.0 : 0, axis == swing_z ? 1.0 : 0};
    World world = make_world(spec);
    double last = 0;
    run(world, 600, [&] {
      const double speed = dot(state_of(world, "it").spin, about);
      over_cap.add(std::max((speed - last) * cube_inertia / frame_time / 0.006 - 1, 0.0));
      last = speed;
    });
    speed_error.add(last / 100 - 1);
    // At 200 rad/s2 it takes 0.5 s to reach its speed, which costs it 25 rad.
    CHECK(angle_between_deg(state_of(world, "it").pose.rotation, rotation_by(about * 975)) < 0.5);
  }
  figure("Motor at 100 rad/s after 155 turns, each angle: error in speed, %", speed_error * 100,
         0.01);
  figure("Motor at 100 rad/s: torque over its cap, %", over_cap * 100, 0.01);
}

TEST_CASE("A motor that is too weak for its load gives way, and one against a limit stops") {
  CHECK(state_of(run(hung(y_axis, driven(MotorDrive{1, 1})), 30), "it").velocity.y ==
        Approx((1 / 0.2 - gravity) / 2));
  AxisSpec lift = limited(0, 0.1);
  lift.drive = MotorDrive{1, 50};
  CHECK(state_of(run(hung(y_axis, lift), 30), "it").pose.position.y == Approx(0.1).margin(1e-5));
}

TEST_CASE("Shuffling the declared order of bodies and joints changes no bit") {
  WorldSpec spec = chain(100);
  spec.bodies.push_back(fixed("floor", box({1, 0.1, 1}, {{0, -0.25, 0}})));
  const std::vector<std::uint8_t> expected = saved(run(spec, 30));
  Dice dice(21);
  for (int trial = 0; trial < 3; ++trial) {
    for (int i = 0; i < 10; ++i) {
      std::swap(spec.bodies[i], spec.bodies[dice.below(11)]);
      std::swap(spec.joints[i], spec.joints[dice.below(10)]);
    }
    CHECK((saved(run(spec, 30)) == expected));
  }
}

TEST_CASE("A spring, a pendulum and a door 400 m from the origin match those at it", "[figure]") {
  WorldSpec door = hung(swing_y, limited(-0.2, 1.5, 2), {-0.05, 0, 0});
  door.bodies[0].velocity = {0, 0, -0.3};
  const Vec3 away{240, 5, -320};
  Worst difference;
  for (const WorldSpec& spec :
       {hung(y_axis, driven(SpringDrive{0, 0.01, 0.2})), pendulum(90), door}) {
    World near = make_world(spec);
    World far = make_world(moved(spec, away));
    run(near, 600, [&] {
      far.step();
      difference.add(
          length(state_of(far, "it").pose.position - away - state_of(near, "it").pose.position));
    });
  }
  figure("Spring, pendulum and door 400 m out, 10 s: difference, mm", difference * 1e3, 0.01);
}

TEST_CASE("A car tows a body that is jointed to its chassis") {
  WorldSpec spec = car_on_ground();
  spec.ground->rolling_resistance = 0;
  spec.bodies.push_back(body("load", sphere(0.005), {{0, 0.02, 0.03}}));
  spec.bodies[0].mass = 0.08;
  spec.joints.push_back({"hitch", "a/chassis", "load", {{0, 0.004, 0.03}}});
  const World world = run(spec, 30);
  CHECK(state_of(world, "load").velocity.z == Approx(-0.9 / 0.3 * 0.5).epsilon(0.005));
  CHECK(std::abs(coordinate(world, spec, z_axis)) < 1e-5);
}

TEST_CASE("A heavy body welded on a light one comes to rest on the ground") {
  WorldSpec spec;
  spec.ground = material("asphalt");
  spec.bodies = {body("foot", box({0.02, 0.01, 0.02}), {{0, 0.006, 0}}),
                 body("load", box({0.02, 0.02, 0.02}), {{0, 0.03, 0}})};
  spec.bodies[0].mass = 0.005;
  spec.bodies[1].mass = GENERATE(0.015, 0.05, 0.15, 0.5);
  spec.joints.push_back({"weld", "foot", "load", {{0, 0.024, 0}}});
  const BodyState load = state_of(run(spec, 180), "load");
  CHECK(length(load.velocity) < 5e-4);
  const double sunk = 0.029 - load.pose.position.y;
  CHECK(sunk > -1e-4);  // It began 1 mm above the ground.
  CHECK(sunk < 1e-3);  // The backstop's depth. A contact is soft under 100 times its body's weight.
}

TEST_CASE("Jointed bodies touch only if the joint says so") {
  WorldSpec spec = hung(y_axis, free_axis());
  spec.bodies.push_back(fixed("shelf", box({0.1, 0.01, 0.1}, {{0, -0.03, 0}})));
  spec.joints[0].a = "shelf";
  CHECK(state_of(run(spec, 30), "it").pose.position.y < -1);
  spec.joints[0].collide = true;
  CHECK(state_of(run(spec, 30), "it").pose.position.y == Approx(-0.01).margin(1e-4));
}

TEST_CASE("A body that starts out of joint is brought in calmly") {
  WorldSpec spec = hung(twist, limited_deg(-10, 10));
  spec.config.gravity = {};
  spec.bodies[0].pose = {{0.1, 0.05, 0}, turn_deg({1, 0.5, 0.2}, 120)};
  World world = make_world(spec);
  run(world, 60, [&] { REQUIRE(kinetic_energy(world) < 1e-9); });
  JointErrors errors;
  errors.watch(world, spec);
  CHECK(errors.lock_mm + errors.lock_deg + errors.limit_deg < 0.01);
}

TEST_CASE("Joints that contradict each other stay finite and calm") {
  Dice dice(22);
  for (int trial = 0; trial < 20; ++trial) {
    WorldSpec spec = chain(30);
    spec.bodies.resize(3);
    spec.joints.resize(3);
    for (int i = 0; i < 3; ++i) {
      JointSpec joint{"extra" + std::to_string(i),
                      "world",
                      spec.bodies[dice.below(3)].name,
                      {dice.vector(trial % 2 == 0 ? 0.05 : 1), dice.rotation()}};
      for (AxisSpec& axis : joint.axes) {
        const std::array choices{AxisSpec{}, free_axis(), limited(0.01, 0.02),
                                 driven(SpringDrive{0.03})};
        axis = choices.at(dice.below(4));
      }
      spec.joints.push_back(joint);
    }
    World world = make_world(spec);
    Worst speed;
    run(world, 60, [&] {
      for (const BodyState& state : world.bodies()) speed.add(length(state.velocity));
    });
    CAPTURE(trial);
    CHECK(speed < 5);
  }
}

TEST_CASE("A joint that makes no sense is refused by name") {
  const auto refusal_after = [](const std::function<void(JointSpec&)>& spoil) {
    WorldSpec spec = hung(twist, free_axis());
    spoil(spec.joints[0]);
    return refusal(spec);
  };
  CHECK(refusal_after([](JointSpec& it) { it.b = "nobody"; }) ==
        "joints[joint].b: there is no body named \"nobody\"");
  CHECK(refusal_after([](JointSpec& it) { it.a = "it"; }) ==
        "joints[joint].b: joins \"it\" to itself");
  CHECK(refusal_after([](JointSpec& it) { it.axes[twist] = limited_deg(30, 10); }) ==
        "joints[joint].twist.min: 30 deg is above max, 10 deg");
  CHECK_THAT(refusal_after([](JointSpec& it) { it.axes[x_axis] = limited(0, 1, -1); }),
             Catch::StartsWith("joints[joint].x.compliance: must be from 0"));
  CHECK_THAT(refusal_after([](JointSpec& it) { it.axes[z_axis] = driven(SpringDrive{0, -1}); }),
             Catch::StartsWith("joints[joint].z.drive.compliance: must be from 0"));
  CHECK_THAT(refusal_after(
                 [](JointSpec& it) { it.axes[swing_y] = it.axes[swing_z] = limited_deg(0, 190); }),
             Catch::StartsWith("joints[joint].swing_y.max: must be within 180 deg"));
}

TEST_CASE("A spring that would throw its bodies beyond any sound speed is refused") {
  const auto [index, axis, start, fault] = GENERATE(table<Axis, AxisSpec, double, std::string>({
      {y_axis, driven(SpringDrive{0, 0.5}), 1000, "y.drive"},
      {y_axis, driven(SpringDrive{1000, 0.5}), 0, "y.drive"},
      {y_axis, AxisSpec{false, 0, 500, 0, SpringDrive{1250, 0.5}}, 0, "y.drive"},
      {y_axis, limited(0, 0, 0.5), 1000, "y"},
      {twist, driven(SpringDrive{1000, 0.5}), 0, "twist.drive"},
  }));
  WorldSpec spec = hung(index, axis);
  spec.bodies[0].pose.position.y = start;
  CHECK(refusal(spec) == "joints[joint]." + fault +
                             ": starts with 1e+06 J, and the limit is 1000; start it nearer to "
                             "rest, or raise its compliance");
}

TEST_CASE("A world with the strongest spring that is accepted takes its own snapshot") {
  const Axis index = GENERATE(y_axis, twist);
  const AxisSpec axis =
      GENERATE(driven(SpringDrive{10, 1e-9}), driven(SpringDrive{40, 1}),
               driven(SpringDrive{1000, 0}), AxisSpec{false, 0, 0.01, 0, SpringDrive{1000, 0.1}});
  Result<Lab> lab = Lab::create({.world = hung(index, axis)});
  REQUIRE(lab);
  while (lab->frame() < 10) lab->step();
  CHECK_FALSE(lab->restore(lab->snapshot()));
}

TEST_CASE("A snapshot that differs in any field of a joint is refused, and the field is named") {
  WorldSpec spec = chain(0);
  spec.joints[3].axes[x_axis] = {false, -1, 1, 0.5, SpringDrive{0, 1, 2}};
  spec.joints[3].axes[twist] = driven(MotorDrive{1, 2});
  const World ours = make_world(spec);
  const auto spring = [](JointSpec& it) -> SpringDrive& {
    return std::get<SpringDrive>(it.axes[x_axis].drive);
  };
  const auto motor = [](JointSpec& it) -> MotorDrive& {
    return std::get<MotorDrive>(it.axes[twist].drive);
  };
  const std::vector<std::pair<std::string, std::function<void(JointSpec&)>>> changes{
      {"name", [](JointSpec& it) { it.name += "x"; }},
      {"a", [](JointSpec& it) { it.a = "world"; }},
      {"b", [](JointSpec& it) { it.b = "link7"; }},
      {"frame_a.position.z", [](JointSpec& it) { it.frame_a.position.z = 1e-9; }},
      {"frame_b.rotation.x", [](JointSpec& it) { it.frame_b.rotation.x = 0.1; }},
      {"collide", [](JointSpec& it) { it.collide = true; }},
      {"y.locked", [](JointSpec& it) { it.axes[y_axis].locked = false; }},
      {"x.min", [](JointSpec& it) { it.axes[x_axis].min.reset(); }},
      {"x.max", [](JointSpec& it) { it.axes[x_axis].max = 2; }},
      {"x.compliance", [](JointSpec& it) { it.axes[x_axis].compliance = 0; }},
      {"swing_z.drive", [](JointSpec& it) { it.axes[swing_z].drive = MotorDrive{}; }},
      {"x.drive.target", [&](JointSpec& it) { spring(it).target = 1; }},
      {"x.drive.compliance", [&](JointSpec& it) { spring(it).compliance = 3; }},
      {"x.drive.damping", [&](JointSpec& it) { spring(it).damping = 3; }},
      {"twist.drive.velocity", [&](JointSpec& it) { motor(it).velocity = 3; }},
      {"twist.drive.max_force", [&](JointSpec& it) { motor(it).max_force = 3; }}};
  const auto field_refused = [&](const WorldSpec& other) {
    const Snapshot theirs = empty_snapshot(1, {.world = config_fields(make_world(other))});
    return check_snapshot_config(theirs, 1, {.world = config_fields(ours)})
        .value_or(Error{"none"})
        .field;
  };
  CHECK(field_refused(spec) == "none");
  for (const auto& [field, change] : changes) {
    WorldSpec other = spec;
    change(other.joints[3]);
    CHECK(field_refused(other) == "joints[link3]." + field);
  }
  spec.joints.pop_back();
  CHECK(field_refused(spec) == "joints.count");
}

}  // namespace pitwall::test

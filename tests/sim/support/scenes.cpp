#include "tests/sim/support/scenes.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace pitwall::test {

Material material(std::string_view name) { return find_material(name).value(); }
Quat turn_deg(Vec3 axis, double angle_deg) {
  return rotation_by(normalized(axis) * radians(angle_deg));
}
Quat heading_deg(double angle_deg) { return turn_deg({0, 1, 0}, angle_deg); }

Shape box(Vec3 size, Pose pose) { return {pose, Box{size}}; }
Shape sphere(double radius, Pose pose) { return {pose, Sphere{radius}}; }
Shape cylinder(double radius, double width, Pose pose) { return {pose, Cylinder{radius, width}}; }
Shape capsule(double radius, double length, Pose pose) { return {pose, Capsule{radius, length}}; }

Shape prism(int sides, double radius, double width) {
  Hull hull;
  hull.faces.resize(2);
  const auto count = static_cast<std::uint32_t>(sides);
  for (std::uint32_t i = 0; i < count; ++i) {
    const double angle = pi + (i + 0.5) * 2 * pi / sides;
    for (const double x : {-width / 2, width / 2}) {
      hull.vertices.push_back({x, radius * cosine(angle), radius * sine(angle)});
    }
    const std::uint32_t next = (i + 1) % count;
    hull.faces[0].insert(hull.faces[0].begin(), 2 * i);
    hull.faces[1].push_back(2 * i + 1);
    hull.faces.push_back({2 * i, 2 * next, 2 * next + 1, 2 * i + 1});
  }
  return {{}, hull};
}

BodySpec body(std::string name, Shape shape, Pose pose, Material made_of) {
  return {std::move(name), pose, {std::move(shape)}, made_of};
}

BodySpec fixed(std::string name, Shape shape, Material made_of) {
  return {std::move(name), {}, {std::move(shape)}, made_of, true};
}

void Triangles::add(Vec3 a, Vec3 b, Vec3 c) { vertices_.insert(vertices_.end(), {a, b, c}); }

void Triangles::add(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  add(a, b, c);
  add(a, c, d);
}

void Triangles::add_floor(Vec3 from, Vec3 to, double cell) {
  const auto columns = static_cast<int>(std::ceil((to.x - from.x) / cell - 1e-9));
  const auto rows = static_cast<int>(std::ceil((to.z - from.z) / cell - 1e-9));
  const auto at = [&](int i, int k) {
    return Vec3{std::min(from.x + i * cell, to.x), from.y, std::min(from.z + k * cell, to.z)};
  };
  for (int i = 0; i < columns; ++i) {
    for (int k = 0; k < rows; ++k) add(at(i, k), at(i, k + 1), at(i + 1, k + 1), at(i + 1, k));
  }
}

Shape Triangles::shape() const {
  std::vector<Mesh::Triangle> triangles;
  for (std::uint32_t i = 0; i < vertices_.size(); i += 3) triangles.push_back({i, i + 1, i + 2});
  const auto mesh = Mesh::build(vertices_, triangles);
  if (!mesh) throw std::runtime_error(mesh.error().message());
  return {{}, *mesh};
}

CarSpec plain_car() {
  CarSpec car{"plain"};
  const auto add = [&](std::string name, PartType type, std::string_view made_of, double mass,
                       const Pose& mount, const Shape& shape) {
    car.parts.push_back({std::move(name), type, material(made_of), {shape}, mass, mount});
  };
  add("chassis", PartType::chassis, "abs", 0.045, {}, box({0.05, 0.008, 0.12}, {{0, -0.005, 0}}));
  add("shell", PartType::body, "abs", 0.03, {{0, 0.012, 0}}, box({0.048, 0.026, 0.09}));
  add("motor", PartType::motor, "steel", 0.018, {{0, 0.004, 0.03}}, box({0.025, 0.01, 0.02}));
  car.parts.back().drive_impulse_ns = 0.015;
  car.parts.back().surface_top_speed_mps = 3.5;
  add("battery", PartType::battery, "steel", 0.06, {{0, 0.004, -0.009}}, box({0.03, 0.01, 0.05}));
  add("chip", PartType::chip, "abs", 0.001, {{0, 0.012, 0}}, box({0.01, 0.002, 0.01}));
  const Quat upright{0, 0, 0.70710678, 0.70710678};
  for (const auto& [side, x] : {std::pair<std::string, double>{"l", -1}, {"r", 1}}) {
    const auto add_tire = [&](const std::string& name, Vec3 at) {
      add("tire-" + name, PartType::tire, "rubber", 0.01, {at}, cylinder(0.016, 0.012));
    };
    const auto add_roller = [&](const std::string& name, Vec3 at) {
      add("roller-" + name, PartType::roller, "aluminium", 0.001, {at, upright},
          cylinder(0.008, 0.004));
    };
    add_tire("f" + side, {0.034 * x, 0, -0.048});
    add_tire("r" + side, {0.034 * x, 0, 0.048});
    add_roller("f" + side, {0.04 * x, 0.004, -0.073});
    add_roller("r" + side + "-low", {0.04 * x, -0.004, 0.073});
    add_roller("r" + side + "-high", {0.04 * x, 0.018, 0.073});
  }
  return car;
}

std::size_t part_index(const CarSpec& car, std::string_view name) {
  return std::ranges::find(car.parts, name, &PartSpec::name) - car.parts.begin();
}

CarSpec with_tires(const std::function<void(PartSpec&)>& change, CarSpec car) {
  for (PartSpec& each : car.parts) {
    if (each.type == PartType::tire) change(each);
  }
  return car;
}

PartSpec& part(CarSpec& car, std::string_view name) { return car.parts.at(part_index(car, name)); }

WorldSpec car_on_ground(CarSpec car, double heading) {
  WorldSpec spec;
  spec.ground = material("asphalt");
  spec.cars.push_back({"a", std::move(car), {{0, 0.016, 0}, heading_deg(heading)}});
  return spec;
}

WorldSpec without_gravity() {
  WorldSpec spec;
  spec.config.gravity = {};
  return spec;
}

World make_world(const WorldSpec& spec, Simd simd) {
  auto world = World::create(spec, simd);
  if (!world) throw std::runtime_error(world.error().message());
  return *std::move(world);
}

std::string refusal(const WorldSpec& spec) {
  const auto world = World::create(spec);
  return world ? "accepted" : world.error().message();
}

void run(World& world, int frames, const std::function<void()>& after_each) {
  for (int frame = 0; frame < frames; ++frame) {
    world.step();
    if (after_each) after_each();
  }
}

World run(const WorldSpec& spec, int frames) {
  World world = make_world(spec);
  run(world, frames);
  return world;
}

BodyState state_of(const World& world, std::string_view name) {
  for (const BodyState& state : world.bodies()) {
    if (state.name == name) return state;
  }
  throw std::runtime_error("no body named " + std::string(name));
}

std::vector<std::uint8_t> saved(const World& world) {
  std::vector<std::uint8_t> bytes;
  world.save_state(bytes);
  return bytes;
}

double kinetic_energy(const World& world) {
  double sum = 0;
  for (const BodyState& state : world.bodies()) sum += state.kinetic_energy;
  return sum;
}

double total_energy(const World& world) {
  double sum = 0;
  for (const BodyState& state : world.bodies()) {
    sum += state.kinetic_energy - state.mass * dot(world.config().gravity, state.centre_of_mass);
  }
  return sum;
}

Vec3 momentum(const World& world) {
  Vec3 sum;
  for (const BodyState& state : world.bodies()) sum += state.velocity * state.mass;
  return sum;
}

double yaw_deg(const BodyState& state, double heading) {
  const Vec3 nose = rotate(heading_deg(-heading) * state.pose.rotation, {0, 0, -1});
  return degrees(arctangent(-nose.x, -nose.z));
}

double angle_between_deg(Quat a, Quat b) {
  const Quat q = inverse(a) * b;
  return degrees(2 * arctangent(length({q.x, q.y, q.z}), std::abs(q.w)));
}

double Dice::between(double least, double most) {
  state_ = state_ * 6364136223846793005U + 1442695040888963407U;
  const std::uint64_t mixed = (state_ ^ (state_ >> 29)) * 0xbf58476d1ce4e5b9U;
  return least + (most - least) * static_cast<double>(mixed >> 11) * 0x1p-53;
}

Vec3 Dice::vector(double most) {
  return {between(-most, most), between(-most, most), between(-most, most)};
}

Quat Dice::rotation() { return rotation_by(vector(pi)); }

Shape Dice::shape(int kind, double size) {
  const Vec3 extent = Vec3{0.7, 0.7, 0.7} * size + vector(0.3 * size);
  switch (kind) {
    case 0:
      return box(extent);
    case 1:
      return sphere(extent.x / 2);
    case 2:
      return capsule(extent.x / 4, extent.y / 2);
    case 3:
      return cylinder(extent.x / 2, extent.y);
    default:
      return prism(3 + below(6), extent.x / 2, extent.y);
  }
}

}  // namespace pitwall::test

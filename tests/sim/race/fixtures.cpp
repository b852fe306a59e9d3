#include "tests/sim/race/fixtures.hpp"

namespace pitwall::testing {

CarSpec sound_car(double top_speed) {
  CarSpec car{"sound"};
  const auto add = [&](const std::string& name, PartType type, const char* material, double mass,
                       const Pose& mount, const Shape& shape) {
    car.parts.push_back({name, type, *find_material(material), {shape}, mass, mount});
  };
  add("chassis", PartType::chassis, "abs", 0.136, {}, {{}, Box{{0.05, 0.016, 0.13}}});
  add("motor", PartType::motor, "steel", 0.02, {}, {{}, Box{{0.02, 0.01, 0.02}}});
  car.parts.back().drive_impulse_ns = 0.015;
  car.parts.back().surface_top_speed_mps = top_speed;
  const Quat upright = rotation_by({0, 0, pi / 2});
  for (const double x : {-1, 1}) {
    for (const double z : {-1, 1}) {
      const std::string corner = std::string(z < 0 ? "f" : "r") + (x < 0 ? "l" : "r");
      add("tire-" + corner, PartType::tire, "rubber", 0.01, {{0.034 * x, 0, 0.048 * z}},
          {{}, Cylinder{0.016, 0.012}});
      add("roller-" + corner, PartType::roller, "aluminium", 0.001,
          {{0.042 * x, 0.003, 0.075 * z}, upright}, {{}, Cylinder{0.008, 0.004}});
    }
  }
  car.parts.push_back({"battery", PartType::battery});
  car.parts.push_back({"chip", PartType::chip});
  return car;
}

TrackSpec track_through(const std::vector<Vec3>& positions, bool closed) {
  TrackSpec track{"test", closed};
  for (const Vec3 position : positions) {
    track.route.push_back(
        {position, 0.8, 0, 0.08, *find_material("asphalt"), *find_material("pe")});
  }
  return track;
}

TrackSpec straight_track(double length) { return track_through({{}, {0, 0, -length}}, false); }

TrackSpec ring_track(double radius, int points) {
  std::vector<Vec3> positions;
  for (int i = 0; i < points; ++i) {
    const double angle = 2 * pi * i / points;
    positions.push_back({radius * cosine(angle), 0, -radius * sine(angle)});
  }
  return track_through(positions, true);
}

std::vector<RaceEvent> run_until(Race& race, std::uint32_t frame) {
  std::vector<RaceEvent> events;
  while (race.frame() < frame && !race.over()) {
    race.step({});
    events.insert(events.end(), race.events().begin(), race.events().end());
  }
  return events;
}

}  // namespace pitwall::testing

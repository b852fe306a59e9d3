#include "tests/worst_case/search/shapes.hpp"

namespace pitwall::worst_case {

std::string scene_json(const Design& design, std::string_view name) {
  constexpr int frames = 60;
  Random random(static_cast<std::uint64_t>(design.scatter));
  const double lane_width = design.car.width + 0.01;
  const int lanes = std::max(static_cast<int>(design.track.width / lane_width), 1);
  JsonArray cars;
  for (int car = 0; car < 8; ++car) {
    JsonArray inputs;
    const auto use = [&](std::string_view skill, std::size_t latest) {
      inputs.add(
          JsonObject().add("frame", random.below(latest)).add("skill", skill).add("until", frames));
    };
    use("weapon", 10);
    use("boost", 10);
    use(car % 2 == 0 ? "swerve_left" : "swerve_right", 40);
    if (design.jumps != 0) {
      use("jump", 30);
      use("slam", 40);
    }
    const int row = car / lanes;
    const Vec3 place{(car % lanes - (lanes - 1) / 2.0) * lane_width, design.car.tire_radius + 0.001,
                     design.track.stretch + 0.3 + row * (design.car.length + 0.06)};
    cars.add(pose_json(place)
                 .add("name", "car" + std::to_string(car))
                 .add("car", std::string(name) + ".car.json")
                 .add("heading_deg", tidy(random.between(-2, 2)))
                 .add("velocity", tidy({0, 0, -design.entry_speed * top_speed(design.car)}))
                 .add("inputs", inputs));
  }
  return JsonObject()
      .add("frames", frames)
      .add("track", std::string(name) + ".track.json")
      .add("cars", cars)
      .text();
}

}  // namespace pitwall::worst_case

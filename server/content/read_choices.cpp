// Builds a car of the hobby's size from a few choices. Its origin is midway between the axles.
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "server/content/part_catalogue.hpp"
#include "server/content/readers.hpp"

namespace pitwall {
namespace {

constexpr double half_wheelbase = 0.04;
constexpr double half_track = 0.031;
/// Over the rollers, 1 mm inside the hobby's regulations.
constexpr double half_width = 0.052;
constexpr double stay_reach = 0.068;
constexpr double plate_height = -0.004;
constexpr double roller_width = 0.003;

struct CarEnd {
  std::string name;
  double z;  ///< -1 for the front, and 1 for the rear.
};

struct CarSide {
  const char* name;
  double x;
};
constexpr std::array<CarSide, 2> car_sides{{{"left", -1}, {"right", 1}}};

/// Whether a choice of `none`, `front`, `rear` or `both` takes in this end.
bool takes_in(const std::optional<Field>& choice, const CarEnd& end) {
  constexpr std::array<std::string_view, 4> names{"none", "front", "rear", "both"};
  const std::string_view chosen = choice ? names[choice->one_of(names)] : "none";
  return chosen == "both" || chosen == end.name;
}

PartJoint sprung_slide(std::size_t axis, double min, double max, const SpringDrive& spring) {
  PartJoint joint;
  joint.axes[axis] = {.locked = false, .min = min, .max = max, .drive = spring};
  return joint;
}

class CarAssembly {
 public:
  explicit CarAssembly(const Field& choices) : choices_(choices) {
    choices.allow_keys({"motor", "gear_ratio", "cells", "shell", "tires", "tire_diameter",
                        "one_way", "front_rollers", "rear_rollers", "front_brake", "rear_brake",
                        "mass_dampers", "slide_dampers", "suspension"});
    if (const auto diameter = choices.find("tire_diameter")) {
      radius_ = diameter->between(0.022, 0.035, "m") / 2;
    }
  }

  std::vector<PartSpec> parts() && {
    add_core();
    for (const CarEnd& end : {CarEnd{"front", -1}, CarEnd{"rear", 1}}) {
      add_axle(end);
      add_stay(end);
      if (const auto brake = choices_.find(end.name + "_brake")) add_brake(*brake, end);
    }
    if (const auto dampers = choices_.find("mass_dampers")) add_dampers(*dampers);
    return std::move(parts_);
  }

 private:
  /// The reference holds until the next part is added.
  PartSpec& add(std::string name, PartType type, double mass, Vec3 position, Geometry geometry) {
    return parts_.emplace_back(PartSpec{.name = std::move(name),
                                        .type = type,
                                        .material = *find_material("abs"),
                                        .shapes = {{{}, std::move(geometry)}},
                                        .mass = mass,
                                        .chassis_mount = Pose{position, {}}});
  }

  /// The motor and the cells lie inside the shell, and the stays inside the chassis, where they
  /// cost no search. With two brakes that leaves four shapes, so few that the car never turns
  /// coarse.
  void add_core() {
    add("chassis", PartType::chassis, 0.026, {0, plate_height, 0}, Box{{0.05, 0.002, 0.148}});
    Aero aero = catalogue::stock_shell;
    choices_.read_into("shell", aero, catalogue::read_shell);
    add("shell", PartType::body, 0.012, {0, 0.007, 0}, Box{{0.052, 0.03, 0.11}}).aero = aero;

    ElectricMotor motor;
    choices_.read_into("motor", motor, catalogue::read_motor);
    if (const auto ratio = choices_.find("gear_ratio")) {
      motor.gear_ratio = ratio->between(2, 12, "turns of the motor for one of the axles");
    }
    add("motor", PartType::motor, 0.017, {0, 0.001, 0.026}, Box{{0.025, 0.015, 0.02}}).electric =
        motor;

    catalogue::Battery battery = catalogue::stock_battery;
    choices_.read_into("cells", battery, catalogue::read_battery);
    add("cells", PartType::battery, battery.mass, {0, 0.0005, -0.011}, Box{{0.029, 0.014, 0.05}})
        .cells = battery.cells;
  }

  void add_axle(const CarEnd& end) {
    const double z = end.z * half_wheelbase;
    std::optional<std::string> carrier;
    if (takes_in(choices_.find("suspension"), end)) {
      carrier = end.name + "-axle";
      // The spring is wound up to bear about the car's weight, so that it rests as drawn.
      add(*carrier, PartType::body, 0.004, {0, 0, z}, Box{{0.044, 0.006, 0.008}}).joint =
          sprung_slide(1, 0, 0.003, {-0.001, 0.0016, 6});
    }
    Material rubber = catalogue::stock_tire;
    choices_.read_into("tires", rubber, catalogue::read_tire);
    const bool one_way = takes_in(choices_.find("one_way"), end);
    for (const auto& [side, x] : car_sides) {
      PartSpec& tire =
          add(fmt::format("{}-{}-tire", end.name, side), PartType::tire, 0.003 * radius_ / 0.013,
              {x * half_track, 0, z}, Cylinder{radius_, 0.009});
      tire.material = rubber;
      tire.on = carrier;
      if (one_way) tire.drive = TireDrive::one_way;
    }
  }

  void add_stay(const CarEnd& end) {
    const double z = end.z * stay_reach;
    const std::string name = end.name + "-stay";
    PartSpec& stay =
        add(name, PartType::body, 0.004, {0, plate_height, z}, Box{{0.05, 0.002, 0.012}});
    stay.look = {{{}, Box{{0.09, 0.0025, 0.013}}}};
    stay.material = *find_material("carbon");
    const bool slides = takes_in(choices_.find("slide_dampers"), end);
    if (slides) stay.joint = sprung_slide(0, -0.003, 0.003, {0, 0.0005, 5});

    catalogue::Roller roller = catalogue::stock_roller;
    double thrust = end.z < 0 ? radians(5) : 0;
    std::vector<double> heights{0.014};
    if (const auto chosen = choices_.find(end.name + "_rollers")) {
      chosen->allow_keys({"kind", "thrust_deg", "heights"});
      chosen->read_into("kind", roller, catalogue::read_roller);
      chosen->read_into("thrust_deg", thrust, catalogue::read_thrust);
      chosen->read_into("heights", heights, read_roller_heights);
    }
    for (std::size_t i = 0; i < heights.size(); ++i) {
      for (const auto& [side, x] : car_sides) {
        PartSpec& part =
            add(fmt::format("{}-{}-roller-{}", end.name, side, i + 1), PartType::roller,
                roller.mass, {x * (half_width - roller.radius), heights[i] - radius_, z},
                Cylinder{roller.radius, roller_width});
        part.material = roller.material;
        part.chassis_mount->rotation = roller_rotation(thrust);
        if (slides) part.on = name;
      }
    }
  }

  static std::vector<double> read_roller_heights(const Field& list) {
    if (list.size() > 3) list.refuse("may have 3 heights at most, each for a pair of rollers");
    std::vector<double> heights;
    for (const Field& item : list.items()) {
      const double height = item.between(0.004, 0.06, "m above the road");
      for (const double other : heights) {
        if (std::abs(height - other) < roller_width - 1e-9) {
          item.refuse(fmt::format("must be {} m or more from the others", roller_width));
        }
      }
      heights.push_back(height);
    }
    return heights;
  }

  /// It hangs under the stay, and meets the road where that curves upwards.
  void add_brake(const Field& brake, const CarEnd& end) {
    brake.allow_keys({"sponge", "clearance"});
    Material sponge = catalogue::stock_sponge;
    brake.read_into("sponge", sponge, catalogue::read_sponge);
    const double clearance = brake["clearance"].between(0.0005, 0.006, "m");
    constexpr double thickness = 0.002;
    add(end.name + "-brake", PartType::body, 0.001,
        {0, clearance + thickness / 2 - radius_, end.z * 0.075}, Box{{0.05, thickness, 0.012}})
        .material = sponge;
  }

  void add_dampers(const Field& dampers) {
    dampers.allow_keys({"front", "side", "rear"});
    for (const auto& [place, at] : {std::pair("front", Vec3{0.016, 0, -0.064}),
                                    {"side", Vec3{0.036, 0, 0}},
                                    {"rear", Vec3{0.016, 0, 0.064}}}) {
      const auto chosen = dampers.find(place);
      if (!chosen) continue;
      const double mass = chosen->between(0.001, 0.02, "kg for each of the pair");
      constexpr double radius = 0.0065;
      constexpr double brass = 8500;
      const double height = mass / (brass * pi * radius * radius);
      for (const auto& [side, x] : car_sides) {
        PartSpec& damper =
            add(fmt::format("{}-{}-damper", place, side), PartType::body, mass,
                {x * at.x, 0.01 + height / 2 - radius_, at.z}, Cylinder{radius, height});
        damper.material = *find_material("steel");
        damper.shapes[0].pose.rotation = roller_rotation(0);
        // Its stops give as a stay does, which is what tosses it up as the car takes off.
        damper.joint = PartJoint{.touches = false};
        damper.joint->axes[1] = {.locked = false, .min = 0, .max = 0.008, .compliance = 0.0012};
      }
    }
  }

  Field choices_;
  double radius_ = 0.013;
  std::vector<PartSpec> parts_;
};

}  // namespace

std::vector<PartSpec> read_choices(const Field& field) { return CarAssembly(field).parts(); }

}  // namespace pitwall

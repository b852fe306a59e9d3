#include "sim/released/physics_1_refusals.hpp"

#include <algorithm>

#include "sim/math/checks.hpp"
#include "sim/race/rule_fields.hpp"
#include "sim/released/physics_1.hpp"

namespace pitwall::physics_1 {
namespace {

MaybeError refuse_if(bool is_used, const std::string& field) {
  if (!is_used) return std::nullopt;
  return Error{field, "physics 1 lacks this; leave it out, or use a later physics version"};
}

MaybeError check_no_paths(const std::vector<BodySpec>& bodies) {
  for (const BodySpec& body : bodies) {
    if (auto error = refuse_if(body.path.has_value(), "path")) {
      return error->within(item_path("bodies", body.name));
    }
  }
  return std::nullopt;
}

MaybeError check_plain_track(const TrackSpec& track) {
  for (std::size_t index = 0; index < track.route.size(); ++index) {
    const RoutePoint& point = track.route[index];
    if (auto error =
            first_error({refuse_if(point.up.has_value(), "up"), refuse_if(point.gap, "gap"),
                         refuse_if(point.forward.has_value(), "forward")})) {
      return error->within(item_path("route", std::to_string(index)));
    }
  }
  return first_error({check_no_paths(track.bodies), refuse_if(!track.zones.empty(), "zones"),
                      refuse_if(track.gravity.has_value(), "gravity"),
                      refuse_if(!track.branches.empty(), "branches"),
                      refuse_if(!track.lane_routes.empty(), "lane_routes"),
                      refuse_if(!track.checkpoints.empty(), "checkpoints"),
                      refuse_if(!track.grid.empty(), "grid"),
                      refuse_if(!track.respawns.empty(), "respawns")});
}

MaybeError check_plain_car(const CarSpec& car) {
  for (const PartSpec& part : car.parts) {
    if (auto error = first_error(
            {refuse_if(part.electric.has_value(), "electric"),
             refuse_if(part.cells.has_value(), "cells"), refuse_if(part.drive.has_value(), "drive"),
             refuse_if(part.aero.has_value(), "aero"), refuse_if(part.joint.has_value(), "joint"),
             refuse_if(part.on.has_value(), "on")})) {
      return error->within(item_path("parts", part.name));
    }
  }
  return std::nullopt;
}

/// `config_of` lists the rules that count.
MaybeError check_own_rules(const Rules& given, std::vector<ConfigField> (*config_of)(Rules)) {
  const auto are = [&](const Rules& other) {
    return std::ranges::equal(config_of(given), config_of(other), {}, &ConfigField::bits,
                              &ConfigField::bits);
  };
  if (are(Rules{}) || are(rules())) return std::nullopt;
  return Error{"rules", "physics 1 has its own; leave them out, or use a later physics version"};
}

}  // namespace

MaybeError check_nothing_newer(const RaceSetup& setup) {
  for (std::size_t seat = 0; seat < setup.cars.size(); ++seat) {
    if (auto error = check_plain_car(setup.cars[seat])) {
      return error->within(item_path("cars", std::to_string(seat)));
    }
  }
  return first_error({within("track", check_plain_track(setup.track)),
                      check_own_rules(setup.rules, race_rule_config),
                      refuse_if(!setup.grid.empty(), "grid")});
}

MaybeError check_nothing_newer(const SceneSpec& scene) {
  for (const CarPlacement& placement : scene.world.cars) {
    if (auto error = check_plain_car(placement.car)) {
      return error->within(item_path("cars", placement.name) + ".car");
    }
  }
  return first_error({scene.track ? within("track", check_plain_track(*scene.track)) : std::nullopt,
                      check_no_paths(scene.world.bodies),
                      refuse_if(!scene.zones.empty() || !scene.world.zones.empty(), "zones"),
                      check_own_rules(scene.rules, scene_rule_config)});
}

}  // namespace pitwall::physics_1

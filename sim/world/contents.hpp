#pragma once

#include <string>
#include <vector>

#include "sim/dynamics/simulation.hpp"
#include "sim/vehicle/vehicle.hpp"

namespace pitwall {

/// A world's things. The stage's assemblies are the cars, then the other moving bodies by name.
struct Contents {
  Stage stage;
  std::vector<Vehicle> vehicles;
  std::vector<std::string> body_names;
};

Result<Contents> build_contents(const WorldSpec& spec);

/// For a spec that `build_contents` took.
std::vector<ConfigField> describe_world(const WorldSpec& spec, const Contents& contents);

std::vector<BodyState> body_states(const Contents& contents);
BodyState primary_state(const Assembly& assembly, std::string_view name);
/// Of a part in the car's frame that rides on `wheel`.
Pose pose_in_world(const Assembly& assembly, int wheel, const Pose& part);
std::vector<Contact> contact_list(const Contents& contents);
/// Names the bodies that `write_stage` listed.
void name_bodies(const Contents& contents, StateLegend& legend);

}  // namespace pitwall

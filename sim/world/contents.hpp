#pragma once

#include <string>
#include <vector>

#include "sim/dynamics/config_fields.hpp"
#include "sim/dynamics/simulation.hpp"
#include "sim/vehicle/vehicle.hpp"

namespace pitwall {

/// A world's things. The scene's articulations are the cars, the other moving bodies by name, and
/// then each car's limbs, ram and darts.
struct Contents {
  Scene scene;
  std::vector<Vehicle> vehicles;
  std::vector<std::string> body_names;
  std::vector<int> weapon_owners;  ///< The car of each limb, ram and dart.
};

Result<Contents> build_contents(const WorldSpec& spec);

/// For a spec that `build_contents` took.
std::vector<ConfigField> describe_world(const WorldSpec& spec, const Contents& contents);

/// All of a part that a step reads.
std::vector<std::uint8_t> part_bytes(const PartSpec& part);

std::vector<BodyState> body_states(const Contents& contents);
BodyState car_state(const Contents& contents, std::size_t car);
CarReadings car_readings(const Contents& contents, std::size_t car);
Pose part_pose_of(const Contents& contents, std::size_t car, std::size_t part);
ContactSide side_of(const Contents& contents, int articulation, int collider);
std::vector<Contact> contact_list(const Contents& contents);
/// Names the bodies that `write_scene` listed.
void name_bodies(const Contents& contents, StateLegend& legend);

}  // namespace pitwall

// Shows assemblies as the separate bodies that callers know.
#include "sim/world/contents.hpp"

namespace pitwall {
namespace {

/// `mass` is in the assembly's frame; `velocity` and `spin` are what a wheel adds, in that frame.
BodyState state_of(const Assembly& assembly, std::string_view name, const Pose& pose,
                   const MassProperties& mass, Vec3 own_velocity, Vec3 own_spin) {
  const Movement& movement = assembly.movement;
  const Vec3 offset = assembly.axes * mass.centre;
  const Vec3 velocity =
      movement.velocity + cross(movement.spin, offset) + assembly.axes * own_velocity;
  const Vec3 spin = movement.spin + assembly.axes * own_spin;
  const Vec3 local_spin = unrotate(assembly.axes, spin);
  return {name,
          mass.mass,
          pose,
          movement.position + offset,
          velocity,
          spin,
          (mass.mass * squared(velocity) + dot(local_spin, mass.inertia * local_spin)) / 2};
}

BodyState primary_state(const Assembly& assembly, std::string_view name) {
  return state_of(assembly, name, assembly.design_pose(), assembly.model->primary, {}, {});
}

Pose pose_in_world(const Assembly& assembly, int wheel, const Pose& part) {
  if (wheel == none) return assembly.design_pose() * part;
  const Wheel& hinged = assembly.model->wheels[wheel];
  const Quat turn = rotation_by(hinged.axis * assembly.movement.wheels[wheel].angle);
  const Vec3 anchor = hinged.anchor + assembly.model->origin;
  return assembly.design_pose() * (Pose{anchor - rotate(turn, anchor), turn} * part);
}

/// The primary body of `piece`, which is all or some of the assembly's own.
BodyState piece_state(const Assembly& assembly, std::string_view name, const Model& piece) {
  MassProperties mass = piece.primary;
  mass.centre += piece.origin - assembly.model->origin;
  return state_of(assembly, name, assembly.design_pose(), mass, {}, {});
}

/// The assembly that a part rides on.
const Assembly& carrier(const Contents& contents, std::size_t car, std::size_t part) {
  const Vehicle& vehicle = contents.vehicles[car];
  const bool apart = vehicle.state().ram_out && part == vehicle.layout().weapon;
  return contents.stage.assemblies[apart ? vehicle.weapon_bodies()[0] : car];
}

BodyState wheel_state(const Assembly& assembly, const Vehicle& vehicle, std::size_t part) {
  const auto [pose, index] = vehicle.layout().parts[part];
  const Wheel& wheel = assembly.model->wheels[index];
  const double angle = assembly.movement.wheels[index].angle;
  const double rate = assembly.hinge_rate(index, unrotate(assembly.axes, assembly.movement.spin));
  const MassProperties mass = wheel_mass(*assembly.model, index, angle);
  return state_of(assembly, vehicle.body_name(part), pose_in_world(assembly, index, pose), mass,
                  cross(wheel.axis * rate, mass.centre - wheel.anchor), wheel.axis * rate);
}

void add_weapon_states(const Contents& contents, std::size_t car, std::vector<BodyState>& states) {
  const Vehicle& vehicle = contents.vehicles[car];
  if (vehicle.weapon<Ram>() != nullptr) {
    const std::size_t part = *vehicle.layout().weapon;
    states.push_back(piece_state(carrier(contents, car, part), vehicle.body_name(part),
                                 vehicle.layout().weapon_body));
    states.back().pose = part_pose_of(contents, car, part);
    return;
  }
  for (std::size_t i = 0; i < vehicle.weapon_bodies().size(); ++i) {
    const Assembly& dart = contents.stage.assemblies[vehicle.weapon_bodies()[i]];
    if (dart.active) states.push_back(primary_state(dart, vehicle.dart_name(i)));
  }
}

}  // namespace

ContactSide side_of(const Contents& contents, int assembly, int collider) {
  if (assembly == none) return {contents.stage.scenery.bodies[collider].name};
  const auto cars = std::ssize(contents.vehicles);
  const auto first_weapon = cars + std::ssize(contents.body_names);
  if (assembly >= cars && assembly < first_weapon) return {contents.body_names[assembly - cars]};
  const int car = assembly < cars ? assembly : contents.weapon_owners[assembly - first_weapon];
  const Vehicle& vehicle = contents.vehicles[car];
  const int part = contents.stage.assemblies[assembly].model->colliders[collider].part;
  if (assembly == car || vehicle.weapon<Ram>() != nullptr) {
    return {vehicle.body_name(part), car, part};
  }
  return {vehicle.dart_name(assembly - vehicle.weapon_bodies()[0]), car, part, true};
}

BodyState car_state(const Contents& contents, std::size_t car) {
  const Vehicle& vehicle = contents.vehicles[car];
  return piece_state(contents.stage.assemblies[car], vehicle.body_name(vehicle.layout().chassis),
                     *vehicle.model(true));
}

Pose part_pose_of(const Contents& contents, std::size_t car, std::size_t part) {
  const CarModel::Part& placed = contents.vehicles[car].layout().parts[part];
  return pose_in_world(carrier(contents, car, part), placed.wheel, placed.pose);
}

std::vector<BodyState> body_states(const Contents& contents) {
  std::vector<BodyState> states;
  auto assembly = contents.stage.assemblies.begin();
  for (std::size_t car = 0; car < contents.vehicles.size(); ++car, ++assembly) {
    const Vehicle& vehicle = contents.vehicles[car];
    states.push_back(car_state(contents, car));
    for (const std::size_t part : vehicle.layout().wheel_parts) {
      states.push_back(wheel_state(*assembly, vehicle, part));
    }
    add_weapon_states(contents, car, states);
  }
  for (const std::string& name : contents.body_names)
    states.push_back(primary_state(*assembly++, name));
  return states;
}

std::vector<Contact> contact_list(const Contents& contents) {
  std::vector<Contact> contacts;
  for (int owner = 0; owner < std::ssize(contents.stage.assemblies); ++owner) {
    const Assembly& assembly = contents.stage.assemblies[owner];
    for (const ContactRecord& record : assembly.contacts) {
      if (!record.touches()) continue;
      const ContactKey key = record.key;
      Contact contact{side_of(contents, owner, key.collider),
                      side_of(contents, key.other, key.other_collider),
                      normalized(assembly.axes * widened(record.normal))};
      const Vec3 centre = assembly.collider_frame(assembly.model->colliders[key.collider]).origin;
      for (const ContactRecord::Point& point : std::span(record.points, record.count)) {
        contact.points.push_back(
            {assembly.frame() * (centre + widened(point.offset)), 0.0 - point.gap, point.force});
      }
      contacts.push_back(std::move(contact));
    }
  }
  return contacts;
}

void name_bodies(const Contents& contents, StateLegend& legend) {
  int assembly = 0;
  for (StateLegend::Owner& owner : legend.owners) {
    if (!owner.is_body) continue;
    owner.name = assembly < std::ssize(contents.vehicles) ? car_state(contents, assembly).name
                                                          : side_of(contents, assembly, 0).body;
    ++assembly;
  }
}

}  // namespace pitwall

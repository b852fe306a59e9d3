// Shows articulations as the separate bodies that callers know.
#include "sim/world/contents.hpp"

namespace pitwall {
namespace {

/// `mass` is in the articulation's frame; `velocity` and `spin` are what a wheel adds, in that
/// frame.
BodyState state_of(const Articulation& articulation, std::string_view name, const Pose& pose,
                   const MassProperties& mass, Vec3 own_velocity, Vec3 own_spin) {
  const Movement& movement = articulation.movement;
  const Vec3 offset = articulation.axes * mass.centre;
  const Vec3 velocity =
      movement.velocity + cross(movement.spin, offset) + articulation.axes * own_velocity;
  const Vec3 spin = movement.spin + articulation.axes * own_spin;
  const Vec3 local_spin = unrotate(articulation.axes, spin);
  return {name,
          mass.mass,
          pose,
          movement.position + offset,
          velocity,
          spin,
          (mass.mass * squared(velocity) + dot(local_spin, mass.inertia * local_spin)) / 2};
}

BodyState primary_state(const Articulation& articulation, std::string_view name) {
  // The mass that the solver gives a timed body is no fact about it.
  const MassProperties mass = articulation.timed ? MassProperties{} : articulation.model->primary;
  return state_of(articulation, name, articulation.design_pose(), mass, {}, {});
}

Pose pose_in_world(const Articulation& articulation, int wheel, const Pose& part) {
  if (wheel == none) return articulation.design_pose() * part;
  const Wheel& hinged = articulation.model->wheels[wheel];
  const Quat turn = rotation_by(hinged.axis * articulation.movement.wheels[wheel].angle);
  const Vec3 anchor = hinged.anchor + articulation.model->origin;
  return articulation.design_pose() * (Pose{anchor - rotate(turn, anchor), turn} * part);
}

/// The primary body of `piece`, which is all or some of the articulation's own.
BodyState piece_state(const Articulation& articulation, std::string_view name, const Model& piece) {
  MassProperties mass = piece.primary;
  mass.centre += piece.origin - articulation.model->origin;
  return state_of(articulation, name, articulation.design_pose(), mass, {}, {});
}

/// The articulation that a part rides on.
const Articulation& carrier(const Contents& contents, std::size_t car, std::size_t part) {
  const Vehicle& vehicle = contents.vehicles[car];
  const bool apart = vehicle.state().ram_out && part == vehicle.layout().weapon;
  return contents.scene
      .articulations[apart ? vehicle.weapon_bodies()[0] : vehicle.carrier(part).articulation];
}

BodyState wheel_state(const Articulation& articulation, const Vehicle& vehicle, std::size_t part) {
  const auto [pose, index, weight] = vehicle.carrier(part).layout->parts[part];
  const Wheel& wheel = articulation.model->wheels[index];
  const double angle = articulation.movement.wheels[index].angle;
  const double rate =
      articulation.hinge_rate(index, unrotate(articulation.axes, articulation.movement.spin));
  const MassProperties mass = wheel_mass(*articulation.model, index, angle);
  return state_of(articulation, vehicle.body_name(part), pose_in_world(articulation, index, pose),
                  mass, cross(wheel.axis * rate, mass.centre - wheel.anchor), wheel.axis * rate);
}

BodyState weight_state(const Contents& contents, std::size_t car, std::size_t part) {
  const Vehicle& vehicle = contents.vehicles[car];
  const Articulation& articulation = contents.scene.articulations[car];
  const int index = vehicle.layout().parts[part].weight;
  const Weight& weight = articulation.model->weights[index];
  const auto [travel, rate] = articulation.movement.weights[index];
  MassProperties mass = weight.mass;
  mass.centre += weight.axis * travel;
  return state_of(articulation, vehicle.body_name(part), part_pose_of(contents, car, part), mass,
                  weight.axis * rate, {});
}

void add_jointed_states(const Contents& contents, std::size_t car, std::vector<BodyState>& states) {
  const Vehicle& vehicle = contents.vehicles[car];
  for (const std::size_t part : vehicle.layout().by_name) {
    if (vehicle.layout().parts[part].weight == none) continue;
    states.push_back(weight_state(contents, car, part));
  }
  for (const Vehicle::Carrier& limb : vehicle.carriers().subspan(1)) {
    const Articulation& articulation = contents.scene.articulations[limb.articulation];
    states.push_back(primary_state(articulation, vehicle.body_name(limb.part)));
    states.back().pose = part_pose_of(contents, car, limb.part);
    for (const std::size_t part : limb.layout->wheel_parts) {
      states.push_back(wheel_state(articulation, vehicle, part));
    }
  }
}

/// The sum of the normal forces on a wheel, whichever side of a contact it is.
double load_on(const Scene& scene, int carrier, int wheel) {
  const std::vector<Collider>& colliders = scene.articulations[carrier].model->colliders;
  double load = 0;
  for (int owner = 0; owner < std::ssize(scene.articulations); ++owner) {
    for (const ContactRecord& record : scene.articulations[owner].contacts) {
      const auto [collider, other, other_collider] = record.key;
      if (owner != carrier && other != carrier) continue;
      const auto index = static_cast<std::size_t>(owner == carrier ? collider : other_collider);
      // A ram that has just left its car takes its colliders with it.
      if (index >= colliders.size() || colliders[index].wheel != wheel) continue;
      for (const auto& point : std::span(record.points, record.count)) load += point.force;
    }
  }
  return load;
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
    const Articulation& dart = contents.scene.articulations[vehicle.weapon_bodies()[i]];
    if (dart.active) states.push_back(primary_state(dart, vehicle.dart_name(i)));
  }
}

std::string_view body_name_of(const Contents& contents, int articulation) {
  const ContactSide side = side_of(contents, articulation, 0);
  if (!contents.scene.articulations[articulation].is_limb) return side.body;
  const Vehicle& vehicle = contents.vehicles[side.car];
  return vehicle.body_name(vehicle.carrier(side.part).part);
}

}  // namespace

ContactSide side_of(const Contents& contents, int articulation, int collider) {
  if (articulation == none) return {contents.scene.statics.bodies[collider].name};
  const auto cars = std::ssize(contents.vehicles);
  const auto first_weapon = cars + std::ssize(contents.body_names);
  if (articulation >= cars && articulation < first_weapon)
    return {contents.body_names[articulation - cars]};
  const int car =
      articulation < cars ? articulation : contents.weapon_owners[articulation - first_weapon];
  const Vehicle& vehicle = contents.vehicles[car];
  const int part = contents.scene.articulations[articulation].model->colliders[collider].part;
  if (articulation == car || contents.scene.articulations[articulation].is_limb ||
      vehicle.weapon<Ram>() != nullptr) {
    return {vehicle.body_name(part), car, part};
  }
  return {vehicle.dart_name(articulation - vehicle.weapon_bodies()[0]), car, part, true};
}

BodyState car_state(const Contents& contents, std::size_t car) {
  const Vehicle& vehicle = contents.vehicles[car];
  return piece_state(contents.scene.articulations[car], vehicle.body_name(vehicle.layout().chassis),
                     *vehicle.model(true));
}

Pose part_pose_of(const Contents& contents, std::size_t car, std::size_t part) {
  auto [pose, wheel, weight] = contents.vehicles[car].carrier(part).layout->parts[part];
  const Articulation& body = carrier(contents, car, part);
  if (weight != none) {
    pose.position += body.model->weights[weight].axis * body.movement.weights[weight].travel;
  }
  return pose_in_world(body, wheel, pose);
}

CarReadings car_readings(const Contents& contents, std::size_t car) {
  const Vehicle& vehicle = contents.vehicles[car];
  CarReadings readings;
  for (const std::size_t part : vehicle.layout().by_name) {
    const PartType type = vehicle.spec().parts[part].type;
    if (type != PartType::tire && type != PartType::roller) continue;
    const Vehicle::Carrier& holder = vehicle.carrier(part);
    const Articulation& body = contents.scene.articulations[holder.articulation];
    const int index = holder.layout->parts[part].wheel;
    const Wheel& wheel = body.model->wheels[index];
    const double speed =
        body.hinge_rate(index, unrotate(body.axes, body.movement.spin)) * wheel.radius;
    readings.wheels.push_back(
        {part, type == PartType::tire ? speed * wheel.forward_sense() + 0.0 : std::abs(speed),
         load_on(contents.scene, holder.articulation, index)});
  }
  if (vehicle.power()) readings.power = vehicle.power()->readings(vehicle.state().power);
  return readings;
}

std::vector<BodyState> body_states(const Contents& contents) {
  std::vector<BodyState> states;
  auto articulation = contents.scene.articulations.begin();
  for (std::size_t car = 0; car < contents.vehicles.size(); ++car, ++articulation) {
    const Vehicle& vehicle = contents.vehicles[car];
    states.push_back(car_state(contents, car));
    for (const std::size_t part : vehicle.layout().wheel_parts) {
      states.push_back(wheel_state(*articulation, vehicle, part));
    }
    add_jointed_states(contents, car, states);
    add_weapon_states(contents, car, states);
  }
  for (const std::string& name : contents.body_names)
    states.push_back(primary_state(*articulation++, name));
  return states;
}

std::vector<Contact> contact_list(const Contents& contents) {
  std::vector<Contact> contacts;
  for (int owner = 0; owner < std::ssize(contents.scene.articulations); ++owner) {
    const Articulation& articulation = contents.scene.articulations[owner];
    for (const ContactRecord& record : articulation.contacts) {
      if (!record.touches()) continue;
      const ContactKey key = record.key;
      Contact contact{side_of(contents, owner, key.collider),
                      side_of(contents, key.other, key.other_collider),
                      normalized(articulation.axes * widened(record.normal))};
      const Vec3 centre =
          articulation.collider_frame(articulation.model->colliders[key.collider]).origin;
      for (const ContactRecord::Point& point : std::span(record.points, record.count)) {
        contact.points.push_back({articulation.frame() * (centre + widened(point.offset)),
                                  0.0 - point.gap, point.force});
      }
      contacts.push_back(std::move(contact));
    }
  }
  return contacts;
}

void name_bodies(const Contents& contents, StateLegend& legend) {
  int articulation = 0;
  for (StateLegend::Owner& owner : legend.owners) {
    if (!owner.is_body) continue;
    owner.name = articulation < std::ssize(contents.vehicles)
                     ? car_state(contents, articulation).name
                     : body_name_of(contents, articulation);
    ++articulation;
  }
}

}  // namespace pitwall

#include "sim/dynamics/scene_state.hpp"

#include "sim/math/checks.hpp"

namespace pitwall {
namespace {

// Far beyond any sound state, and well within what the solver's floats can square.
constexpr double greatest_position = 1e12;
constexpr double greatest_speed = 1e8;
constexpr double greatest_force = 1e15;

template <class Io, class Body>
void transfer_movement(Io& io, Body& body) {
  auto& movement = body.movement;
  PITWALL_FIELDS(io, body.frozen, body.coarse_frames, body.usual_work.search,
                 body.usual_work.substep, body.usual_work.loan_frames, movement.position,
                 movement.rotation, movement.velocity, movement.spin);
  for (auto& wheel : movement.wheels) PITWALL_FIELDS(io, wheel.angle, wheel.spin);
  for (auto& weight : movement.weights) PITWALL_FIELDS(io, weight.travel, weight.rate);
}

template <class Io, class Clock>
void transfer_clock(Io& io, Clock& clock) {
  PITWALL_FIELDS(io, clock.wait_frames, clock.frame);
}

/// After the number of its points.
template <class Io, class Record>
void transfer_contact(Io& io, Record& contact) {
  PITWALL_FIELDS(io, contact.key.collider, contact.key.other, contact.key.other_collider,
                 contact.warm_start.hinge);
  if (contact.count == 0) return;
  PITWALL_FIELDS(io, contact.normal, contact.warm_start.grip.friction,
                 contact.warm_start.grip.twist);
  for (int i = 0; i < contact.count; ++i) {
    auto& point = contact.points[i];
    PITWALL_FIELDS(io, point.offset, point.gap, point.force, contact.warm_start.normal[i]);
  }
}

MaybeError check_movement(const Movement& movement, bool frozen) {
  const double most = frozen ? 0 : greatest_speed;
  const Quat q = movement.rotation;
  if (std::abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) > 1e-9) {
    return Error{"rotation", "is not a unit quaternion"};
  }
  for (const WheelState& wheel : movement.wheels) {
    if (auto error = check_range("wheel.angle", wheel.angle, -4, 4)) return error;
    if (auto error = check_range("wheel.spin", wheel.spin, -most, most)) return error;
  }
  for (const WeightState& weight : movement.weights) {
    if (auto error = first_error({check_range("weight.travel", weight.travel, -1e3, 1e3),
                                  check_range("weight.rate", weight.rate, -most, most)})) {
      return error;
    }
  }
  if (auto error = check_vector("position", movement.position, greatest_position)) return error;
  if (auto error = check_vector("velocity", movement.velocity, most)) return error;
  return check_vector("spin", movement.spin, most);
}

MaybeError check_contact(const ContactRecord& record, const Model& owner, const Scene& scene) {
  const auto below = [](int index, std::size_t count) {
    return index >= 0 && static_cast<std::size_t>(index) < count;
  };
  const auto [collider, other, other_collider] = record.key;
  const bool known =
      other == none ? record.count == 0 || below(other_collider, scene.statics.bodies.size())
                    : below(other, scene.articulations.size()) &&
                          below(other_collider, scene.articulations[other].model->colliders.size());
  if (!known || !below(collider, owner.colliders.size())) {
    return Error{"contacts", "name a collider that this world lacks"};
  }
  const ContactForces& forces = record.warm_start;
  const double size = length(widened(forces.grip.friction)) + std::abs(forces.grip.twist) +
                      std::abs(forces.hinge) + std::ranges::max(forces.normal);
  if (!(size < greatest_force) || std::ranges::min(forces.normal) < 0) {
    return Error{"contacts", "hold a force that is out of range"};
  }
  return std::nullopt;
}

/// Reads as a mechanism would, and keeps nothing.
struct Skimmer {
  ByteReader& reader;
  bool sound = true;

  template <class... Fields>
  void operator()(Fields... fields) {
    reader(fields...);
    sound = sound && ((std::abs(fields) < greatest_position) && ...);
  }
};

}  // namespace

void write_scene(ByteWriter& write, const Scene& scene) {
  for (const Articulation& articulation : scene.articulations) {
    if (write.legend().is_kept()) write.legend().add_owner("", {}, true);
    PITWALL_FIELDS(write, articulation.active);
    if (!articulation.active) continue;
    transfer_movement(write, articulation);
    const auto contact_count = static_cast<std::uint32_t>(articulation.contacts.size());
    PITWALL_FIELDS(write, contact_count);
    for (const ContactRecord& record : articulation.contacts) {
      const auto point_count = record.count;
      PITWALL_FIELDS(write, point_count);
      transfer_contact(write, record);
    }
  }
  if (!scene.timetable.is_empty()) {
    name_owner(write, "paths");
    transfer_clock(write, scene.timetable.clock);
  }
  name_owner(write, "joints");
  for (const Mechanism& mechanism : scene.mechanisms) Mechanism::transfer(write, mechanism);
}

MaybeError SceneState::read(ByteReader& reader, const Scene& scene) {
  bodies_.resize(scene.articulations.size());
  for (std::size_t i = 0; i < bodies_.size() && reader.ok(); ++i) {
    const auto refuse = [&](const Error& error) {
      return error.within(item_path("bodies", std::to_string(i)));
    };
    const Model& model = *scene.articulations[i].model;
    Body& body = bodies_[i];
    reader(body.active);
    if (!body.active) continue;
    body.movement.wheels.resize(model.wheels.size());
    body.movement.weights.resize(model.weights.size());
    transfer_movement(reader, body);
    if (!reader.ok()) break;
    if (auto error = check_movement(body.movement, body.frozen)) return refuse(*error);
    if (body.frozen && scene.articulations[i].timed) return refuse({"frozen", "but it has a path"});
    std::uint32_t contacts = 0;
    reader(contacts);
    body.contacts.clear();
    while (body.contacts.size() < contacts) {
      std::uint8_t points = 0;
      reader(points);
      if (points > max_manifold_points) return refuse({"contacts", "have too many points"});
      ContactRecord& record = body.contacts.emplace_back();
      record.count = points;
      transfer_contact(reader, record);
      if (!reader.ok()) break;
      if (auto error = check_contact(record, model, scene)) return refuse(*error);
    }
  }
  if (!scene.timetable.is_empty()) transfer_clock(reader, paths_);
  mechanisms_ = reader.rest();
  Skimmer skim{reader};
  for (const Mechanism& mechanism : scene.mechanisms) Mechanism::transfer(skim, mechanism);
  if (!reader.ok()) return Error{"", "is cut off, or holds a value that is not finite"};
  if (!skim.sound) return Error{"joints", "hold a value that is out of range"};
  return std::nullopt;
}

void SceneState::apply(Scene& scene) {
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    Articulation& articulation = scene.articulations[i];
    articulation.active = bodies_[i].active;
    articulation.impacts.clear();
    if (!articulation.active) {
      articulation.forget_surroundings();
      continue;
    }
    articulation.movement = bodies_[i].movement;
    articulation.contacts = bodies_[i].contacts;
    articulation.frozen = bodies_[i].frozen;
    articulation.coarse_frames = bodies_[i].coarse_frames;
    articulation.usual_work = bodies_[i].usual_work;
    articulation.refresh();
  }
  scene.impacts.clear();
  scene.timetable.clock = paths_;
  ByteReader reader(mechanisms_);
  for (Mechanism& mechanism : scene.mechanisms) Mechanism::transfer(reader, mechanism);
}

}  // namespace pitwall

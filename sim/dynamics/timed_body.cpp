#include "sim/dynamics/timed_body.hpp"

#include "pitwall/sim/constants.hpp"
#include "sim/dynamics/compound_shape.hpp"
#include "sim/math/assert.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/float_mode.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_path_keys = 256;
constexpr double max_path_time = 1e5;
/// m/s or rad/s. One frame's turn must stay below half a circle, or its sense would be lost.
constexpr double max_path_speed = 100;

PathKey key_before(const BodyPath& path, std::size_t key) {
  return key == 0 ? PathKey{} : path.keys[key - 1];
}

/// From 0 to the last key's.
double time_on_path(const BodyPath& path, std::uint32_t frame) {
  const double time = static_cast<double>(frame) / frames_per_second + path.phase;
  const double end = path.keys.back().time;
  const auto modulo = [&](double period) { return time - period * std::floor(time / period); };
  const double folded = path.repeat == Repeat::loop      ? modulo(end)
                        : path.repeat == Repeat::reverse ? end - std::abs(modulo(2 * end) - end)
                                                         : time;
  return std::clamp(folded, 0.0, end);
}

/// Undoes `rotation_by`, the short way round.
Vec3 shortest_turn(Quat rotation) {
  const Vec3 axis = Vec3{rotation.x, rotation.y, rotation.z} * (rotation.w < 0 ? -1 : 1);
  return normalized(axis) * (2 * arctangent(length(axis), std::abs(rotation.w)));
}

MaybeError check_path_key(const BodyPath& path, std::size_t index) {
  const PathKey& key = path.keys[index];
  const double before = key_before(path, index).time;
  if (!(key.time - before >= 0.999 / frames_per_second)) {
    return Error{"time", "must be at least a frame after " + number_text(before) + " s"};
  }
  const auto [speed, spin] = speeds_to_key(path, index);
  const auto too_fast = [](const char* field, const char* unit) {
    return Error{field, "is reached at more than " + number_text(max_path_speed) + unit};
  };
  if (!(speed <= max_path_speed)) return too_fast("move", " m/s");
  if (!(spin <= max_path_speed)) return too_fast("turn_deg", " rad/s");
  return first_error(
      {check_range("time", key.time, 0, max_path_time), check_vector("move", key.move)});
}

MaybeError check_path(const BodyPath& path) {
  if (path.keys.empty() || path.keys.size() > max_path_keys) {
    return Error{"keys", "a path takes 1 to " + std::to_string(max_path_keys) + ", not " +
                             std::to_string(path.keys.size())};
  }
  for (std::size_t key = 0; key < path.keys.size(); ++key) {
    if (auto error = check_path_key(path, key)) {
      return error->within(item_path("keys", std::to_string(key)));
    }
  }
  if (path.repeat > Repeat::once) return Error{"repeat", "is not loop, reverse or once"};
  const PathKey& last = path.keys.back();
  if (path.repeat == Repeat::loop &&
      length(last.move) + length(shortest_turn(rotation_by(last.turn))) > 1e-6) {
    return Error{"repeat",
                 "a loop must end where it starts, after whole turns; "
                 "add a key that goes back, or repeat it by \"reverse\""};
  }
  return check_range("phase", path.phase, -max_path_time, max_path_time);
}

MaybeError check_unused_fields(const BodySpec& body) {
  for (const auto& [field, is_given] : {std::pair{"fixed", body.fixed},
                                        {"mass", body.mass.has_value()},
                                        {"velocity", body.velocity != Vec3{}},
                                        {"spin", body.spin != Vec3{}},
                                        {"linear_damping", body.linear_damping != 0},
                                        {"angular_damping", body.angular_damping != 0}}) {
    if (is_given) return Error{field, "has no effect on a body that follows a path; leave it out"};
  }
  return std::nullopt;
}

}  // namespace

Pose pose_on_path(const Pose& start, const BodyPath& path, std::uint32_t frame) {
  const StandardFloatMode mode;
  const double time = time_on_path(path, frame);
  const auto to = std::ranges::lower_bound(path.keys, time, {}, &PathKey::time);
  const PathKey from = key_before(path, to - path.keys.begin());
  double share = (time - from.time) / (to->time - from.time);
  if (path.ease) share = share * share * (3 - 2 * share);
  return {start.position + from.move + (to->move - from.move) * share,
          normalized(rotation_by(from.turn + (to->turn - from.turn) * share) * start.rotation)};
}

void Timetable::restart(std::uint32_t wait_frames, std::span<Articulation> articulations) {
  clock = {wait_frames, 0};
  place(articulations);
}

void Timetable::end_frame(std::span<Articulation> articulations) {
  if (clock.wait_frames > 0) {
    --clock.wait_frames;
  } else {
    ++clock.frame;
  }
  place(articulations);
}

Pose Timetable::pose_ahead(int articulation, std::uint32_t frames) const {
  const auto body = std::ranges::find(bodies_, articulation, &Body::articulation);
  PITWALL_ASSERT(body != bodies_.end());
  return pose_of(*body, frames);
}

Pose Timetable::pose_of(const Body& body, std::uint32_t frames_ahead) const {
  const std::uint32_t moving = frames_ahead - std::min(frames_ahead, clock.wait_frames);
  return pose_on_path(body.start, body.path, clock.frame + moving);
}

void Timetable::place(std::span<Articulation> articulations) const {
  for (const Body& body : bodies_) {
    const Pose now = pose_of(body, 0);
    const Pose next = pose_of(body, 1);
    Articulation& articulation = articulations[body.articulation];
    Movement& movement = articulation.movement;
    movement.position = now.position;
    movement.rotation = now.rotation;
    movement.velocity = (next.position - now.position) * frames_per_second;
    movement.spin = shortest_turn(next.rotation * inverse(now.rotation)) * frames_per_second;
    articulation.axes = matrix_of(now.rotation);
  }
}

Result<Model> timed_model(const BodySpec& body) {
  if (auto error =
          first_error({check_unused_fields(body), within("path", check_path(*body.path))})) {
    return *error;
  }
  Result<CompoundShape> compound = make_compound_shape(body.shapes, body.material, 1, {}, 1);
  if (!compound) return compound.error();
  // The same inertia about every axis, so that it feels no gyroscopic torque.
  Model model = complete_model(
      {.primary = {.mass = physics.timed_mass, .inertia = Mat3{} * physics.timed_mass},
       .colliders = std::move(compound->colliders)});
  // A gate that became its bounding box would shut the road.
  model.coarse = model.detailed;
  return model;
}

PathSpeeds speeds_to_key(const BodyPath& path, std::size_t key) {
  const PathKey from = key_before(path, key);
  const PathKey& to = path.keys[key];
  const double rate = (path.ease ? 1.5 : 1) / (to.time - from.time);
  return {length(to.move - from.move) * rate, length(to.turn - from.turn) * rate};
}

}  // namespace pitwall

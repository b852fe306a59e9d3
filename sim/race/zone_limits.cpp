#include "sim/race/zone_limits.hpp"

#include "sim/dynamics/timed_body.hpp"
#include "sim/math/checks.hpp"
#include "sim/race/limit.hpp"
#include "sim/race/race_constants.hpp"

namespace pitwall {
namespace {

MaybeError check_timed_body(const BodySpec& body) {
  if (body.shapes.empty()) return Error{"shapes", "a body needs at least one"};
  const BodyPath& path = *body.path;
  const Result<Model> model = timed_model(body);
  if (!model) return model.error();
  // It has no simpler shapes to fall back on.
  if (auto error =
          first_broken_limit({{"shapes",
                               "the number of shapes, with one more for each " +
                                   std::to_string(physics.corners_per_shape) + " hull vertices,",
                               static_cast<double>(model->detailed.weight), 0,
                               race_constant("TRACK_MAX_TIMED_SHAPES")}})) {
    return error;
  }
  for (std::size_t key = 0; key < path.keys.size(); ++key) {
    const std::string field = item_path("path.keys", std::to_string(key));
    const auto [speed, spin] = speeds_to_key(path, key);
    if (auto error = first_broken_limit(
            {{field, "the spin in rad/s", spin, 0, race_constant("TRACK_MAX_TIMED_SPIN_RAD_S")},
             {field, "the speed of its farthest corner in m/s", speed + spin * model->reach, 0,
              race_constant("TRACK_MAX_TIMED_SPEED_MPS")}})) {
      return error;
    }
  }
  return std::nullopt;
}

}  // namespace

MaybeError check_gravity_limit(const WorldSpec& track) {
  return first_broken_limit({{"gravity", "its size in m/s2", length(track.config.gravity), 0,
                              race_constant("TRACK_MAX_GRAVITY")}});
}

MaybeError check_timed_limits(const WorldSpec& track) {
  for (const BodySpec& body : track.bodies) {
    if (!body.path) continue;
    if (auto error = check_timed_body(body)) return error->within(item_path("bodies", body.name));
  }
  return std::nullopt;
}

}  // namespace pitwall

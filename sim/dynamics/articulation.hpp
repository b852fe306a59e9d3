#pragma once

#include <memory>
#include <vector>

#include "sim/collision/nearby_statics.hpp"
#include "sim/dynamics/drivetrain.hpp"
#include "sim/dynamics/inverse_mass.hpp"
#include "sim/dynamics/manifold.hpp"

namespace pitwall {

/// Along its axis, against the primary body.
struct WeightState {
  double travel = 0;
  double rate = 0;
};

/// In world axes. The position and velocity are those of the model's origin.
struct Movement {
  Vec3 position;
  Quat rotation;
  Vec3 velocity;
  Vec3 spin;
  SmallList<WheelState, max_wheels> wheels;
  SmallList<WeightState, max_weights> weights;
};

struct WheelDrive {
  double torque = 0;    ///< The most that it may give.
  double top_rate = 0;  ///< Where it stops giving.
  double forward = 1;   ///< 1 or -1: the sense of both, about the wheel's axis.
  double brake = 0;     ///< A torque against the wheel's turning, which never reverses it.
};

/// A push along -Z through the centre of mass, for a fixture that has no tires.
struct Thrust {
  double force = 0;
  double top_speed = 0;
};

struct Impact {
  int owner = 0;
  ContactKey key;
  double energy = 0;  ///< What the blow took from the motion along its normal, in joules.
};

/// The straight path along which a body's contacts were searched, and how far it has come.
struct SearchedPath {
  Frame start;
  Vec3 velocity;
  Vec3 spin;
  double horizon = 0;  ///< How far ahead the search looked.
  double step = 0;     ///< The length of a substep.
  double elapsed = 0;
};

/// How a primary body moved at the start of a substep.
struct Launch {
  Vec3 velocity;
  Vec3 local_spin;
};

/// The work that a body's last search and substep took. Its island plans the next ones by it.
struct UsualWork {
  std::uint16_t search = 0;
  std::uint16_t substep = 0;
  std::uint8_t loan_frames = 0;  ///< Until all that it has borrowed is written off.
};

/// A model in the world.
struct Articulation {
  std::shared_ptr<const Model> model;
  Movement movement;
  std::vector<ContactRecord> contacts;
  bool frozen = false;
  bool active =
      true;  ///< If false, it is not stepped, touches nothing, and its movement is not saved.
  bool is_bullet = false;  ///< Its first impact ends it, so it loses nothing if it halts after one.
  std::uint8_t coarse_frames = 0;  ///< While this counts down, it collides as its proxies.
  UsualWork usual_work;
  bool timed = false;  ///< A `Timetable` moves it. It feels no force and no static geometry.
  std::vector<WheelDrive> drives;
  double motor_speed = 0;  ///< m/s: the surface speed that its motors seek.
  int allowance = 0;       ///< Of work, for a frame.
  Thrust thrust;
  Drivetrain drivetrain;
  bool has_workings = false;  ///< Weights, or a wheel on a drivetrain, its own or another's.
  bool is_limb = false;       ///< A jointed part of a car.
  std::shared_ptr<const Model> outline;        ///< Of a car with such parts: all of it, as drawn.
  std::vector<std::uint32_t> ignored_statics;  ///< Fixed bodies that it is jointed to.

  // These follow from the above.
  Mat3 axes;
  Vec3 wheel_momentum;  ///< About their axes, if they are balanced. Flight does not change it.
  Vec3 gravity;         ///< For this frame, with the forces of the zones that it passes through.
  std::uint64_t floor_zones = 0;  ///< A bit for each zone that may change its floor in this frame.
  SearchedPath path;
  Launch launch;
  int work_left = 0;    ///< Of its allowance.
  int work_before = 0;  ///< What was left before the search or the substep in hand.
  int search_left = 0;  ///< Of the work that one search may take.
  InverseMass inverse_mass;
  std::array<double, max_weights> weight_impulses{};  ///< In this half of a substep.
  NearbyStatics nearby;
  std::vector<Impact> impacts;  ///< In this frame, of the manifolds that it owns.

  [[nodiscard]] const Model& whole_model() const { return outline ? *outline : *model; }
  [[nodiscard]] bool is_coarse() const { return coarse_frames > 0; }
  [[nodiscard]] bool is_immovable() const { return frozen || timed; }
  [[nodiscard]] const ColliderSet& shapes() const {
    return is_coarse() ? model->coarse : model->detailed;
  }
  [[nodiscard]] Frame frame() const { return {axes, movement.position}; }
  /// The pose of the frame that the model was designed in.
  [[nodiscard]] Pose design_pose() const;
  void place(const Pose& design_pose);
  /// For a body that starts anew elsewhere: drops its contacts and what they cost.
  void forget_surroundings() {
    contacts.clear();
    coarse_frames = 0;
    usual_work = {};
  }
  /// Call after changing the model, the movement or `frozen` from outside a step.
  void refresh();
  void refresh_inverse_mass();
  void refresh_wheel_momentum();

  /// A collider where its wheel has turned it, in the articulation's frame.
  [[nodiscard]] Frame collider_frame(const Collider& collider) const;

  /// The primary body's velocity and spin along `along`, which is `axes` now or a moment ago.
  [[nodiscard]] Vec6 local_velocity(const Mat3& along) const {
    return join(unrotate(along, movement.velocity), unrotate(along, movement.spin));
  }
  /// Of the primary body, at a point in the world.
  [[nodiscard]] Vec3 velocity_at(Vec3 point) const {
    return movement.velocity + cross(movement.spin, point - movement.position);
  }
  /// An impulse on the primary body, at a point; both in the world.
  void push(Vec3 impulse, Vec3 point);
  void twist(Vec3 angular_impulse);
  /// Changes the primary body's velocity; wheels and weights keep their own momentum.
  void add_unit_velocity(const Mat3& along, const Vec6& change) {
    const Vec6 velocity = inverse_mass.velocity_of(change);
    movement.velocity += along * linear_part(velocity);
    movement.spin += along * angular_part(velocity);
    for (std::size_t w = 0; w < movement.weights.size(); ++w) {
      const auto [force, torque] = model->weights[w].push();
      movement.weights[w].rate -= dot(join(force, torque), velocity);
    }
    if (model->balanced) return;
    for (std::size_t w = 0; w < movement.wheels.size(); ++w) {
      movement.wheels[w].spin -= dot(inverse_mass.wheel(w).lopsided, velocity);
    }
  }
  /// How fast a wheel turns on its hinge. `body_spin` is in the body's frame.
  [[nodiscard]] double hinge_rate(std::size_t wheel, Vec3 body_spin) const {
    return movement.wheels[wheel].spin - dot(model->wheels[wheel].axis, body_spin);
  }
};

/// Gravity, damping, air and thrust over `time`.
void kick(Articulation& articulation, double time);

/// Flies for `time` with no force but the gyroscopic ones.
void drift(Articulation& articulation, double time);
/// About what that will add to its spin in `time`, in unit coordinates. 0 with lopsided wheels.
Vec3 gyroscopic_turn(const Articulation& articulation, double time);
/// The work of one substep of that.
int flight_work(const Articulation& articulation);

}  // namespace pitwall

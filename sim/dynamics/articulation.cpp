#include "sim/dynamics/articulation.hpp"

namespace pitwall {
namespace {

/// Drag opposes each foil's motion, and downforce acts across it, so neither gives energy.
void push_by_air(Articulation& articulation, double time) {
  const Model& model = *articulation.model;
  const Vec6 velocity = articulation.local_velocity(articulation.axes);
  Vec3 force;
  Vec3 torque;
  double resistance = 0;
  for (const AirFoil& foil : model.foils) {
    const Vec3 motion = linear_part(velocity) + cross(angular_part(velocity), foil.centre);
    const double drag = foil.drag * length(motion);
    const double down = foil.downforce * std::max(-motion.z, 0.0);
    const Vec3 push = motion * -drag - cross({1, 0, 0}, motion) * down;
    force += push;
    torque += cross(foil.centre, push);
    const Mat3& inertia = articulation.inverse_mass.free_inertia();
    const double give =
        1 / model.mass + squared(foil.centre) / std::min({inertia.x.x, inertia.y.y, inertia.z.z});
    resistance += (drag + std::abs(down)) * give;
  }
  // Implicit, so that no speed or area makes it overshoot.
  const double span = time / (1 + resistance * time);
  articulation.add_unit_velocity(
      articulation.axes, articulation.inverse_mass.unit_impulse(join(force * span, torque * span)));
}

}  // namespace

Pose Articulation::design_pose() const {
  return {movement.position - axes * model->origin, movement.rotation};
}

void Articulation::place(const Pose& design_pose) {
  movement.rotation = design_pose.rotation;
  movement.position = design_pose.position + matrix_of(design_pose.rotation) * model->origin;
  refresh();
}

void Articulation::refresh() {
  axes = matrix_of(movement.rotation);
  refresh_inverse_mass();
}

void Articulation::refresh_inverse_mass() {
  inverse_mass.set_mass(*model, movement.wheels);
  inverse_mass.set_row_maps(*model, frozen);
}

void Articulation::refresh_wheel_momentum() {
  Vec3 sum;
  for (std::size_t w = 0; w < movement.wheels.size(); ++w) {
    sum += inverse_mass.wheel(w).axial_inertia * movement.wheels[w].spin;
  }
  wheel_momentum = sum;
}

Frame Articulation::collider_frame(const Collider& collider) const {
  if (!collider.turns) return collider.frame;
  return wheel_turn(model->wheels[collider.wheel], movement.wheels[collider.wheel].angle) *
         collider.frame;
}

void Articulation::push(Vec3 impulse, Vec3 point) {
  if (frozen) return;
  add_unit_velocity(axes, inverse_mass.unit_impulse(join(unrotate(axes, impulse), {})));
  twist(cross(point - movement.position, impulse));
}

void Articulation::twist(Vec3 angular_impulse) {
  if (frozen) return;
  add_unit_velocity(axes, inverse_mass.unit_impulse(join({}, unrotate(axes, angular_impulse))));
}

void kick(Articulation& articulation, double time) {
  if (articulation.frozen) return;
  const Model& model = *articulation.model;
  Movement& movement = articulation.movement;
  if (model.linear_damping > 0 || model.angular_damping > 0) {
    movement.velocity = movement.velocity / (1 + model.linear_damping * time);
    movement.spin = movement.spin / (1 + model.angular_damping * time);
  }
  movement.velocity += articulation.gravity * time;
  if (!model.foils.empty()) push_by_air(articulation, time);
  if (articulation.thrust.force > 0) {
    const Vec3 forward = -articulation.axes.z;
    const double short_of_top = articulation.thrust.top_speed - dot(movement.velocity, forward);
    movement.velocity +=
        forward * std::clamp(short_of_top, 0.0, articulation.thrust.force * time / model.mass);
  }
}

}  // namespace pitwall

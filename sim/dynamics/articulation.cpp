#include "sim/dynamics/articulation.hpp"

namespace pitwall {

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
  if (articulation.thrust.force > 0) {
    const Vec3 forward = -articulation.axes.z;
    const double short_of_top = articulation.thrust.top_speed - dot(movement.velocity, forward);
    movement.velocity +=
        forward * std::clamp(short_of_top, 0.0, articulation.thrust.force * time / model.mass);
  }
}

}  // namespace pitwall

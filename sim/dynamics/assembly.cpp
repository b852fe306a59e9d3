#include "sim/dynamics/assembly.hpp"

namespace pitwall {

Pose Assembly::design_pose() const {
  return {movement.position - axes * model->origin, movement.rotation};
}

void Assembly::place(const Pose& design_pose) {
  movement.rotation = design_pose.rotation;
  movement.position = design_pose.position + matrix_of(design_pose.rotation) * model->origin;
  refresh();
}

void Assembly::refresh() {
  axes = matrix_of(movement.rotation);
  refresh_mobility();
}

void Assembly::refresh_mobility() {
  mobility.set_mass(*model, movement.wheels);
  mobility.set_row_maps(*model, frozen);
}

Frame Assembly::collider_frame(const Collider& collider) const {
  if (!collider.turns) return collider.frame;
  return wheel_turn(model->wheels[collider.wheel], movement.wheels[collider.wheel].angle) *
         collider.frame;
}

void Assembly::push(Vec3 impulse, Vec3 point) {
  if (frozen) return;
  add_unit_velocity(axes, mobility.unit_impulse(join(unrotate(axes, impulse), {})));
  twist(cross(point - movement.position, impulse));
}

void Assembly::twist(Vec3 angular_impulse) {
  if (frozen) return;
  add_unit_velocity(axes, mobility.unit_impulse(join({}, unrotate(axes, angular_impulse))));
}

void kick(Assembly& assembly, Vec3 gravity, double time) {
  if (assembly.frozen) return;
  const Model& model = *assembly.model;
  Movement& movement = assembly.movement;
  movement.velocity = movement.velocity / (1 + model.linear_damping * time) + gravity * time;
  movement.spin = movement.spin / (1 + model.angular_damping * time);
  if (assembly.thrust.force > 0) {
    const Vec3 forward = -assembly.axes.z;
    const double short_of_top = assembly.thrust.top_speed - dot(movement.velocity, forward);
    movement.velocity +=
        forward * std::clamp(short_of_top, 0.0, assembly.thrust.force * time / model.mass);
  }
}

}  // namespace pitwall

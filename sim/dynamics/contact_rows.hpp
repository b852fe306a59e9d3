// Turns manifolds into the solver's rows, for any width of vector.
#pragma once

#include "sim/dynamics/contact_batch.hpp"

namespace pitwall {

template <int Width, int Size, int Points>
class ContactRows {
  using L = Lanes<Width>;
  using Float = typename L::Float;
  using Vector = typename L::Vector;
  using Group = typename L::Group;

 public:
  ContactRows(ContactBatch& batch, int first) : batch_(batch), first_(first) {}

  void build(float step) {
    read_points();
    find_tangents();
    write_side(0, normal_, tangent_, position_, centre_);
    if constexpr (Size > side_size) write_other_side();
    write_hinge(step / 2);
    write_carried(step / 2);
  }

 private:
  void put(Column& column, Float value) { L::store(column, first_, value); }

  template <class Part>
  [[nodiscard]] Group gather(Part part) const {
    return L::gather(first_, [&](int lane) -> auto& { return part(*batch_.manifold[lane]); });
  }
  template <class Value>
  [[nodiscard]] Float gather_one(Value value) const {
    return L::gather_one(first_, [&](int lane) { return value(*batch_.manifold[lane]); });
  }
  static Float part_of(const Group& group, int i) {
    return i == 0 ? group.xyz.x : i == 1 ? group.xyz.y : i == 2 ? group.xyz.z : group.w;
  }

  void read_points() {
    const Float count = gather_one([](const Manifold& m) { return static_cast<float>(m.count); });
    const Group facing = gather([](const Manifold& m) -> auto& { return m.facing; });
    const Group surface = gather([](const Manifold& m) -> auto& { return m.surface; });
    const Group approach = gather([](const Manifold& m) -> auto& { return m.approach; });
    normal_ = facing.xyz;
    put(batch_.points, count);
    put(batch_.friction, surface.xyz.x);
    put(batch_.rolling_arm, surface.xyz.z);
    put(batch_.lift, surface.w);
    Float gap[Points];
    Float least = L::all(1e30F);
    for (int i = 0; i < Points; ++i) {
      const Group point = gather([i](const Manifold& m) -> auto& { return m.points[i]; });
      used_[i] = L::only(count > static_cast<float>(i), L::all(1));
      position_[i] = point.xyz;
      gap[i] = point.w;
      least = used_[i] > 0.0F ? L::min(least, gap[i]) : least;
      const Float speed = part_of(approach, i);
      put(batch_.gap[i], gap[i]);
      put(batch_.approach[i], speed);
      // It lands faster than it starts, by what it gains in falling through the gap.
      const Float landing = speed * speed + 2.0F * facing.w * L::max(gap[i], Float{});
      put(batch_.rebound[i], surface.xyz.y * L::sqrt(L::max(landing, Float{})));
    }
    find_centre(gap, least);
  }

  /// The middle of the points that touch. One that is still in the air has no say.
  void find_centre(const Float (&gap)[Points], Float least) {
    constexpr auto per_seam = static_cast<float>(1 / physics_constant("PHYSICS_SEAM_HEIGHT"));
    Vector sum{};
    Float weights{};
    for (int i = 0; i < Points; ++i) {
      const Float weight =
          L::clamp(2.0F - (gap[i] - least) * per_seam, Float{}, L::all(1)) * used_[i];
      sum = sum + position_[i] * weight;
      weights += weight;
    }
    centre_ = sum * L::inverse(weights);
    for (int i = 0; i < Points; ++i) {
      const Vector arm = cross(position_[i] - centre_, normal_);
      put(batch_.twist_arm[i], L::sqrt(dot(arm, arm)));
    }
  }

  /// The first is as near to +X as can be, else to +Z. Without points, both are 0.
  void find_tangents() {
    const Float along_x = L::only(L::abs(normal_.x) < 0.8F, L::all(1));
    const Vector guide{along_x, Float{}, 1.0F - along_x};
    const Vector across = guide - normal_ * dot(guide, normal_);
    tangent_[0] = across * (used_[0] * L::inverse(L::sqrt(dot(across, across))));
    tangent_[1] = cross(normal_, tangent_[0]);
    for (int i = 0; i < 2; ++i) L::store(batch_.tangent_axis[i], first_, tangent_[i]);
  }

  void write_side(int side, Vector normal, const Vector (&tangent)[2],
                  const Vector (&position)[Points], Vector centre) {
    Vector normal_torque[Points];
    for (int p = 0; p < Points; ++p) normal_torque[p] = cross(position[p], normal);
    const Vector tangent_torque[2]{cross(centre, tangent[0]), cross(centre, tangent[1])};
    const LaneSide* sides = batch_.side[side];
    Group map[2][6];
    for (int k = 0; k < 6; ++k) {
      map[0][k] = L::gather(first_, [&](int lane) { return sides[lane].map->columns[k].low; });
      map[1][k] = L::gather(first_, [&](int lane) { return sides[lane].map->columns[k].high; });
    }
#pragma GCC unroll 7
    for (int i = 0; i < side_size; ++i) {
      const auto entry = [&](int k) { return part_of(map[i / 4][k], i % 4); };
      const Vector by_force{entry(0), entry(1), entry(2)};
      const Vector by_torque{entry(3), entry(4), entry(5)};
      const int at = side * side_size + i;
      const Float pressing = dot(by_force, normal);
      for (int p = 0; p < Points; ++p) {
        put(batch_.normal[p].at[at], (pressing + dot(by_torque, normal_torque[p])) * used_[p]);
      }
      for (int t = 0; t < 2; ++t) {
        put(batch_.tangent[t].at[at],
            dot(by_force, tangent[t]) + dot(by_torque, tangent_torque[t]));
      }
      put(batch_.twist.at[at], dot(by_torque, normal));
    }
  }

  void write_other_side() {
    Group axis[3];
    for (int i = 0; i < 3; ++i) {
      axis[i] = gather([i](const Manifold& m) -> auto& { return m.seen_by_other[i]; });
    }
    const Axes<Float> turn{axis[0].xyz, axis[1].xyz, axis[2].xyz};
    const auto seen = [&](Vector point) {
      return Vector{axis[0].w, axis[1].w, axis[2].w} + turn * (point - position_[0]);
    };
    Vector position[Points];
    for (int p = 0; p < Points; ++p) position[p] = seen(position_[p]);
    write_side(1, turn * -normal_, {turn * -tangent_[0], turn * -tangent_[1]}, position,
               seen(centre_));
  }

  /// The row, and so the impulse along it, is in the motor's sense.
  void write_hinge(float half_step) {
    const Group motor = gather([](const Manifold& m) -> auto& { return m.motor; });
    put(batch_.drive_torque, motor.xyz.x);
    put(batch_.brake_torque, motor.xyz.y);
    put(batch_.top_rate, motor.xyz.z);
    const LaneSide* sides = batch_.side[0];
    const Group row[2]{L::gather(first_, [&](int lane) { return sides[lane].map->hinge.low; }),
                       L::gather(first_, [&](int lane) { return sides[lane].map->hinge.high; })};
#pragma GCC unroll 14
    for (int i = 0; i < Size; ++i) {
      put(batch_.hinge.at[i], i < side_size ? part_of(row[i / 4], i % 4) * motor.w : Float{});
    }
    const Float carried = gather_one([](const Manifold& m) { return m.carried.hinge; });
    put(batch_.carried.hinge, carried * motor.w * half_step);
  }

  void write_carried(float half_step) {
    const Group normal = gather([](const Manifold& m) -> auto& { return m.carried.normal; });
    for (int i = 0; i < Points; ++i) put(batch_.carried.normal[i], part_of(normal, i) * half_step);
    const Group grip = gather([](const Manifold& m) -> auto& { return m.carried.grip; });
    for (int i = 0; i < 2; ++i) {
      put(batch_.carried.tangent[i], dot(grip.xyz, tangent_[i]) * half_step);
    }
    put(batch_.carried.twist, grip.w * half_step);
  }

  ContactBatch& batch_;
  int first_;
  Vector normal_;
  Vector tangent_[2];
  Vector position_[Points];
  Float used_[Points];  ///< 1 or 0.
  Vector centre_;
};

}  // namespace pitwall

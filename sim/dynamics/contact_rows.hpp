// Turns a manifold's geometry into the solver's rows, for any width of vector.
#pragma once

#include "sim/dynamics/contact_geometry.hpp"

namespace pitwall {

template <int Width, int Size, int Points>
class ContactRows {
  using L = Lanes<Width>;
  using Float = typename L::Float;
  using Vector = typename L::Vector;
  using Group = typename L::Group;
  using Geometry = ContactGeometry<Width, (Size > side_size), Points>;

 public:
  ContactRows(ContactBatch& batch, int first)
      : batch_(batch), first_(first), geometry_(batch, first) {}

  /// After a search, and then after each drift.
  void update(bool at_search) {
    if (at_search) {
      read_settings();
      geometry_.read_features();
    }
    geometry_.follow(at_search);
    write_side(0, geometry_.normal, geometry_.tangent);
    if constexpr (Size > side_size) {
      const auto reaction = [&](Vector of_a) { return geometry_.other_axes.undo(-of_a); };
      write_side(1, reaction(geometry_.normal),
                 {reaction(geometry_.tangent[0]), reaction(geometry_.tangent[1])});
    }
    write_hinge();
    find_effective_masses();
    if (at_search) read_warm_start();
  }

  /// Works out K from the rows.
  void find_effective_masses() {
    ContactBatch& b = batch_;
    const Float sharers = get(b.sharers);
    const auto response = [&](const LaneRow& first, const LaneRow& second) {
      return product(first, second, 0, 6) * sharers + product(first, second, 6, Size);
    };
    Float diagonal{};
    for (int i = 0; i < Points; ++i) {
      for (int j = 0; j <= i; ++j) put(b.k_normal[i][j], response(b.normal[i], b.normal[j]));
      diagonal +=
          product(b.normal[i], b.normal[i], 0, 6) + product(b.normal[i], b.normal[i], 6, Size);
    }
    put(b.mean_k, diagonal * L::inverse(get(b.points)));
    put(b.k_tangent[0], response(b.tangent[0], b.tangent[0]));
    put(b.k_tangent[1], response(b.tangent[0], b.tangent[1]));
    put(b.k_tangent[2], response(b.tangent[1], b.tangent[1]));
    put(b.k_hinge, response(b.hinge, b.hinge));
    for (int i = 0; i < 2; ++i) put(b.k_hinge_tangent[i], response(b.hinge, b.tangent[i]));
    put(b.per_k_twist, L::inverse(response(b.twist, b.twist)));
    put(b.hinge_inertia, L::inverse(get(b.k_hinge)));
  }

 private:
  [[nodiscard]] Float get(const Column& column) const { return L::load(column, first_); }
  void put(Column& column, Float value) { L::store(column, first_, value); }

  template <class Part>
  [[nodiscard]] Group gather(Part part) const {
    return L::gather(first_, [&](int lane) -> auto& { return part(*batch_.manifold[lane]); });
  }
  static Float part_of(const Group& group, int i) {
    return i == 0 ? group.xyz.x : i == 1 ? group.xyz.y : i == 2 ? group.xyz.z : group.w;
  }

  [[nodiscard]] Float product(const LaneRow& a, const LaneRow& b, int from, int to) const {
    Float sum = get(a.at[from]) * get(b.at[from]);
    for (int i = from + 1; i < to; ++i) sum += get(a.at[i]) * get(b.at[i]);
    return sum;
  }

  void read_settings() {
    const auto tuning_of = [&](int side) {
      return L::gather(first_,
                       [&](int lane) -> auto& { return batch_.side[side][lane].motion->tuning; });
    };
    const Group tuning = tuning_of(0);
    const Group other = Size > side_size ? tuning_of(1) : tuning;
    put(batch_.step, tuning.xyz.x);
    put(batch_.push_rate, tuning.xyz.y);
    put(batch_.relative_softness, L::min(tuning.xyz.z, other.xyz.z));
    put(batch_.tolerance, L::min(tuning.w, other.w));
    const Group surface = gather([](const Manifold& m) -> auto& { return m.surface; });
    put(batch_.friction, surface.xyz.x);
    put(batch_.restitution, surface.xyz.y);
    put(batch_.rolling_arm, surface.xyz.z);
    put(batch_.points, surface.w);
    const Group motor = gather([](const Manifold& m) -> auto& { return m.motor; });
    put(batch_.drive_torque, motor.xyz.x);
    put(batch_.brake_torque, motor.xyz.y);
    put(batch_.top_rate, motor.xyz.z);
    put(batch_.forward, motor.w);
    put(batch_.impact_energy, Float{});
  }

  void write_side(int side, Vector normal, const Vector (&tangent)[2]) {
    const auto& [point, centre] = geometry_.sides[side];
    Vector normal_torque[Points];
    for (int p = 0; p < Points; ++p) normal_torque[p] = cross(point[p], normal);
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
        put(batch_.normal[p].at[at],
            (pressing + dot(by_torque, normal_torque[p])) * geometry_.used[p]);
      }
      for (int t = 0; t < 2; ++t) {
        put(batch_.tangent[t].at[at],
            dot(by_force, tangent[t]) + dot(by_torque, tangent_torque[t]));
      }
      put(batch_.twist.at[at], dot(by_torque, normal));
    }
  }

  /// The row, and so the impulse along it, is in the motor's sense.
  void write_hinge() {
    const LaneSide* sides = batch_.side[0];
    const Group row[2]{L::gather(first_, [&](int lane) { return sides[lane].map->hinge.low; }),
                       L::gather(first_, [&](int lane) { return sides[lane].map->hinge.high; })};
#pragma GCC unroll 14
    for (int i = 0; i < Size; ++i) {
      put(batch_.hinge.at[i],
          i < side_size ? part_of(row[i / 4], i % 4) * get(batch_.forward) : Float{});
    }
  }

  void read_warm_start() {
    const Float half_step = get(batch_.step) * 0.5F;
    LaneImpulses& warm = batch_.warm_start;
    const Group normal = gather([](const Manifold& m) -> auto& { return m.warm_start.normal; });
    for (int i = 0; i < Points; ++i) put(warm.normal[i], part_of(normal, i) * half_step);
    const Group grip = gather([](const Manifold& m) -> auto& { return m.warm_start.grip; });
    for (int i = 0; i < 2; ++i) {
      put(warm.tangent[i], dot(grip.xyz, geometry_.tangent[i]) * half_step);
    }
    put(warm.twist, grip.w * half_step);
    const Float hinge =
        L::gather_one(first_, [&](int lane) { return batch_.manifold[lane]->warm_start.hinge; });
    put(warm.hinge, hinge * get(batch_.forward) * half_step);
  }

  ContactBatch& batch_;
  int first_;
  Geometry geometry_;
};

}  // namespace pitwall

// Follows a manifold's features as its bodies move, so that the rows are those of the present and
// no new search is needed. All is in the frame that body a has now, for any width of vector.
#pragma once

#include "sim/dynamics/contact_batch.hpp"

namespace pitwall {

template <int Width, bool TwoSided, int Points>
class ContactGeometry {
  using L = Lanes<Width>;
  using Float = typename L::Float;
  using Vector = typename L::Vector;
  using Group = typename L::Group;

 public:
  /// Where one side is pushed.
  struct Side {
    Vector point[Points];
    Vector centre;
  };

  ContactGeometry(ContactBatch& batch, int first) : batch_(batch), first_(first) {}

  /// Reads what the search found.
  void read_features() {
    const Group facing = gather([](const Manifold& m) -> auto& { return m.facing; });
    const Group rounding = gather([](const Manifold& m) -> auto& { return m.rounding; });
    put(batch_.fall, facing.w);
    put(batch_.along_x, L::only(L::abs(facing.xyz.x) < 0.8F, L::all(1)));
    Vector point[Points];
    for (int i = 0; i < Points; ++i) {
      const Group found = gather([i](const Manifold& m) -> auto& { return m.points[i]; });
      point[i] = found.xyz;
      put(batch_.gap[i], found.w);
    }
    write_feature(0, facing.xyz, rounding, point);
    if constexpr (TwoSided) {
      const Placement b = other_at_search();
      const Vector shift = gather([](const Manifold& m) -> auto& { return m.meeting; }).xyz;
      for (int i = 0; i < Points; ++i) {
        const Float gap_at_meeting = get(batch_.gap[i]) + dot(shift, facing.xyz);
        point[i] = b.axes.undo(point[i] + shift - facing.xyz * gap_at_meeting - b.origin);
      }
      write_feature(1, b.axes.undo(facing.xyz),
                    gather([](const Manifold& m) -> auto& { return m.other_rounding; }), point);
    }
  }

  /// Finds the normal, the tangents, the points, their gaps and the curves. `at_search` keeps the
  /// gaps that the search found, and measures all later ones from them.
  void follow(bool at_search) {
    const Motion a = motion_of(0);
    const Float half_step = get(batch_.step) * 0.5F;
    Float gap[Points];
    if constexpr (TwoSided) {
      follow_other_body(a, half_step, gap);
    } else {
      follow_statics(a, half_step, gap);
    }
    Float least = L::all(1e30F);
    for (int i = 0; i < Points; ++i) {
      used[i] = L::only(get(batch_.points) > static_cast<float>(i), L::all(1));
      if (at_search) put(batch_.gap_offset[i], get(batch_.gap[i]) - gap[i]);
      gap[i] = at_search ? get(batch_.gap[i]) : gap[i] + get(batch_.gap_offset[i]);
      least = used[i] > 0.0F ? L::min(least, gap[i]) : least;
      put(batch_.gap[i], gap[i]);
      L::store(batch_.position[i], first_, sides[0].point[i]);
    }
    L::store(batch_.normal_axis, first_, normal);
    find_centre(gap, least);
    find_tangents();
    find_tangent_curves(a.spin, half_step);
  }

  Vector normal;
  Vector tangent[2];
  Float used[Points];  ///< 1 or 0.
  Side sides[2];       ///< Side b's are in b's frame.
  Axes<Float> other_axes;

 private:
  struct Placement {
    Axes<Float> axes;
    Vector origin;
  };
  struct Motion {
    Placement moved;  ///< Since the search.
    Vector velocity, spin;
    Float elapsed, substep;  ///< As shares of the search.
  };

  [[nodiscard]] Float get(const Column& column) const { return L::load(column, first_); }
  [[nodiscard]] Vector get(const Triple<Column>& columns) const { return L::load(columns, first_); }
  void put(Column& column, Float value) { L::store(column, first_, value); }

  template <class Part>
  [[nodiscard]] Group gather(Part part) const {
    return L::gather(first_, [&](int lane) -> auto& { return part(*batch_.manifold[lane]); });
  }

  static Placement placement(const Group& x, const Group& y, const Group& z) {
    return {{x.xyz, y.xyz, z.xyz}, {x.w, y.w, z.w}};
  }

  [[nodiscard]] Placement other_at_search() const {
    const auto axis = [&](int i) {
      return gather([i](const Manifold& m) -> auto& { return m.other_frame[i]; });
    };
    return placement(axis(0), axis(1), axis(2));
  }

  [[nodiscard]] Motion motion_of(int side) const {
    const auto read = [&](auto part) {
      return L::gather(first_, [&](int lane) { return part(*batch_.side[side][lane].motion); });
    };
    const auto axis = [&](int i) { return read([i](const LaneBody& b) { return b.axes[i]; }); };
    const Group velocity = read([](const LaneBody& b) { return b.velocity; });
    const Group spin = read([](const LaneBody& b) { return b.spin; });
    return {placement(axis(0), axis(1), axis(2)), velocity.xyz, spin.xyz, velocity.w, spin.w};
  }

  /// From an anchor to the point of its circle or sphere that lies farthest along `toward`.
  static Vector spoke(Vector axis, Float radius, Vector toward) {
    const Vector outward = toward - axis * dot(axis, toward);
    return outward * (radius / L::sqrt(L::max(dot(outward, outward), L::all(1e-12F))));
  }
  [[nodiscard]] Vector spoke(int side, Vector toward) const {
    return spoke(get(batch_.feature[side].axis), get(batch_.feature[side].radius), toward);
  }
  static Vector centripetal(Vector spin, Vector arm) { return cross(spin, cross(spin, arm)); }

  void write_feature(int side, Vector facing, const Group& rounding,
                     const Vector (&point)[Points]) {
    LaneFeature& feature = batch_.feature[side];
    L::store(feature.normal, first_, facing);
    L::store(feature.axis, first_, rounding.xyz);
    put(feature.radius, rounding.w);
    const Vector to_surface = spoke(rounding.xyz, rounding.w, side == 0 ? -facing : facing);
    for (int i = 0; i < Points; ++i) L::store(feature.anchor[i], first_, point[i] - to_surface);
  }

  /// The static geometry is the tangent plane of its `SurfaceCurve`, at the place that a has
  /// reached.
  void follow_statics(const Motion& a, Float half_step, Float (&gap)[Points]) {
    const Group turn = gather([](const Manifold& m) -> auto& { return m.curve.turn; });
    const Group shape = gather([](const Manifold& m) -> auto& { return m.curve.shape; });
    const Float knot = shape.xyz.x;
    const Float steps[2]{shape.xyz.y, shape.xyz.z};
    const Float early_rate = (1.0F - knot) / knot;
    const Float late_rate = shape.w;
    const auto turned = [&](Float time) {
      return early_rate * L::min(time, knot) + late_rate * L::max(time - knot, Float{});
    };
    const auto risen = [&](Float time) {
      const Float early = L::min(time, knot);
      const Float late = L::max(time - knot, Float{});
      return (early_rate * early * early + late_rate * late * late) * 0.5F + (1.0F - knot) * late;
    };
    const Float share = turned(a.elapsed);
    const Float risen_now = risen(a.elapsed);
    const Float plane_shift = turn.w * (risen_now - share * a.elapsed);
    const Float next_rise = turn.w * (risen(a.elapsed + a.substep) - risen_now - share * a.substep);

    const Vector start = get(batch_.feature[0].normal);
    const Vector blend = start + turn.xyz * share;
    const Vector plane = blend * L::inverse(L::sqrt(dot(blend, blend)));
    normal = a.moved.axes.undo(plane);
    spoke_ = spoke(0, -normal);
    const Float height = dot(plane, a.moved.origin) + plane_shift;
    const Float per_step = 0.5F / half_step;
    for (int i = 0; i < Points; ++i) {
      const Vector anchor = get(batch_.feature[0].anchor[i]);
      const Float step = i < 2 ? steps[i] : Float{};
      sides[0].point[i] = anchor + spoke_;
      gap[i] =
          dot(normal, sides[0].point[i]) - dot(plane - start, anchor) + (height + step * a.elapsed);
      put(batch_.normal_curve[i], dot(normal, centripetal(a.spin, anchor)) * half_step +
                                      (next_rise + step * a.substep) * per_step);
    }
  }

  void follow_other_body(const Motion& a, Float half_step, Float (&gap)[Points]) {
    const Motion b = motion_of(1);
    const Placement start = other_at_search();
    const auto seen = [&](Vector of_b) { return a.moved.axes.undo(start.axes * of_b); };
    other_axes = {seen(b.moved.axes.x), seen(b.moved.axes.y), seen(b.moved.axes.z)};
    const Vector origin =
        a.moved.axes.undo(start.origin + start.axes * b.moved.origin - a.moved.origin);
    const Vector velocity = other_axes * b.velocity;
    const Vector spin = other_axes * b.spin;
    other_spin_ = b.spin;

    const Float face_of = gather([](const Manifold& m) -> auto& { return m.meeting; }).w;
    const auto of_a = face_of > 0.0F;
    const auto of_b = face_of < 0.0F;
    const Vector first = get(batch_.feature[0].normal);
    normal = L::choose(
        of_a, first,
        L::choose(of_b, other_axes * get(batch_.feature[1].normal), a.moved.axes.undo(first)));
    const Vector turning = cross(L::choose(of_a, a.spin, L::choose(of_b, spin, Vector{})), normal);
    spoke_ = spoke(0, -normal);
    other_spoke_ = spoke(1, other_axes.undo(normal));
    for (int i = 0; i < Points; ++i) {
      const Vector anchor = get(batch_.feature[0].anchor[i]);
      const Vector arm = other_axes * get(batch_.feature[1].anchor[i]);
      const Vector on_a = anchor + spoke_;
      const Vector on_b = origin + arm + other_axes * other_spoke_;
      gap[i] = dot(normal, on_a - on_b);
      // A face is pushed wherever the other side's point has slid to.
      sides[0].point[i] = L::choose(of_a, on_b + normal * gap[i], on_a);
      sides[1].point[i] = other_axes.undo(L::choose(of_b, on_a - normal * gap[i], on_b) - origin);
      const Vector apart = a.velocity + cross(a.spin, anchor) - velocity - cross(spin, arm);
      const Float bending = dot(normal, centripetal(a.spin, anchor) - centripetal(spin, arm));
      put(batch_.normal_curve[i], (bending + 2.0F * dot(turning, apart)) * half_step);
    }
  }

  /// The middle of the points that touch. One that is still in the air has no say.
  void find_centre(const Float (&gap)[Points], Float least) {
    constexpr auto per_seam = static_cast<float>(1 / physics.seam_height);
    Float weight[Points];
    Float weights{};
    for (int i = 0; i < Points; ++i) {
      weight[i] = L::clamp(2.0F - (gap[i] - least) * per_seam, Float{}, L::all(1)) * used[i];
      weights += weight[i];
    }
    const Float per_weight = L::inverse(weights);
    for (int side = 0; side < (TwoSided ? 2 : 1); ++side) {
      Vector sum{};
      for (int i = 0; i < Points; ++i) sum = sum + sides[side].point[i] * weight[i];
      sides[side].centre = sum * per_weight;
    }
    for (int i = 0; i < Points; ++i) {
      const Vector arm = cross(sides[0].point[i] - sides[0].centre, normal);
      put(batch_.twist_arm[i], L::sqrt(dot(arm, arm)));
    }
  }

  /// Without points, both are 0.
  void find_tangents() {
    const Vector guide{get(batch_.along_x), Float{}, 1.0F - get(batch_.along_x)};
    const Vector across = guide - normal * dot(guide, normal);
    tangent[0] = across * (used[0] * L::inverse(L::sqrt(dot(across, across))));
    tangent[1] = cross(normal, tangent[0]);
    for (int i = 0; i < 2; ++i) L::store(batch_.tangent_axis[i], first_, tangent[i]);
  }

  /// Friction must hold over the whole drift, or a block would creep outward on a turntable.
  void find_tangent_curves(Vector spin, Float half_step) {
    Vector bending = centripetal(spin, sides[0].centre - spoke_);
    if constexpr (TwoSided) {
      bending = bending - other_axes * centripetal(other_spin_, sides[1].centre - other_spoke_);
    }
    const Vector steering = cross(cross(spin, get(batch_.feature[0].axis)), spoke_);
    for (int i = 0; i < 2; ++i) {
      put(batch_.tangent_curve[i], dot(tangent[i], bending) * half_step);
      put(batch_.precession[i], dot(tangent[i], steering) * (half_step * get(batch_.forward)));
    }
  }

  ContactBatch& batch_;
  int first_;
  Vector spoke_;
  Vector other_spoke_;  ///< In b's frame, as is the next.
  Vector other_spin_;
};

}  // namespace pitwall

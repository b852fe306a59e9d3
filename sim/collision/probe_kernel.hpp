// One block of probes, for any width of vector. probe.hpp gives the idea.
#pragma once

#include "sim/collision/probe.hpp"

namespace pitwall {

template <int Width>
class ProbeLanes {
  using L = Lanes<Width>;
  using Float = typename L::Float;
  using Mask = typename L::Mask;
  using Vector = typename L::Vector;

  static constexpr float far = 1e30F;
  static constexpr auto seam = static_cast<float>(physics.seam_height);
  static constexpr auto margin = static_cast<float>(physics.contact_margin);
  static constexpr auto crease = static_cast<float>(physics.smooth_crease);
  static constexpr auto most_tilt = static_cast<float>(physics.probe_tilt);
  static constexpr auto least_rounding = static_cast<float>(physics.least_rounding);

 public:
  ProbeLanes(const ProbeBlock& block, int first, const ProbeQuery& query)
      : query_(query),
        first_(first),
        centre_(L::load(block.centre, first)),
        half_(L::load(block.half, first)),
        axis_(L::load(block.axis, first)),
        half_length_(L::load(block.half_length, first)),
        radius_(L::load(block.radius, first)),
        travel_(velocity_at(centre_) * L::all(query.step)),
        swing_per_rate_(query.step * (L::load(block.reach, first) +
                                      0.5F * query.turn * L::load(block.offset, first))),
        margin_(margin + swing_per_rate_ * (query.turn / query.step)),
        midway_(centre_ + travel_ * L::all(0.5F)),
        room_(half_ + L::abs(travel_) * L::all(0.5F) + Vector{margin_, margin_, margin_}) {}

  void run(Probe* probes) {
    for (int i = 0; i < query_.face_count; ++i) look_at(query_.faces[i]);
    if (L::any(least_gap_ < far)) return conclude(probes);
    for (int i = 0; i < Width; ++i) probes[first_ + i].finding.points = 0;
  }

 private:
  /// The triangle that is most squarely under one end of the cylinder.
  struct Support {
    Float inside = L::all(-far);
    Vector normal{};
    Float gap{};
    Float body{};
  };

  struct End {
    Mask touches;
    Vector point;
    Float gap, step, approach, body;
  };

  [[nodiscard]] Vector velocity_at(Vector point) const {
    return L::all(query_.velocity) + cross(L::all(query_.spin), point);
  }
  static Vector plane_of(const ProbeFace& face, int i) {
    return {L::all(face.x[i]), L::all(face.y[i]), L::all(face.z[i])};
  }
  /// From the centre to the middle of the line that faces a plane.
  [[nodiscard]] Vector spoke(Vector normal, Float tilt, Float upright) const {
    return (axis_ * tilt - normal) * (radius_ / upright);
  }
  static Float upright_of(Float tilt) {
    return L::sqrt(L::max(1.0F - tilt * tilt, L::all(1e-12F)));
  }

  void look_at(const ProbeFace& face) {
    const Vector front = plane_of(face, 0);
    const Float signed_height = dot(front, centre_) - face.offset[0];
    const Float side = signed_height < 0.0F ? L::all(-1) : L::all(1);
    const Float height = L::abs(signed_height);
    const Float rise = dot(front, travel_) * side;
    // A turn about the face's normal brings nothing nearer to it.
    const Vector tipping = cross(L::all(query_.spin), front);
    const Float within =
        margin + L::sqrt(dot(tipping, tipping)) * swing_per_rate_ + L::max(-rise, Float{});
    const Float box_gap = height - dot(L::abs(front), half_);
    Mask close = box_gap <= within + static_cast<float>(probe_slack);
    if (!L::any(close)) return;

    for (int i = 1; i < 4; ++i) {
      const Vector inward = plane_of(face, i);
      close = L::both(close, dot(inward, midway_) + dot(L::abs(inward), room_) >= face.offset[i]);
    }
    if (!L::any(close)) return;

    const Vector normal = front * side;
    const Float tilt = dot(normal, axis_);
    const Float upright = upright_of(tilt);
    const Vector foot = centre_ + spoke(normal, tilt, upright);
    Float inside[2]{L::all(far), L::all(far)};
    Float inside_at_start[2]{L::all(far), L::all(far)};
    for (int i = 1; i < 4; ++i) {
      const Vector inward = plane_of(face, i);
      const Float middle = dot(inward, foot) - face.offset[i];
      const Float spread = dot(inward, axis_) * half_length_;
      const Float advance = dot(inward, travel_);
      inside_at_start[0] = L::min(inside_at_start[0], middle - spread);
      inside_at_start[1] = L::min(inside_at_start[1], middle + spread);
      inside[0] = L::min(inside[0], middle - spread + advance);
      inside[1] = L::min(inside[1], middle + spread + advance);
    }
    const Float line_gap = height - radius_ * upright;
    const Float lean = tilt * half_length_;
    const Float gap = radius_ > 0.0F ? line_gap - L::abs(lean) : box_gap;
    const Mask near = L::both(close, gap <= within);
    least_gap_ = near ? L::min(least_gap_, gap + rise) : least_gap_;
    widen(near, normal);
    first_surface_ = close ? L::min(first_surface_, L::all(face.surface)) : first_surface_;
    last_surface_ = close ? L::max(last_surface_, L::all(face.surface)) : last_surface_;
    for (int i = 0; i < 2; ++i) {
      const Float end_gap = i == 0 ? line_gap - lean : line_gap + lean;
      offer(starts_[i], close, {inside_at_start[i], normal, end_gap, Float{}});
      offer(ends_[i], close, {inside[i], normal, end_gap + rise, L::all(face.body)});
    }
  }

  void widen(Mask where, const Vector& n) {
    const Vector& low = least_normal_;
    const Vector& high = most_normal_;
    least_normal_ =
        L::choose(where, {L::min(low.x, n.x), L::min(low.y, n.y), L::min(low.z, n.z)}, low);
    most_normal_ =
        L::choose(where, {L::max(high.x, n.x), L::max(high.y, n.y), L::max(high.z, n.z)}, high);
  }

  static void offer(Support& best, Mask close, const Support& other) {
    const Mask better = L::both(close, other.inside > best.inside);
    best = {better ? other.inside : best.inside, L::choose(better, other.normal, best.normal),
            better ? other.gap : best.gap, better ? other.body : best.body};
  }

  /// Whether all that is near is one smooth surface, with the cylinder's side well over it.
  Mask rests(Mask near, Float tilt) {
    for (int i = 0; i < 2; ++i) {
      widen(near, starts_[i].normal);
      widen(near, ends_[i].normal);
    }
    const Vector fan = most_normal_ - least_normal_;
    const Float angle = L::sqrt(dot(fan, fan));
    // Past a crease, a neighbour's plane rises over the surface by the angle times the distance.
    const Float no_step =
        L::min(ends_[0].gap, ends_[1].gap) - seam - angle * (2.0F * L::sqrt(dot(room_, room_)));
    const Float most_angle = first_surface_ == last_surface_
                                 ? L::all(static_cast<float>(physics.smooth_turn))
                                 : L::all(crease);
    const Float inside = L::min(ends_[0].inside, ends_[1].inside);
    const Mask on_its_side = L::abs(tilt) * L::max(half_length_, radius_) < most_tilt * radius_;
    return L::both(L::both(angle <= most_angle, least_gap_ >= no_step),
                   L::both(inside >= -crease * radius_, on_its_side));
  }

  /// An end that is in the air has no say.
  static Vector normal_of(const Support (&supports)[2]) {
    const Float least = L::min(supports[0].gap, supports[1].gap);
    const auto weighted = [&](const Support& support) {
      const Float higher = (support.gap - least) * (1 / seam);
      return support.normal * L::clamp(2.0F - higher, Float{}, L::all(1));
    };
    return unit(weighted(supports[0]) + weighted(supports[1]));
  }

  void conclude(Probe* probes) {
    const Vector normal = normal_of(starts_);
    const Vector normal_change = normal_of(ends_) - normal;
    const Float rise_change = dot(normal_change, travel_);
    const Float rise = dot(normal, travel_);
    const Float bent[2]{ends_[0].gap - starts_[0].gap - rise, ends_[1].gap - starts_[1].gap - rise};
    // Where the planes are as good as parallel, they cross in the middle.
    const Float late = 0.5F + ((bent[0] + bent[1]) - rise_change) * 0.5F * rise_change /
                                  (rise_change * rise_change + 1e-12F);
    const Float knot = 1.0F - L::clamp(late, L::all(least_rounding), L::all(1 - least_rounding));

    const Float tilt = dot(normal, axis_);
    const Mask near = least_gap_ < far;
    const Vector foot = centre_ + spoke(normal, tilt, upright_of(tilt));
    End ends[2];
    for (int i = 0; i < 2; ++i) {
      const Vector point = foot + axis_ * (i == 0 ? -half_length_ : half_length_);
      ends[i] = {L::min(starts_[i].gap, ends_[i].gap) <= margin_,
                 point,
                 starts_[i].gap,
                 bent[i] - rise_change * (1.0F - knot),
                 -dot(normal, velocity_at(point)),
                 ends_[i].body};
    }
    const Mask swap = L::both(
        ends[1].touches, L::either(!ends[0].touches, rank(ends[1].point) < rank(ends[0].point)));
    const Mask both = L::both(ends[0].touches, ends[1].touches);
    const End first = choose(swap, ends[1], ends[0]);
    const End second = choose(both, choose(swap, ends[0], ends[1]),
                              End{Mask{}, Vector{}, Float{}, Float{}, Float{}, first.body});
    const Float count = L::only(ends[0].touches, L::all(1)) + L::only(ends[1].touches, L::all(1));
    const Float points = L::only(near, rests(near, tilt) ? count : L::all(Probe::unsure));
    write({normal, points}, [&](int lane) { return &probes[lane].finding; });
    write({normal_change, rise_change}, [&](int lane) { return &probes[lane].curve.turn; });
    write({{knot, first.step, second.step}, knot / (1.0F - knot)},
          [&](int lane) { return &probes[lane].curve.shape; });
    write({first.point, first.gap}, [&](int lane) { return &probes[lane].points[0]; });
    write({second.point, second.gap}, [&](int lane) { return &probes[lane].points[1]; });
    write({{first.approach, second.approach, first.body}, second.body},
          [&](int lane) { return &probes[lane].details; });
  }

  static Vector unit(Vector a) { return a * L::inverse(L::sqrt(dot(a, a))); }

  static Float rank(Vector p) { return dot(L::all(body_order_weights), {L::abs(p.x), p.y, p.z}); }

  static End choose(Mask first, const End& a, const End& b) {
    return {Mask{},
            L::choose(first, a.point, b.point),
            first ? a.gap : b.gap,
            first ? a.step : b.step,
            first ? a.approach : b.approach,
            first ? a.body : b.body};
  }

  template <class Place>
  void write(const typename L::Group& group, Place place) const {
    L::scatter(first_, group, [&](int lane, Four four) {
      __builtin_memcpy(static_cast<void*>(place(lane)), &four, sizeof four);
    });
  }

  const ProbeQuery& query_;
  int first_;
  Vector centre_, half_, axis_;
  Float half_length_, radius_;
  Vector travel_;
  Float swing_per_rate_;  ///< How far a point of it may stray from that, for each rad/s of turning.
  Float margin_;
  /// The middle and half the size of a box that holds the collider and its margin all the step.
  Vector midway_, room_;

  Support starts_[2];
  Support ends_[2];
  Float first_surface_ = L::all(far);
  Float last_surface_ = L::all(-far);
  // Of the triangles within the margin.
  Float least_gap_ = L::all(far);
  Vector least_normal_ = L::all(Float3{2, 2, 2});
  Vector most_normal_ = L::all(Float3{-2, -2, -2});
};

template <int Width>
[[gnu::flatten]] void run_probe_kernel(const ProbeBlock& block, const ProbeQuery& query,
                                       Probe* probes) {
  for (int first = 0; first < block.lanes; first += Width) {
    ProbeLanes<Width>(block, first, query).run(probes);
  }
}

}  // namespace pitwall

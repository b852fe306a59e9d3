// One pass over one batch, for any width of vector. Impulses add up over both halves of a substep,
// so the second half can take back what the first gave.
#pragma once

#include "sim/dynamics/contact_rows.hpp"
#include "sim/dynamics/friction_kernel.hpp"
#include "sim/dynamics/normal_kernel.hpp"

namespace pitwall {

template <int Width, int Size, int Points>
class ContactLanes {
  using L = Lanes<Width>;
  using Float = typename L::Float;
  using Mask = typename L::Mask;
  using Friction = FrictionProblem<Width>;
  using Pair = typename Friction::Pair;

  static constexpr auto impact_speed = static_cast<float>(physics.impact_speed);

 public:
  ContactLanes(ContactBatch& batch, int first, const ContactCall& call)
      : batch_(batch),
        call_(call),
        first_(first),
        chosen_(L::mask_of(call.lanes, first)),
        sharers_(get(batch.sharers)) {}

  /// One iteration. Gives the lanes that it changed by more than their tolerance.
  LaneBits iterate() {
    gather();
    Float start[Size];
    for (int i = 0; i < Size; ++i) start[i] = velocity_[i];
    if (call_.pass != ContactPass::friction) solve_normals();
    if (call_.pass != ContactPass::restitution && has_grip_or_drive()) solve_friction_and_hinge();
    Float residual{};
    for (int i = 0; i < Size; ++i) {
      const Float change = velocity_[i] - start[i];
      put(batch_.change.at[i], change);
      residual += change * change;
    }
    return L::bits_of(residual > get(batch_.tolerance), first_);
  }

  /// Gives the lanes with a point that closes fast enough to bounce.
  LaneBits begin_first_half() {
    ContactBatch& b = batch_;
    gather();
    const Float step = get(b.step);
    const Float per_step = 1.0F / step;
    typename L::Vector turns[Size / side_size];
    for (int side = 0; side < Size / side_size; ++side) {
      turns[side] =
          L::gather(first_, [&](int lane) { return b.side[side][lane].motion->mean_turn; }).xyz;
    }
    const auto gyroscopic = [&](const LaneRow& row) {
      Float sum{};
      for (int side = 0; side < Size / side_size; ++side) {
        const Column* angular = &row.at[side * side_size + 3];
        sum += dot({get(angular[0]), get(angular[1]), get(angular[2])}, turns[side]);
      }
      return sum;
    };
    Mask impacts{};
    // One softness for all its points, so that equal overlaps carry equal loads.
    const Float softness = get(b.mean_k) * get(b.relative_softness);
    for (int i = 0; i < Points; ++i) {
      const Float gap = get(b.gap[i]);
      const Float room = L::max(gap, Float{});
      // Gravity has already had its half kick.
      const Float approach = -speed(b.normal[i]) - get(b.fall) * (0.5F * step);
      const Mask impact = L::both(approach > impact_speed, get(b.points) > static_cast<float>(i));
      const Float push_out = L::clamp(gap * get(b.push_rate),
                                      L::all(-static_cast<float>(physics.push_out_speed)), Float{});
      // An impact may stop the spin that would have carried its point clear.
      const Float bend = get(b.normal_curve[i]) + gyroscopic(b.normal[i]);
      const Float curve = impact ? L::min(bend, Float{}) : bend;
      impacts = L::either(impacts, impact);
      put(b.approach[i], L::only(impact, approach));
      put(b.normal_bias[i], room * per_step + L::only(!impact, push_out) + curve);
      // An impact is rigid, or a dart would sink through a plate. So it must not push out as well.
      put(b.softness[i], L::only(!impact, softness));
      put(b.bounce[i], Float{});
    }
    for (int i = 0; i < Points; ++i) {
      // It lands faster than it starts, by what it gains in falling through the gap.
      const Float approach = get(b.approach[i]);
      const Float landing =
          approach * approach + 2.0F * get(b.fall) * L::max(get(b.gap[i]), Float{});
      put(b.rebound[i],
          L::any(impacts) ? get(b.restitution) * L::sqrt(L::max(landing, Float{})) : Float{});
    }
    const Float rate = speed(b.hinge);
    for (int i = 0; i < 2; ++i) {
      put(b.tangent_bias[i],
          get(b.tangent_curve[i]) + gyroscopic(b.tangent[i]) + get(b.precession[i]) * rate);
    }
    const Float rolling = L::abs(rate) * get(b.feature[0].radius);
    put(b.creep_speed, L::only(!impacts, rolling * static_cast<float>(physics.rolling_creep)));
    warm_start(false);
    return L::bits_of(impacts, first_);
  }

  void begin_second_half() {
    ContactBatch& b = batch_;
    if (b.impacts != 0) note_compression();
    const Float rate = static_cast<float>(physics.touch_rate) / get(b.step);
    for (int i = 0; i < Points; ++i) {
      const Float closing = L::max(get(b.gap[i]), Float{}) * rate;
      // A point that has pushed may lose speed along the new normal, but must never be pulled in:
      // that would be an impulse along one normal taken back along another, which can make energy.
      const Mask arrived = L::either(get(b.total.normal[i]) > 0.0F, closing <= get(b.approach[i]));
      put(b.normal_bias[i], L::only(!arrived, closing));
      put(b.approach[i], L::only(arrived, get(b.approach[i])));
      put(b.softness[i], Float{});
    }
    for (Column& bias : b.tangent_bias) put(bias, Float{});
    warm_start(true);
  }

  [[nodiscard]] LaneBits find_impacts() const {
    Mask found{};
    for (int i = 0; i < Points; ++i) {
      found = L::either(
          found, L::both(get(batch_.approach[i]) > 0.0F, get(batch_.total.normal[i]) > 0.0F));
    }
    return L::bits_of(found, first_);
  }

  /// The force of a blow is gone by the next substep, so after one no force grows.
  void carry() {
    ContactBatch& b = batch_;
    Float energy = get(b.impact_energy);
    for (int i = 0; i < Points && b.impacts != 0; ++i) {
      const Float leaving = L::only(get(b.bounce[i]) > 0.0F, get(b.rebound[i]));
      energy += (get(b.total.normal[i]) + get(b.bounce[i])) *
                L::max(get(b.approach[i]) - leaving, Float{}) * 0.5F;
    }
    put(b.impact_energy, energy);
    Mask held = chosen_;
    for (int i = 0; i < Points && Size > side_size; ++i) {
      held = L::either(held, L::both(get(b.points) > static_cast<float>(i),
                                     get(b.gap[i]) < -static_cast<float>(physics.deep_overlap)));
    }
    const auto keep = [&](Column& warm, const Column& total) {
      const Float half = get(total) * 0.5F;
      const Float before = L::abs(get(warm));
      put(warm, held ? L::clamp(half, -before, before) : half);
    };
    for (int i = 0; i < Points; ++i) keep(b.warm_start.normal[i], b.total.normal[i]);
    keep(b.warm_start.twist, b.total.twist);
    keep(b.warm_start.hinge, b.total.hinge);
    const Pair before{get(b.warm_start.tangent[0]), get(b.warm_start.tangent[1])};
    const Pair half{get(b.total.tangent[0]) * 0.5F, get(b.total.tangent[1]) * 0.5F};
    Float share = L::all(1);
    if (L::any(held)) {
      const Float ratio = Friction::dot(before, before) * L::inverse(Friction::dot(half, half));
      share = held ? L::sqrt(L::min(ratio, share)) : share;
    }
    put(b.warm_start.tangent[0], half.u * share);
    put(b.warm_start.tangent[1], half.v * share);
  }

  /// Adds the change that the last pass left in the batch.
  void add_change() const {
    const Float share = sharers_ > 1.0F ? L::all(0.5F) : L::all(1);
    Four* added = call_.added;
    for (int side = 0; side < Size / side_size; ++side) {
      const Column* change = batch_.change.at + std::ptrdiff_t{side} * side_size;
      const LaneSide* sides = batch_.side[side];
      const auto body = [&](int i) { return L::only(chosen_, get(change[i]) * share); };
      const Float wheel = L::only(chosen_, get(change[6]));
      L::scatter(first_, {{body(0), body(1), body(2)}, body(3)},
                 [&](int lane, Four four) { added[sides[lane].body] += four; });
      // The last two of a body's numbers are never read, and only the third of a wheel's.
      L::scatter(first_, {{body(4), body(5), wheel}, Float{}}, [&](int lane, Four four) {
        added[sides[lane].body + 1] += four;
        added[sides[lane].wheel] += four;
      });
    }
  }

 private:
  [[nodiscard]] Float get(const Column& column) const { return L::load(column, first_); }
  void put(Column& column, Float value) { L::store(column, first_, value); }

  void gather() {
    const Four* velocities = call_.velocities;
    for (int side = 0; side < Size / side_size; ++side) {
      const LaneSide* sides = batch_.side[side];
      const auto low = L::gather(first_, [&](int lane) { return velocities[sides[lane].body]; });
      const auto high =
          L::gather(first_, [&](int lane) { return velocities[sides[lane].body + 1]; });
      const Float wheel =
          L::gather_one(first_, [&](int lane) { return velocities[sides[lane].wheel][2]; });
      const Float all[]{low.xyz.x, low.xyz.y, low.xyz.z, low.w, high.xyz.x, high.xyz.y, wheel};
      for (int i = 0; i < side_size; ++i) velocity_[side * side_size + i] = all[i];
    }
  }

  /// Summed as a tree, since a pass waits on each speed in turn.
  [[nodiscard]] Float speed(const LaneRow& row) const {
    const auto term = [&](int i) { return get(row.at[i]) * velocity_[i]; };
    const auto side = [&](int i) {
      return ((term(i) + term(i + 1)) + (term(i + 2) + term(i + 3))) +
             ((term(i + 4) + term(i + 5)) + term(i + 6));
    };
    if constexpr (Size == side_size) {
      return side(0);
    } else {
      return side(0) + side(side_size);
    }
  }

  void push(const LaneRow& row, Float impulse) {
    const Float shared = impulse * sharers_;
    for (int i = 0; i < Size; ++i) velocity_[i] += get(row.at[i]) * (i < 6 ? shared : impulse);
  }

  void set_impulse(const LaneRow& row, Column& total, Float impulse) {
    const Float before = get(total);
    push(row, impulse - before);
    put(total, chosen_ ? impulse : before);
  }

  void warm_start(bool second_half) {
    ContactBatch& b = batch_;
    for (int i = 0; i < Size; ++i) velocity_[i] = Float{};
    const auto apply = [&](const LaneRow& row, const Column& warm, Column& total) {
      push(row, get(warm));
      put(total, second_half ? get(total) + get(warm) : get(warm));
    };
    for (int i = 0; i < Points; ++i) apply(b.normal[i], b.warm_start.normal[i], b.total.normal[i]);
    for (int i = 0; i < 2; ++i) apply(b.tangent[i], b.warm_start.tangent[i], b.total.tangent[i]);
    apply(b.twist, b.warm_start.twist, b.total.twist);
    apply(b.hinge, b.warm_start.hinge, b.total.hinge);
    for (int i = 0; i < Size; ++i) put(b.change.at[i], velocity_[i]);
    prepare_friction();
  }

  /// Takes the load that the warm start gives as the one that the wheel will carry.
  void prepare_friction() {
    ContactBatch& b = batch_;
    Float load{};
    for (int i = 0; i < Points; ++i) load += get(b.total.normal[i]);
    put(b.creep, L::min(get(b.creep_speed) * L::inverse(load * get(b.friction)),
                        get(b.k_tangent[0]) + get(b.k_tangent[2])));
    const Pair coupling{get(b.k_hinge_tangent[0]), get(b.k_hinge_tangent[1])};
    const Pair grip = friction_problem().divide(coupling);
    const Float k_hinge = get(b.k_hinge);
    put(b.gripping_inertia,
        L::inverse(L::max(k_hinge - Friction::dot(grip, coupling), 1e-4F * k_hinge)));
    put(b.grip[0], grip.u);
    put(b.grip[1], grip.v);
  }

  [[nodiscard]] Friction friction_problem() const {
    const Float creep = get(batch_.creep);
    return {get(batch_.k_tangent[0]) + creep, get(batch_.k_tangent[1]),
            get(batch_.k_tangent[2]) + creep};
  }

  void solve_normals() {
    ContactBatch& b = batch_;
    const bool bounces = call_.pass == ContactPass::restitution;
    Column* totals = bounces ? b.bounce : b.total.normal;
    NormalProblem<Width, Points> problem;
    for (int i = 0; i < Points; ++i) {
      for (int j = 0; j <= i; ++j) problem.k[i][j] = problem.k[j][i] = get(b.k_normal[i][j]);
      problem.active[i] = get(b.points) > static_cast<float>(i);
      if (bounces) problem.active[i] = L::both(problem.active[i], get(b.approach[i]) > 0.0F);
      problem.softness[i] = get(b.softness[i]);
      problem.speed[i] =
          speed(b.normal[i]) + (bounces ? -get(b.rebound[i]) : get(b.normal_bias[i]));
      problem.start.at[i] = get(totals[i]);
    }
    auto solved = problem.solve(call_.order_policy);
    if (bounces) limit_bounce(solved.at);
    for (int i = 0; i < Points; ++i) set_impulse(b.normal[i], totals[i], solved.at[i]);
  }

  /// The energy that the first half took from the points that close fast.
  void note_compression() {
    ContactBatch& b = batch_;
    gather();
    Float energy{};
    for (int i = 0; i < Points; ++i) {
      const Mask impact = get(b.approach[i]) > 0.0F;
      // Less gravity's two kicks, which the drift's fall no longer matches once it is cut short.
      const Float before = get(b.approach[i]) - get(b.fall) * (0.5F * get(b.step));
      const Float closing = L::only(impact, -speed(b.normal[i]));
      energy += get(b.total.normal[i]) * L::only(impact, before + get(b.normal_bias[i]) - closing);
      put(b.closing[i], closing);
    }
    put(b.compression, energy * 0.5F);
  }

  /// Stronge's rule caps Newton's: no manifold gives back more than its restitution squared times
  /// the energy that it took. Newton's alone makes energy while the bodies turn.
  void limit_bounce(Float (&bounce)[Points]) const {
    Float taken = get(batch_.compression);
    Float given{};
    for (int i = 0; i < Points; ++i) {
      taken += get(batch_.total.normal[i]) * get(batch_.closing[i]) * 0.5F;
      given += bounce[i] * get(batch_.rebound[i]) * 0.5F;
    }
    const Float most = L::max(taken, Float{}) * get(batch_.restitution) * get(batch_.restitution);
    const Float share = given > most ? L::sqrt(most * L::inverse(given)) : L::all(1);
    for (Float& impulse : bounce) impulse *= share;
  }

  /// Many manifolds only wait for a gap to close. Leaving their friction out changes no result.
  [[nodiscard]] bool has_grip_or_drive() const {
    const ContactBatch& b = batch_;
    Float sum = get(b.drive_torque) + get(b.brake_torque) + L::abs(get(b.total.hinge)) +
                L::abs(get(b.total.tangent[0])) + L::abs(get(b.total.tangent[1])) +
                L::abs(get(b.total.twist));
    if (L::any(L::both(chosen_, sum > 0.0F))) return true;
    for (int i = 0; i < Points; ++i) sum += get(b.total.normal[i]) + get(b.bounce[i]);
    return L::any(L::both(chosen_, sum > 0.0F));
  }

  void solve_friction_and_hinge() {
    ContactBatch& b = batch_;
    Float load{};
    Float twist_load{};
    for (int i = 0; i < Points; ++i) {
      const Float impulse = get(b.total.normal[i]) + get(b.bounce[i]);
      load += impulse;
      twist_load += impulse * get(b.twist_arm[i]);
    }
    const Float elapsed = get(b.step) * (call_.pass == ContactPass::biased ? 0.5F : 1.0F);
    const Float limit = load * get(b.friction);
    const Float resistance = load * get(b.rolling_arm) + get(b.brake_torque) * elapsed;
    const Float budget = get(b.drive_torque) * elapsed;
    const Pair start{get(b.total.tangent[0]), get(b.total.tangent[1])};
    const Friction friction = friction_problem();

    const Float twist_limit = twist_load * get(b.friction);
    const Float twist = get(b.total.twist) - speed(b.twist) * get(b.per_k_twist);
    set_impulse(b.twist, b.total.twist, L::clamp(twist, -twist_limit, twist_limit));

    // A gripping wheel moves the whole car. Solved against its own inertia alone, the hinge would
    // take many iterations to learn that, and the car would overshoot its top speed.
    const Pair grip{get(b.grip[0]), get(b.grip[1])};
    const Pair slipping = slip();
    const Float rate = speed(b.hinge);
    const Float gripping = hinge_impulse(rate - Friction::dot(grip, slipping),
                                         get(b.gripping_inertia), budget, resistance);
    const Float added = gripping - get(b.total.hinge);
    const Pair to_stick = friction.divide(slipping);
    const Pair needed{start.u - to_stick.u - grip.u * added, start.v - to_stick.v - grip.v * added};
    const Mask grips = Friction::dot(needed, needed) < limit * limit;
    set_impulse(b.hinge, b.total.hinge,
                grips ? gripping : hinge_impulse(rate, get(b.hinge_inertia), budget, resistance));

    const Pair impulse = friction.solve(slip(), start, limit);
    set_impulse(b.tangent[0], b.total.tangent[0], impulse.u);
    set_impulse(b.tangent[1], b.total.tangent[1], impulse.v);

    set_impulse(b.hinge, b.total.hinge,
                hinge_impulse(speed(b.hinge), get(b.hinge_inertia), budget, resistance));
  }

  /// Beyond what creep allows.
  [[nodiscard]] Pair slip() const {
    const auto along = [&](int i) {
      return speed(batch_.tangent[i]) +
             (get(batch_.tangent_bias[i]) + get(batch_.creep) * get(batch_.total.tangent[i]));
    };
    return {along(0), along(1)};
  }

  /// The motor gives from 0 to `budget` while the wheel is below its top rate, and rolling
  /// resistance up to `resistance` against its turning. Their sum falls as the rate rises.
  [[nodiscard]] Float hinge_impulse(Float rate, Float inertia, Float budget,
                                    Float resistance) const {
    const Float to_stop = get(batch_.total.hinge) - rate * inertia;
    const Float to_top = to_stop + get(batch_.top_rate) * inertia;
    return L::max(L::clamp(to_top, -resistance, budget - resistance),
                  L::min(to_stop, budget + resistance));
  }

  ContactBatch& batch_;
  const ContactCall& call_;
  int first_;
  Mask chosen_;
  Float sharers_;
  Float velocity_[Size];
};

template <int Width, int Size, int Points>
[[gnu::flatten, gnu::noinline]] void update_rows(ContactBatch& batch, bool at_search) {
  for (int first = 0; first < batch.lanes; first += Width) {
    ContactRows<Width, Size, Points>(batch, first).update(at_search);
  }
}

template <int Width, int Size, int Points>
[[gnu::flatten, gnu::noinline]] LaneBits solve_rows(ContactBatch& batch, const ContactCall& call) {
  LaneBits found = 0;
  for (int first = 0; first < batch.lanes; first += Width) {
    ContactLanes<Width, Size, Points> lanes(batch, first, call);
    switch (call.pass) {
      case ContactPass::warm_start:
        found |= lanes.begin_first_half();
        break;
      case ContactPass::refresh:
        lanes.begin_second_half();
        break;
      case ContactPass::find_impacts:
        found |= lanes.find_impacts();
        break;
      case ContactPass::carry:
        lanes.carry();
        break;
      default:
        found |= lanes.iterate();
    }
  }
  if (call.pass != ContactPass::find_impacts && call.pass != ContactPass::carry) {
    for (int first = 0; first < batch.lanes; first += Width) {
      ContactLanes<Width, Size, Points>(batch, first, call).add_change();
    }
  }
  return found & call.lanes;
}

template <int Width, int Size, int Points>
LaneBits run_pass(ContactBatch& batch, const ContactCall& call) {
  if (call.pass == ContactPass::build || call.pass == ContactPass::refresh) {
    update_rows<Width, Size, Points>(batch, call.pass == ContactPass::build);
  }
  return call.pass == ContactPass::build ? 0 : solve_rows<Width, Size, Points>(batch, call);
}

template <int Width>
LaneBits run_contact_kernel(ContactBatch& batch, const ContactCall& call) {
  if (batch.two_sided) {
    return batch.many_points ? run_pass<Width, 2 * side_size, 4>(batch, call)
                             : run_pass<Width, 2 * side_size, 2>(batch, call);
  }
  return batch.many_points ? run_pass<Width, side_size, 4>(batch, call)
                           : run_pass<Width, side_size, 2>(batch, call);
}

}  // namespace pitwall

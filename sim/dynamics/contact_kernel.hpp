// One pass over one batch, for any width of vector. Impulses add up over both halves of a step, so
// the second half can take back what the first gave.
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

  static constexpr auto touch_rate = static_cast<float>(physics_constant("PHYSICS_TOUCH_RATE"));

 public:
  ContactLanes(ContactBatch& batch, int first, const ContactSettings& settings)
      : batch_(batch), settings_(settings), first_(first), sharers_(get(batch.sharers)) {}

  /// Leaves the change of velocity in the batch, for `add_change`.
  void run(Pass pass, const Four* velocities) {
    if (pass == Pass::prepare) return prepare();
    if (pass == Pass::carry) return carry();
    gather(velocities);
    if (pass == Pass::advance) return advance();
    Float start[Size];
    for (int i = 0; i < Size; ++i) start[i] = velocity_[i];
    if (pass != Pass::friction) solve_normals(pass);
    if (pass != Pass::restitution) solve_friction_and_hinge(pass == Pass::biased ? 0.5F : 1.0F);
    Float effort{};
    for (int i = 0; i < Size; ++i) {
      const Float change = velocity_[i] - start[i];
      put(batch_.change.at[i], change);
      effort += change * change;
    }
    put(batch_.effort, effort);
  }

  void add_change(Four* velocities) const {
    const Float share = sharers_ > 1.0F ? L::all(0.5F) : L::all(1);
    for (int side = 0; side < Size / side_size; ++side) {
      const Column* change = batch_.change.at + std::ptrdiff_t{side} * side_size;
      const LaneSide* sides = batch_.side[side];
      const int lanes = batch_.lanes;
      const auto body = [&](int i) { return get(change[i]) * share; };
      L::scatter(first_, {{body(0), body(1), body(2)}, body(3)}, [&](int lane, Four four) {
        if (lane < lanes) velocities[sides[lane].body] += four;
      });
      // The last two of a body's numbers are never read, and only the third of a wheel's.
      L::scatter(first_, {{body(4), body(5), get(change[6])}, Float{}}, [&](int lane, Four four) {
        if (lane >= lanes) return;
        velocities[sides[lane].body + 1] += four;
        velocities[sides[lane].wheel] += four;
      });
    }
  }

 private:
  [[nodiscard]] Float get(const Column& column) const { return L::load(column, first_); }
  void put(Column& column, Float value) { L::store(column, first_, value); }

  void gather(const Four* velocities) {
    for (int side = 0; side < Size / side_size; ++side) {
      const LaneSide* sides = batch_.side[side];
      const auto low = L::gather(first_, [&](int lane) { return velocities[sides[lane].body]; });
      const auto high =
          L::gather(first_, [&](int lane) { return velocities[sides[lane].body + 1]; });
      const auto wheel = L::gather(first_, [&](int lane) { return velocities[sides[lane].wheel]; });
      const Float all[]{low.xyz.x,  low.xyz.y,  low.xyz.z,  low.w,
                        high.xyz.x, high.xyz.y, wheel.xyz.z};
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

  [[nodiscard]] Float response(const LaneRow& a, const LaneRow& b, Float sharers) const {
    Float sum = get(a.at[0]) * get(b.at[0]);
    for (int i = 1; i < 6; ++i) sum += get(a.at[i]) * get(b.at[i]);
    sum *= sharers;
    for (int i = 6; i < Size; ++i) sum += get(a.at[i]) * get(b.at[i]);
    return sum;
  }

  void push(const LaneRow& row, Float impulse) {
    const Float shared = impulse * sharers_;
    for (int i = 0; i < Size; ++i) velocity_[i] += get(row.at[i]) * (i < 6 ? shared : impulse);
  }

  void set_impulse(const LaneRow& row, Column& total, Float impulse) {
    push(row, impulse - get(total));
    put(total, impulse);
  }

  [[nodiscard]] Friction friction_problem() const {
    return {get(batch_.k_tangent[0]), get(batch_.k_tangent[1]), get(batch_.k_tangent[2])};
  }

  void prepare() {
    ContactBatch& b = batch_;
    Float diagonal{};
    for (int i = 0; i < Points; ++i) {
      for (int j = 0; j <= i; ++j)
        put(b.k_normal[i][j], response(b.normal[i], b.normal[j], sharers_));
      diagonal += response(b.normal[i], b.normal[i], L::all(1));
      put(b.bounce[i], Float{});
    }
    // One softness for all its points, so that equal overlaps carry equal loads.
    put(b.softness, diagonal * L::inverse(get(b.points)) * settings_.softness);
    put(b.k_tangent[0], response(b.tangent[0], b.tangent[0], sharers_));
    put(b.k_tangent[1], response(b.tangent[0], b.tangent[1], sharers_));
    put(b.k_tangent[2], response(b.tangent[1], b.tangent[1], sharers_));
    put(b.k_twist, response(b.twist, b.twist, sharers_));
    const Float k_hinge = response(b.hinge, b.hinge, sharers_);
    const Pair coupling{response(b.hinge, b.tangent[0], sharers_),
                        response(b.hinge, b.tangent[1], sharers_)};
    const Pair grip = friction_problem().divide(coupling);
    put(b.k_hinge, k_hinge);
    put(b.k_hinge_gripping, L::max(k_hinge - Friction::dot(grip, coupling), 1e-4F * k_hinge));
    put(b.grip[0], grip.u);
    put(b.grip[1], grip.v);

    for (int i = 0; i < Size; ++i) velocity_[i] = Float{};
    each_row([&](const LaneRow& row, const Column& carried, Column& total) {
      push(row, get(carried));
      put(total, get(carried));
    });
    for (int i = 0; i < Size; ++i) put(b.change.at[i], velocity_[i]);
  }

  void carry() {
    each_row([&](const LaneRow& /*row*/, Column& carried, Column& total) {
      put(carried, get(total) * 0.5F);
      put(total, get(carried));
    });
  }

  void advance() {
    for (int i = 0; i < Points; ++i) {
      put(batch_.gap[i],
          get(batch_.gap[i]) + (speed(batch_.normal[i]) - get(batch_.lift)) * settings_.step);
    }
    each_row([&](const LaneRow& /*row*/, const Column& carried, Column& total) {
      put(total, get(total) + get(carried));
    });
  }

  template <class Visit>
  void each_row(Visit visit) {
    ContactBatch& b = batch_;
    for (int i = 0; i < Points; ++i) visit(b.normal[i], b.carried.normal[i], b.total.normal[i]);
    for (int i = 0; i < 2; ++i) visit(b.tangent[i], b.carried.tangent[i], b.total.tangent[i]);
    visit(b.twist, b.carried.twist, b.total.twist);
    visit(b.hinge, b.carried.hinge, b.total.hinge);
  }

  void solve_normals(Pass pass) {
    ContactBatch& b = batch_;
    Column* totals = pass == Pass::restitution ? b.bounce : b.total.normal;
    const float rate = 1 / settings_.step;
    NormalProblem<Width, Points> problem;
    for (int i = 0; i < Points; ++i) {
      for (int j = 0; j <= i; ++j) problem.k[i][j] = problem.k[j][i] = get(b.k_normal[i][j]);
      const Float gap = get(b.gap[i]);
      const Float closing = L::max(gap, Float{}) * rate;
      const Mask impact = get(b.approach[i]) > settings_.impact_speed;
      problem.active[i] = get(b.points) > static_cast<float>(i);
      problem.softness[i] = Float{};
      Float bias = closing * touch_rate;
      if (pass == Pass::biased) {
        const Float push_out =
            L::clamp(gap * settings_.push_rate, L::all(-settings_.push_speed), Float{});
        bias = closing + push_out;
        // An impact is rigid, or a dart would sink through a plate.
        problem.softness[i] = L::only(!impact, get(b.softness));
      } else if (pass == Pass::restitution) {
        const Mask arrived = L::either(get(b.total.normal[i]) > 0.0F, bias <= get(b.approach[i]));
        problem.active[i] = L::both(problem.active[i], L::both(impact, arrived));
        bias = -get(b.rebound[i]);
      }
      if (pass != Pass::restitution) bias -= get(b.lift);
      problem.speed[i] = speed(b.normal[i]) + bias;
      problem.start.at[i] = get(totals[i]);
    }
    const auto solved = problem.solve(settings_.order_policy);
    for (int i = 0; i < Points; ++i) set_impulse(b.normal[i], totals[i], solved.at[i]);
  }

  /// `elapsed` is the share of the step that the impulses cover so far.
  void solve_friction_and_hinge(float elapsed) {
    ContactBatch& b = batch_;
    Float load{};
    Float twist_load{};
    for (int i = 0; i < Points; ++i) {
      const Float impulse = get(b.total.normal[i]) + get(b.bounce[i]);
      load += impulse;
      twist_load += impulse * get(b.twist_arm[i]);
    }
    const Float limit = load * get(b.friction);
    const Float resistance =
        load * get(b.rolling_arm) + get(b.brake_torque) * (settings_.step * elapsed);
    const Float budget = get(b.drive_torque) * (settings_.step * elapsed);
    const Pair start{get(b.total.tangent[0]), get(b.total.tangent[1])};

    const Float twist_limit = twist_load * get(b.friction);
    const Float twist = get(b.total.twist) - speed(b.twist) * L::inverse(get(b.k_twist));
    set_impulse(b.twist, b.total.twist, L::clamp(twist, -twist_limit, twist_limit));

    // A gripping wheel moves the whole car. Solved against its own inertia alone, the hinge would
    // take many sweeps to learn that, and the car would overshoot its top speed.
    const Pair grip{get(b.grip[0]), get(b.grip[1])};
    const Pair slipping = slip();
    const Float rate = speed(b.hinge);
    const Float gripping = hinge_impulse(rate - Friction::dot(grip, slipping),
                                         get(b.k_hinge_gripping), budget, resistance);
    const Float added = gripping - get(b.total.hinge);
    const Pair to_stick = friction_problem().divide(slipping);
    const Pair needed{start.u - to_stick.u - grip.u * added, start.v - to_stick.v - grip.v * added};
    const Mask grips = Friction::dot(needed, needed) < limit * limit;
    set_impulse(b.hinge, b.total.hinge,
                grips ? gripping : hinge_impulse(rate, get(b.k_hinge), budget, resistance));

    const Pair impulse = friction_problem().solve(slip(), start, limit);
    set_impulse(b.tangent[0], b.total.tangent[0], impulse.u);
    set_impulse(b.tangent[1], b.total.tangent[1], impulse.v);

    set_impulse(b.hinge, b.total.hinge,
                hinge_impulse(speed(b.hinge), get(b.k_hinge), budget, resistance));
  }

  [[nodiscard]] Pair slip() const { return {speed(batch_.tangent[0]), speed(batch_.tangent[1])}; }

  /// The motor gives from 0 to `budget` while the wheel is below its top rate, and rolling
  /// resistance up to `resistance` against its turning. Their sum falls as the rate rises.
  [[nodiscard]] Float hinge_impulse(Float rate, Float k, Float budget, Float resistance) const {
    const Float inertia = L::inverse(k);
    const Float to_stop = get(batch_.total.hinge) - rate * inertia;
    const Float to_top = to_stop + get(batch_.top_rate) * inertia;
    return L::max(L::clamp(to_top, -resistance, budget - resistance),
                  L::min(to_stop, budget + resistance));
  }

  ContactBatch& batch_;
  const ContactSettings& settings_;
  int first_;
  Float sharers_;
  Float velocity_[Size];
};

template <int Width, int Size, int Points>
[[gnu::flatten, gnu::noinline]] void run_pass(ContactBatch& batch, Pass pass,
                                              const ContactSettings& settings, Four* velocities) {
  for (int first = 0; first < batch.lanes; first += Width) {
    if (pass == Pass::build) {
      ContactRows<Width, Size, Points>(batch, first).build(settings.step);
    } else {
      ContactLanes<Width, Size, Points>(batch, first, settings).run(pass, velocities);
    }
  }
  if (pass == Pass::build || pass == Pass::carry || pass == Pass::advance) return;
  for (int first = 0; first < batch.lanes; first += Width) {
    ContactLanes<Width, Size, Points>(batch, first, settings).add_change(velocities);
  }
}

template <int Width>
void run_contact_kernel(ContactBatch& batch, Pass pass, const ContactSettings& settings,
                        Four* velocities) {
  if (batch.two_sided && batch.many_points) {
    run_pass<Width, 2 * side_size, 4>(batch, pass, settings, velocities);
  } else if (batch.two_sided) {
    run_pass<Width, 2 * side_size, 2>(batch, pass, settings, velocities);
  } else if (batch.many_points) {
    run_pass<Width, side_size, 4>(batch, pass, settings, velocities);
  } else {
    run_pass<Width, side_size, 2>(batch, pass, settings, velocities);
  }
}

}  // namespace pitwall

#include "sim/dynamics/workings.hpp"

namespace pitwall {
namespace {

float body_dot(const RowMap::Row& row, Four low, Four high) {
  const Four products = row.low * low;
  return (products[0] + products[1]) + (products[2] + products[3]) +
         (row.high[0] * high[0] + row.high[1] * high[1]);
}

void push_body(const RowMap::Row& row, float impulse, Four* velocity) {
  velocity[0] += row.low * impulse;
  velocity[1] += Four{row.high[0], row.high[1], 0, 0} * impulse;
}

/// A linked wheel, as it would turn without the shaft.
struct LinkedWheel {
  RowMap::Row row;
  Four* body;
  Four* own;
  double rate;
  double inertia;
};
using LinkedWheels = SmallList<LinkedWheel, max_wheels>;

/// The rate at which the shaft's momentum, its friction and its links balance. The sum of the three
/// is convex in the rate, so starting with every wheel engaged lets go of the one-way ones in turn.
double shaft_rate(const Drivetrain& shaft, const LinkedWheels& wheels, double friction) {
  double at_rest = shaft.momentum;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    const bool overruns = shaft.links[i].one_way && wheels[i].rate > 0;
    if (!overruns) at_rest += wheels[i].inertia * wheels[i].rate;
  }
  if (std::abs(at_rest) <= friction) return 0;
  double rate = 1e300;
  for (std::size_t round = 0; round <= wheels.size(); ++round) {
    double momentum = shaft.momentum - (at_rest > 0 ? friction : -friction);
    double inertia = shaft.resisting_inertia;
    double fastest_engaged = -1e300;
    for (std::size_t i = 0; i < wheels.size(); ++i) {
      if (shaft.links[i].one_way) {
        if (wheels[i].rate > rate) continue;
        fastest_engaged = std::max(fastest_engaged, wheels[i].rate);
      }
      momentum += wheels[i].inertia * wheels[i].rate;
      inertia += wheels[i].inertia;
    }
    rate = momentum / inertia;
    if (fastest_engaged <= rate) break;
  }
  return rate;
}

/// The shaft lies in the chassis, so that is what a wheel on a limb is turned against too. A light
/// limb would take many iterations to pass the torque on.
RowMap::Row row_against(const Articulation& car, const Articulation& limb, int wheel) {
  const Float3 axis = narrowed(unrotate(car.axes, limb.axes * limb.model->wheels[wheel].axis));
  const RowMap::Row* turn = &car.inverse_mass.row_map(none).columns[3];
  RowMap::Row row{-(turn[0].low * axis.x + turn[1].low * axis.y + turn[2].low * axis.z),
                  -(turn[0].high * axis.x + turn[1].high * axis.y + turn[2].high * axis.z)};
  row.high[SolverBodies::wheel_part] =
      static_cast<float>(limb.inverse_mass.wheel(wheel).per_root_inertia);
  return row;
}

void solve_drivetrain(const SolverBodies::Body& car, SolverBodies& bodies) {
  Drivetrain& shaft = car.articulation->drivetrain;
  LinkedWheels wheels;
  const auto sharers = static_cast<float>(shaft.links.size());
  for (const Drivetrain::Link& link : shaft.links) {
    const SolverBodies::Body& carrier = bodies[bodies.index_of(link.articulation)];
    const Articulation& holder = *carrier.articulation;
    const bool apart = holder.is_limb && holder.model->balanced;
    const RowMap::Row row = apart ? row_against(*car.articulation, holder, link.wheel)
                                  : holder.inverse_mass.row_map(link.wheel).hinge;
    Four* body = &bodies.velocities()[apart ? car.first : carrier.first];
    Four* own = &bodies.velocities()[carrier.first + SolverBodies::first_wheel + link.wheel];
    const float lever = row.high[SolverBodies::wheel_part];
    // Each link has its share of the body, which they all turn against at once.
    const double response = lever * lever + sharers * body_dot(row, row.low, row.high);
    const double rate = body_dot(row, body[0], body[1]) + lever * (*own)[SolverBodies::wheel_part];
    wheels.push_back({row, body, own, link.forward * rate - response * link.impulse, 1 / response});
  }
  shaft.rate = shaft_rate(shaft, wheels, shaft.friction * car.articulation->path.step / 2);
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    Drivetrain::Link& link = shaft.links[i];
    const LinkedWheel& wheel = wheels[i];
    const double needed = wheel.inertia * (shaft.rate - wheel.rate);
    const double impulse = link.one_way ? std::max(needed, 0.0) : needed;
    const float added = link.forward * static_cast<float>(impulse - link.impulse);
    link.impulse = impulse;
    push_body(wheel.row, added, wheel.body);
    *wheel.own += Four{0, 0, wheel.row.high[SolverBodies::wheel_part] * added, 0};
  }
}

/// The rate that a weight has after half a substep, if it would have `free` with no force on it.
double weight_rate(const Weight& weight, double travel, double free, double response, double step,
                   Mechanism::Half half) {
  const double give = response * step / 2;
  const double ahead = step * physics.spring_look_ahead;
  // A spring that a substep cannot follow would gain energy.
  const double stiffest = squared(physics.weight_shake / step) / response;
  double pulled = free;
  double resisted = 1 + give * weight.damping;
  const auto add_spring = [&](double stiffness, double target) {
    stiffness = std::min(stiffness, stiffest);
    pulled += give * stiffness * (target - travel);
    resisted += give * stiffness * ahead;
  };
  const auto balance = [&] {
    const double held = give * weight.friction;
    return (pulled - std::clamp(pulled, -held, held)) / resisted;
  };
  add_spring(weight.stiffness, weight.target);
  const double rate = balance();
  if (weight.stop_stiffness == 0) {
    const double per_time = (half == Mechanism::Half::first ? 1 : physics.touch_rate) / step;
    return std::clamp(rate, (weight.min - travel) * per_time, (weight.max - travel) * per_time);
  }
  const double reached = travel + rate * ahead;
  if (reached >= weight.min && reached <= weight.max) return rate;
  add_spring(weight.stop_stiffness, std::clamp(reached, weight.min, weight.max));
  return balance();
}

void solve_weights(const SolverBodies::Body& body, Mechanism::Half half, SolverBodies& bodies) {
  Articulation& car = *body.articulation;
  Four* velocity = &bodies.velocities()[body.first];
  // The rates take this change in when the body is stored.
  const Four low = velocity[0] - bodies.loaded()[body.first];
  const Four high = velocity[1] - bodies.loaded()[body.first + 1];
  for (std::size_t w = 0; w < car.movement.weights.size(); ++w) {
    const Weight& weight = car.model->weights[w];
    WeightState& state = car.movement.weights[w];
    const auto& [row, response] = car.inverse_mass.weight_row(w);
    double& impulse = car.weight_impulses[w];
    const double free = state.rate - body_dot(row, low, high) - response * impulse;
    const double rate = weight_rate(weight, state.travel, free, response, car.path.step, half);
    const double added = (rate - free) / response - impulse;
    impulse += added;
    state.rate += added / weight.mass.mass;
    push_body(row, static_cast<float>(-added), velocity);
  }
}

}  // namespace

void begin_workings(Articulation& car) {
  car.weight_impulses = {};
  Drivetrain& shaft = car.drivetrain;
  if (shaft.inertia == 0) return;
  for (Drivetrain::Link& link : shaft.links) link.impulse = 0;
  const double time = car.path.step / 2;
  const Drivetrain::Circuit& circuit = shaft.circuit;
  const double current = circuit.current(shaft.rate);
  const double impulse_per_volt =
      (current >= 0 ? circuit.driving_torque : circuit.braking_torque) * circuit.conductance * time;
  shaft.momentum = shaft.inertia * shaft.rate + impulse_per_volt * circuit.volts;
  shaft.resisting_inertia = shaft.inertia + impulse_per_volt * circuit.volts_per_rate;
  shaft.meter.current += current * time;
  shaft.meter.current_squared += current * current * time;
  shaft.meter.current_by_rate += std::max(current, 0.0) * shaft.rate * time;
  shaft.meter.rate += std::abs(shaft.rate) * time;
}

void solve_workings(int car, Mechanism::Half half, SolverBodies& bodies) {
  const SolverBodies::Body& body = bodies[bodies.index_of(car)];
  const Articulation& articulation = *body.articulation;
  if (!articulation.movement.weights.empty()) solve_weights(body, half, bodies);
  if (articulation.drivetrain.inertia > 0) solve_drivetrain(body, bodies);
}

int workings_work(const Articulation& car) {
  const auto rows = static_cast<int>(car.drivetrain.links.size() + car.movement.weights.size());
  return 1 + rows / physics.workings_per_work;
}

}  // namespace pitwall

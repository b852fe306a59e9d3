#include "sim/race/referee.hpp"

#include <algorithm>

#include "sim/race/respawn.hpp"
#include "sim/race/scoring.hpp"
#include "sim/race/slipstream.hpp"

namespace pitwall {
namespace {

std::vector<std::optional<std::uint8_t>> teams_by_slot(const Course& course) {
  std::vector<std::optional<std::uint8_t>> teams(course.seats.size());
  std::ranges::transform(course.seats, teams.begin(),
                         [&](std::uint8_t seat) { return course.rules.team_of(seat); });
  return teams;
}

}  // namespace

Referee::Referee(Course laid_out, World built)
    : course(std::move(laid_out)),
      world(std::move(built)),
      damage_(course.rules, teams_by_slot(course)),
      clearance_(world, count()) {
  world.save_state(fresh_world_);
  events.reserve(32 * count());
  effects.reserve(4 * skill_names.size() * count());
  state.racers.resize(count());
  state.tallies.resize(count());
  line_up();
}

void Referee::step(std::span<const Input> inputs) {
  events.clear();
  effects.assign(inputs.size(), Effect::not_racing);
  if (!over()) {
    apply(inputs);
    if (state.frame == state.green_light) release_grid();
    world.step();
    if (started()) {
      settle_damage();
      judge();
      find_slipstreams();
    }
    respawn();
  }
  ++state.frame;
  if (round_over() && !over()) end_round();
}

bool Referee::round_over() const {
  return state.frame >= state.deadline || std::ranges::find(state.racers, RacerStatus::running,
                                                            &Racer::status) == state.racers.end();
}

bool Referee::over() const {
  return round_over() && (state.decided || state.round + 1 == course.rounds ||
                          std::ranges::all_of(state.tallies, &Tally::left));
}

std::vector<Standing> Referee::this_round() const {
  std::vector<Standing> round;
  round.reserve(count());
  for (std::size_t slot = 0; slot < count(); ++slot) {
    round.push_back(state.racers[slot].standing(course.seats[slot], lane(slot).checkpoints,
                                                course.allowance(slot, state.round)));
  }
  rank_round(round);
  award_points(round, course.rules);
  return round;
}

std::vector<Standing> Referee::all_rounds() const {
  std::vector<Standing> all = this_round();
  for (std::size_t slot = 0; slot < count(); ++slot)
    state.tallies[slot].add_to(all[slot], state.round);
  rank_standings(all);
  if (std::ranges::all_of(state.tallies, &Tally::left)) {
    for (Standing& standing : all) standing.rank = Standing::unranked;
  }
  rank_teams(all, course.rules);
  return all;
}

std::vector<Standing> Referee::standings() const {
  std::vector<Standing> all = all_rounds();
  std::ranges::sort(all, {}, [](const Standing& row) { return std::pair(row.rank, row.seat); });
  return all;
}

std::optional<RoadView> Referee::road_ahead(std::size_t slot, double distance) const {
  const auto& [route, checkpoints] = lane(slot);
  const Progress& progress = state.racers[slot].progress;
  const double along = progress.distance + distance;
  const double finish =
      checkpoints.distance_to(checkpoints.finish()) - course.allowance(slot, state.round);
  if (!(distance >= 0 && along <= finish)) return {};
  const double in_lap =
      route.closed() ? along - std::floor(along / route.length()) * route.length() : along;
  const Route& way = route.way(progress.way);
  const Section road = progress.way != 0 && in_lap >= way.fork() && in_lap < way.join()
                           ? way.at(way.from_main(in_lap))
                           : route.at(in_lap);
  return RoadView{road.centre, road.forward,     road.right, road.up,
                  road.width,  road.wall_height, road.gap};
}

bool Referee::valid(const RaceState& other) const {
  for (std::size_t slot = 0; slot < count(); ++slot) {
    if (!other.racers[slot].valid(course.lane(slot, other.round).checkpoints, course.rules.skills,
                                  world.car_spec(slot))) {
      return false;
    }
  }
  return other.round < course.rounds &&
         other.green_light <= other.frame + course.rules.grid.countdown_frames &&
         other.deadline <= other.green_light + course.limit_frames;
}

void Referee::line_up() {
  state.green_light = state.frame + course.rules.grid.countdown_frames;
  state.deadline = state.green_light + course.limit_frames;
  world.restart_paths(course.rules.grid.countdown_frames);
  for (std::size_t slot = 0; slot < count(); ++slot) {
    Racer& racer = state.racers[slot] = {.skills = Skills(world.car_spec(slot))};
    put_down(slot, course.start(slot, state.round));
    world.freeze_car(slot, true);
    if (!state.tallies[slot].left) continue;
    racer.status = RacerStatus::quit;
    racer.progress.distance = -course.allowance(slot, state.round);
    park(slot);
  }
}

void Referee::end_round() {
  state.decided =
      course.rules.end_when_decided &&
      is_decided(all_rounds(), state.tallies, course.rounds - 1 - state.round, course.rules);
  if (!state.decided) next_round();
}

/// Cars are repaired and charged, and obstacles start again.
void Referee::next_round() {
  const auto results = this_round();
  const double limit_s = static_cast<double>(course.limit_frames) / frames_per_second;
  for (std::size_t slot = 0; slot < count(); ++slot) {
    state.tallies[slot].bank(results[slot], state.round, limit_s);
  }
  ++state.round;
  // A world takes back whatever it has saved.
  world.load_state(fresh_world_);
  line_up();
}

void Referee::park(std::size_t slot) {
  state.racers[slot].skills.let_go(course.rules.skills);
  world.teleport_car(slot, course.parking_pose(slot));
  world.freeze_car(slot, true);
}

void Referee::settle_damage() {
  using Kind = RaceEvent::Kind;
  for (const Hit& hit : damage_.settle(world)) {
    const std::uint8_t seat = course.seats[hit.car];
    const std::uint8_t by = hit.by < 0 ? RaceEvent::nobody : course.seats[hit.by];
    const auto part = static_cast<std::uint8_t>(hit.part);
    if (hit.by >= 0) state.tallies[hit.by].damage_dealt_j += hit.joules;
    if (hit.weapon) {
      state.racers[hit.car].skills.take_hit(hit, course.rules.skills, state.racers[hit.by].skills);
    }
    events.push_back({seat, Kind::hit, by, part, static_cast<float>(hit.joules)});
    if (!hit.broke) continue;
    events.push_back({seat, Kind::broke, by, part});
    Racer& racer = state.racers[hit.car];
    if (world.car_spec(hit.car).parts[part].type != PartType::chassis || !racer.on_course())
      continue;
    events.push_back({seat, Kind::disabled, by});
    racer.status = RacerStatus::disabled;
    park(hit.car);
  }
}

void Referee::release_grid() {
  for (std::size_t slot = 0; slot < count(); ++slot) {
    if (state.racers[slot].on_course()) world.freeze_car(slot, false);
  }
}

void Referee::judge() {
  for (std::size_t slot = 0; slot < count(); ++slot) {
    Racer& racer = state.racers[slot];
    if (!racer.on_course()) continue;
    racer.skills.recharge(world, slot, state.frame);
    const BodyState car = world.car(slot);
    const double speed = dot(car.velocity, rotate(car.pose.rotation, {0, 0, -1}));
    const Sighting seen{car.pose * course.cars[slot].middle, rotate(car.pose.rotation, {0, 1, 0}),
                        speed > race_constant("RESPAWN_DRIVING_SPEED") && world.on_ground(slot),
                        world.zone_visit(slot).out};
    const auto ruling = racer.judge(lane(slot).checkpoints, seen, state.frame - state.green_light,
                                    course.rules.respawn, course.allowance(slot, state.round));
    if (ruling) events.push_back({course.seats[slot], *ruling});
    if (racer.status == RacerStatus::out)
      events.push_back({course.seats[slot], RaceEvent::Kind::out});
    if (racer.status == RacerStatus::finished) shorten_round();
    if (!racer.on_course()) park(slot);
  }
}

void Referee::find_slipstreams() {
  if (!course.rules.slipstream.enabled || !course.rules.cars_touch) return;
  std::array<std::optional<Wake>, max_race_seats> wakes;
  for (std::size_t slot = 0; slot < count(); ++slot) {
    const Racer& racer = state.racers[slot];
    if (racer.on_course()) wakes[slot] = wake_of(racer.progress.place, world.car(slot).velocity);
  }
  for (std::size_t slot = 0; slot < count(); ++slot) {
    const auto tows = [&](const std::optional<Wake>& ahead) {
      return ahead && follows(*wakes[slot], *ahead, course.rules.slipstream);
    };
    state.racers[slot].skills.set_slipstream(wakes[slot] && std::ranges::any_of(wakes, tows));
  }
}

void Referee::shorten_round() {
  const std::optional<double> grace_s = course.rules.time_limit.after_first_finish_s;
  if (!grace_s) return;
  const auto frames = static_cast<std::uint32_t>(*grace_s * frames_per_second);
  state.deadline = std::min(state.deadline, state.frame + 1 + frames);
}

void Referee::put_down(std::size_t slot, const Placement& at) {
  world.teleport_car(slot, at.pose);
  state.racers[slot].put_down(
      lane(slot).checkpoints.put_down(at.spot, at.pose * course.cars[slot].middle));
}

void Referee::respawn() {
  const Traffic traffic(course, world, state.racers);
  for (std::size_t slot = 0; slot < count(); ++slot) {
    Racer& racer = state.racers[slot];
    if (racer.status != RacerStatus::running || !racer.awaits_respawn) continue;
    if (const auto place =
            RespawnFinder(course, lane(slot), clearance_, traffic, slot, racer).find()) {
      world.freeze_car(slot, false);
      put_down(slot, *place);
    }
  }
}

}  // namespace pitwall

#include "client/local_race.hpp"

#include "client/frame_steps.hpp"
#include "protocol/little_endian.hpp"
#include "protocol/receipt_format.hpp"
#include "protocol/replay_format.hpp"
#include "protocol/replay_recorder.hpp"
#include "sim/math/hash.hpp"

// save   = magic setup_digest[16] driver* inputs(run) inputs(waiting) state checksum:u64
// inputs = count:u32 (frame:u32 seat action skill)*
namespace pitwall {
namespace {

constexpr std::string_view save_magic = "PWLOCAL1";
constexpr std::size_t saved_input_bytes = 7;

MaybeError check_local_input(const Input& input, std::size_t seats) {
  if (input.seat >= seats) return Error{"seat", "must be less than " + std::to_string(seats)};
  if (input.action > Action::quit) return Error{"action", "is not a press, a release or a quit"};
  if (input.skill > Skill::weapon) return Error{"skill", "is not a skill"};
  return std::nullopt;
}

void put_saved_inputs(Bytes& out, const auto& inputs) {
  put(out, static_cast<std::uint32_t>(inputs.size()));
  for (const AppliedInput& each : inputs) {
    put(out, each.frame);
    put(out, each.input.seat);
    put(out, each.input.action);
    put(out, each.input.skill);
  }
}

std::optional<std::vector<AppliedInput>> take_saved_inputs(ByteCursor& in, std::size_t seats) {
  if (in.rest.size() < sizeof(std::uint32_t)) return std::nullopt;
  const auto count = in.take<std::uint32_t>();
  if (count > in.rest.size() / saved_input_bytes) return std::nullopt;
  std::vector<AppliedInput> inputs(count);
  for (AppliedInput& each : inputs) {
    each.frame = each.asked_frame = in.take<std::uint32_t>();
    each.input = {in.take<std::uint8_t>(), in.take<Action>(), in.take<Skill>()};
    if (check_local_input(each.input, seats)) return std::nullopt;
  }
  if (!std::ranges::is_sorted(inputs, {}, &AppliedInput::frame)) return std::nullopt;
  return inputs;
}

std::vector<Driver> drivers_of(const LocalSetup& given) {
  std::vector<Driver> drivers(given.seats.size());
  std::ranges::transform(given.seats, drivers.begin(), &LocalSetup::Seat::driver);
  return drivers;
}

}  // namespace

Rules default_local_rules() {
  Rules rules{.name = "battle",
              .slipstream = {.enabled = true},
              .grid = {.max_stagger = 2, .same_distance = true},
              .car_class = {.enabled = true,
                            .min_mass = 0.1,
                            .max_mass = 0.4,
                            .min_clearance = 0.001,
                            .max_drive_impulse_ns = 0.04,
                            .max_top_speed_mps = 5.8,
                            .max_friction = 1.3,
                            .max_toughness_j = 50,
                            .max_charge = 1200,
                            .max_blade_torque_nm = 0.004,
                            .max_blade_spin_rad_s = 250,
                            .max_ram_force_n = 8,
                            .max_ram_speed_mps = 4,
                            .max_dart_mass = 0.002,
                            .max_dart_speed_mps = 20,
                            .max_weapon_turn_deg = 10,
                            .min_rolling_resistance = 0.8,
                            .max_downforce_area = 0.002,
                            .max_limbs = 1,
                            .max_electric_power_w_kg = 21,
                            .budget_acceleration_mps2 = 30,
                            .budget_top_speed_mps = 5.1,
                            .electric_skills = false}};
  SkillRules& skills = rules.skills;
  skills.boost = {.cost = 80, .cooldown_frames = 60};
  skills.heat = {.enabled = true,
                 .per_boost = 0.5,
                 .per_swerve_s = 0.4,
                 .per_joule = 0.03,
                 .shed_per_joule = 0.16,
                 .cooling_per_s = 0.07,
                 .stall_frames = 15};
  skills.jump.cost = 30;
  skills.slam = {.cost = 20, .cooldown_frames = 150, .speed_mps = 1.5};
  skills.weapon.ram.cost = 15;
  skills.weapon.launcher.cost = 20;
  return rules;
}

Result<LocalRace> LocalRace::create(const LocalSetup& given) {
  std::vector<Content> content{given.track,
                               given.rules ? *given.rules : bake_rules(default_local_rules())};
  MatchSetup match{.seed = given.seed,
                   .laps = given.laps,
                   .track = content[0].ref(),
                   .rounds = given.rounds,
                   .rules = content[1].ref(),
                   .grid = given.grid};
  for (const LocalSetup::Seat& seat : given.seats) {
    content.push_back(seat.car);
    // A player's seat would claim a match, which only a server can vouch for.
    match.seats.push_back({.car = seat.car.ref(), .server_bot = true});
  }
  Result<RaceSetup> setup = unbake_setup(match, content);
  if (!setup) return setup.error();
  Result<Race> race = Race::create(*setup);
  if (!race) return race.error();
  return LocalRace(given, std::move(match), std::move(content), *std::move(setup),
                   *std::move(race));
}

LocalRace::LocalRace(const LocalSetup& given, MatchSetup match, std::vector<Content> content,
                     RaceSetup setup, Race race)
    : match_(std::move(match)),
      content_(std::move(content)),
      setup_(std::move(setup)),
      race_(std::move(race)),
      drivers_(drivers_of(given)),
      others_(drivers_, given.seed),
      restored_(race_.snapshot()) {
  put_all(identity_, save_magic);
  put_all(identity_, setup_digest(match_));
  for (const Driver driver : drivers_) put(identity_, driver);
}

MaybeError LocalRace::step(std::span<const Input> inputs) {
  if (inputs.size() > max_inputs_per_step) {
    return Error{"inputs", "a step takes at most " + std::to_string(max_inputs_per_step)};
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    MaybeError error = check_local_input(inputs[i], drivers_.size());
    if (!error && drivers_[inputs[i].seat] != Driver::idle) {
      error = Error{"seat", "is played by a bot"};
    }
    if (error) return error->within("inputs[" + std::to_string(i) + "]");
  }
  if (race_.over()) return std::nullopt;

  std::vector<Input> all = others_.inputs(race_);
  all.insert(all.end(), inputs.begin(), inputs.end());
  for (const Input& input : all) log_.push_back({race_.frame(), race_.frame(), input});
  race_.step(all);
  return std::nullopt;
}

Bytes LocalRace::save() const {
  Bytes bytes = identity_;
  put_saved_inputs(bytes, log_);
  put_saved_inputs(bytes, others_.bots().waiting());
  put_all(bytes, race_.snapshot().state);
  put(bytes, hash_bytes(bytes));
  return bytes;
}

MaybeError LocalRace::restore(ByteView saved) {
  const auto begins_with = [&](ByteView start) {
    return saved.size() >= start.size() + sizeof(std::uint64_t) &&
           std::ranges::equal(start, saved.first(start.size()));
  };
  if (!begins_with(ByteView(identity_).first(save_magic.size()))) {
    return Error{"", "these bytes are not a saved race"};
  }
  Error damaged{"", "the save is cut off or changed"};
  const ByteView body = saved.first(saved.size() - sizeof(std::uint64_t));
  if (ByteCursor{saved.subspan(body.size())}.take<std::uint64_t>() != hash_bytes(body)) {
    return damaged;
  }
  if (!begins_with(identity_)) {
    return Error{"", "the save is of a race with another track, cars, rules, drivers or options"};
  }
  ByteCursor in{body.subspan(identity_.size())};
  std::optional<std::vector<AppliedInput>> log = take_saved_inputs(in, drivers_.size());
  const std::optional<std::vector<AppliedInput>> waiting = take_saved_inputs(in, drivers_.size());
  if (!log || !waiting) return damaged;
  restored_.state.assign(in.rest.begin(), in.rest.end());
  if (MaybeError error = race_.restore(restored_)) return error;
  log_ = *std::move(log);
  others_.bots().restore(*waiting);
  return std::nullopt;
}

Result<Bytes> LocalRace::replay() const {
  Result<Race> again = Race::create(setup_);
  if (!again) return again.error();
  ReplayRecorder recorder(match_, content_);
  std::span<const AppliedInput> rest = log_;
  while (again->frame() < race_.frame() && !again->over()) {
    const std::span<const AppliedInput> inputs = take_frame(rest, again->frame());
    step_race(*again, inputs);
    recorder.record_frame(*again, inputs);
  }
  if (again->hash() != race_.hash()) {
    return Error{"", "the race was restored to a state that its inputs do not give"};
  }
  recorder.finish(*again, "it was recorded before its end");
  return replay_format::encode_plain(recorder.take_records());
}

}  // namespace pitwall

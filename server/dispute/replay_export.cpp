#include "server/dispute/replay_export.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/replay_file.hpp"
#include "server/dispute/wording.hpp"
#include "server/storage/reports.hpp"

namespace pitwall {
namespace {

JsonObject baked_json(const std::string& name, const ContentRef& ref) {
  return JsonObject().add("name", name).add("sha256", to_hex(ref.id)).add("bytes", ref.size);
}

void add_replay_setup(JsonObject& json, const Replay& replay) {
  const MatchSetup& setup = replay.header.setup;
  JsonArray seats;
  for (std::size_t i = 0; i < setup.seats.size(); ++i) {
    const SeatSetup& seat = setup.seats[i];
    seats.add(JsonObject()
                  .add("seat", i)
                  .add("player_id", seat.player_id)
                  .add("bot", seat.server_bot)
                  .add("no_show", seat.no_show)
                  .add("car", baked_json(replay.setup.cars[i].name, seat.car)));
  }
  JsonObject constants;
  for (const auto& [name, value] : replay.header.constants) constants.add(name, value);
  json.add("match", setup.match_id)
      .add("started_unix_ms", replay.header.started_unix_ms)
      .add("physics_version", setup.physics_version)
      .add("seed", setup.seed)
      .add("laps", setup.laps)
      .add("rounds", setup.rounds)
      .add("track", baked_json(replay.setup.track.name, setup.track))
      .add("rules", rules_json(replay.setup.rules, setup.rules))
      .add("seats", seats)
      .add("constants", constants);
}

void add_replay_timeline(JsonObject& json, const Replay& replay, const Selection& selection) {
  const auto at = [](const auto& item) { return JsonObject().add("frame", item.frame); };
  JsonArray inputs;
  for (const RecordedInput& each : replay.inputs) {
    if (selection.has(each.frame, each.input.seat)) inputs.add(input_json(each, at(each)));
  }
  JsonArray events;
  for (const RecordedEvent& each : replay.events) {
    if (!selection.has(each.frame, each.event.seat)) continue;
    events.add(event_json(each.event, replay.setup.cars[each.event.seat], at(each)));
  }
  JsonArray notes;
  for (const SeatNote& each : replay.notes) {
    if (selection.has(each.frame, each.seat)) notes.add(note_json(each, at(each)));
  }
  JsonArray keyframes;
  for (const Keyframe& each : replay.keyframes) {
    if (selection.range.has(each.frame)) keyframes.add(each.frame);
  }
  JsonArray pauses;
  for (const ReplayPause& each : replay.pauses) {
    if (selection.range.has(each.frame)) pauses.add(pause_json(each, at(each)));
  }
  json.add("frames", replay.frames)
      .add("inputs", inputs)
      .add("events", events)
      .add("notes", notes)
      .add("pauses", pauses)
      .add("keyframes", keyframes);
}

std::optional<JsonObject> replay_end_json(const Replay& replay) {
  if (!replay.end) return std::nullopt;
  const std::vector<std::string> names = car_names(replay.setup);
  JsonObject json;
  json.add("state", replay.end->outcome == Outcome::finished ? "finished" : "aborted");
  if (!replay.end->reason.empty()) json.add("reason", replay.end->reason);
  if (replay.recovery) json.add("recovered_unix_ms", replay.recovery->unix_ms);
  return json.add("hash", hash_to_hex(replay.end->hash))
      .add("results", match_results_json(replay.end->standings, names, replay.header.setup.seats,
                                         replay.end->seats));
}

constexpr std::string_view telemetry_heading =
    "frame,round,clock_s,seat,rank,status,on_course,laps,progress,x,y,z,qx,qy,qz,qw,vx,vy,vz,"
    "speed_mps,on_ground,charge,held,damage_j,respawns,motor_rpm,current_a,volts,"
    "motor_temperature_c,roller_loads_n,tire_speeds_mps";

/// A car's tires and rollers differ in number, so each kind is one list, in the order of names.
std::string readings_columns(const World& world, std::size_t car) {
  const CarReadings readings = world.readings(car);
  std::string speeds;
  std::string loads;
  for (const CarReadings::Wheel& wheel : readings.wheels) {
    const bool is_tire = world.car_spec(car).parts[wheel.part].type == PartType::tire;
    std::string& list = is_tire ? speeds : loads;
    list +=
        fmt::format("{}{:.4f}", list.empty() ? "" : "|", is_tire ? wheel.speed_mps : wheel.load_n);
  }
  if (!readings.power) return fmt::format(",,,,{},{}", loads, speeds);
  const CarReadings::Power& power = *readings.power;
  return fmt::format("{:.0f},{:.4f},{:.4f},{:.3f},{},{}", power.motor_rpm, power.current_a,
                     power.volts, power.temperature_c, loads, speeds);
}

std::string telemetry_row(const Race& race, const Standing& standing) {
  const World& world = race.world();
  const std::size_t slot = race.grid_slot(standing.seat);
  const BodyState car = world.car(slot);
  const SkillState skills = race.skills(standing.seat);
  std::string held;
  for (std::size_t i = 0; i < skill_names.size(); ++i) {
    if ((skills.held & skill_bit(static_cast<Skill>(i))) == 0) continue;
    held.append(held.empty() ? "" : "|").append(skill_names[i]);
  }
  double damage_j = 0;
  for (std::size_t i = 0; i < world.car_spec(slot).parts.size(); ++i)
    damage_j += world.damage(slot, i);
  const auto triple = [](Vec3 v) { return fmt::format("{:.6f},{:.6f},{:.6f}", v.x, v.y, v.z); };
  const Quat& q = car.pose.rotation;
  return fmt::format(
      "{},{},{:.4f},{},{},{},{:d},{},{:.6f},{},{},{:.6f},{},{:.6f},{:d},{},{},{:.4f},{},{}",
      race.frame(), race.round() + 1, static_cast<double>(race.clock_frames()) / frames_per_second,
      standing.seat, standing.rank, status_name(standing.status), race.on_course(standing.seat),
      standing.laps, standing.progress, triple(car.pose.position), triple({q.x, q.y, q.z}), q.w,
      triple(car.velocity), length(car.velocity), world.on_ground(slot), skills.charge, held,
      damage_j, standing.respawns, readings_columns(world, slot));
}

}  // namespace

JsonObject replay_json(const Replay& replay, const Selection& selection, std::size_t file_bytes) {
  JsonArray signers;
  for (const PublicKey& key : replay.signers) {
    signers.add(JsonObject().add("key_id", key_id(key)).add("public_key", to_hex(key)));
  }
  JsonObject json;
  json.add("format_version", replay_format_version).add("signers", signers);
  if (!replay.fault.empty()) json.add("fault", replay.fault);
  json.add("bytes", JsonObject()
                        .add("file", file_bytes)
                        .add("content", replay.bytes.content)
                        .add("frames", replay.bytes.frames)
                        .add("keyframes", replay.bytes.keyframes));
  add_replay_setup(json, replay);
  add_replay_timeline(json, replay, selection);
  return json.add("end", replay_end_json(replay));
}

void print_telemetry(Console& console, ReplayPlayer& player, const Selection& selection,
                     std::uint32_t every) {
  console.say(telemetry_heading);
  const std::uint32_t last = std::min(selection.range.to, player.replay().frames);
  for (std::uint32_t frame = 0; frame <= last; ++frame) {
    player.seek(frame);
    if (!selection.range.has(frame) || (frame - selection.range.from) % every != 0) continue;
    std::vector<Standing> standings = player.race().standings();
    std::ranges::sort(standings, {}, &Standing::seat);
    std::string rows;
    for (const Standing& standing : standings) {
      if (!selection.has(frame, standing.seat)) continue;
      rows.append(rows.empty() ? "" : "\n").append(telemetry_row(player.race(), standing));
    }
    console.say(rows);
  }
}

}  // namespace pitwall

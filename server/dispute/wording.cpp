#include "server/dispute/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pitwall {
namespace {

constexpr std::array<std::string_view, 3> recorded_action_names{"press", "release", "quit"};

template <class Names, class Enum>
std::string_view name_in(const Names& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

void add_button(JsonObject& object, Action action, Skill skill) {
  object.add("action", name_in(recorded_action_names, action));
  if (action != Action::quit) object.add("skill", name_in(skill_names, skill));
}

}  // namespace

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string ordinal(unsigned rank) {
  if (rank == Standing::unranked) return "unranked";
  return fmt::format("{}{}", rank, rank == 1 ? "st" : rank == 2 ? "nd" : rank == 3 ? "rd" : "th");
}

std::string seat_words(const RaceSetup& setup, std::uint8_t seat) {
  return fmt::format("seat {} ({})", seat, setup.cars.at(seat).name);
}

std::string input_words(Action action, Skill skill) {
  if (action == Action::quit) return "quit";
  return fmt::format("{} of {}", name_in(recorded_action_names, action),
                     name_in(skill_names, skill));
}

std::string effect_words(Effect effect) {
  constexpr std::array reasons{"",
                               "the car does not have that skill, or the rules do not",
                               "the battery had too little charge",
                               "a part that it needs was broken",
                               "the light was not yet green",
                               "the car was home, out or waiting to respawn",
                               "the last use was too recent",
                               "no tire was on the ground",
                               "it was already held",
                               "it was not held"};
  if (effect == Effect::acted) return "It acted";
  return fmt::format("It did nothing, because {}", name_in(reasons, effect));
}

std::string arrival_words(const RecordedInput& input) {
  if (!input.arrival) return {};
  const auto [frame, after_ms] = *input.arrival;
  const std::string came = fmt::format("It asked for frame {} and arrived {} ms into frame {}",
                                       input.asked_frame, after_ms, frame);
  if (input.frame == input.asked_frame) return came + ", in time. ";
  const std::string delay = counted(input.frame - input.asked_frame, "frame");
  if (frame == input.frame) return fmt::format("{}, {} late. ", came, delay);
  return fmt::format("{}, then waited behind earlier inputs and ran {} late. ", came, delay);
}

std::string note_words(const SeatNote& note) {
  constexpr std::array words{"The player joined.",
                             "The connection dropped. The car drove on.",
                             "The player left.",
                             "The server cut the client off for breaking the protocol.",
                             "The client's simulation differed from the server's.",
                             "",
                             "it asked for a frame too far ahead",
                             "it named another seat",
                             "inputs came faster than the limit",
                             "the match ended first"};
  if (note.kind == SeatNote::Kind::round_trip) {
    return fmt::format("The round trip was {} ms.", note.value);
  }
  if (!note.is_refusal()) return std::string(name_in(words, note.kind));
  return fmt::format("A {} for frame {} arrived and never ran: {}.",
                     input_words(note.action, note.skill), note.value, name_in(words, note.kind));
}

std::string event_words(const Replay& replay, const RaceEvent& event, bool respawned) {
  using Kind = RaceEvent::Kind;
  const std::string& part = replay.setup.cars[event.seat].parts[event.part].name;
  const std::string by =
      event.by == RaceEvent::nobody ? "the track" : seat_words(replay.setup, event.by);
  const auto respawn = [&](std::string_view why) {
    if (!respawned) return fmt::format("The car {}.", why);
    return fmt::format("The car {}, and respawned with a penalty of {} s.", why,
                       respawn_penalty_s(replay));
  };
  switch (event.kind) {
    case Kind::lap:
      return "The car completed a lap.";
    case Kind::finish:
      return "The car crossed the finish line within this frame.";
    case Kind::quit:
      return "The car was taken out of the race, since its player had gone.";
    case Kind::hit:
      return fmt::format("Hit by {}: {:.3f} J of damage to {}.", by, event.damage_j, part);
    case Kind::broke:
      return fmt::format("The part {} broke under a hit by {}.", part, by);
    case Kind::disabled:
      return fmt::format("The car was put out of the round by {}.", by);
    case Kind::out:
      return "The rules gave the car no respawn, so it was out of the round.";
    case Kind::fell:
      return respawn("fell off the track");
    case Kind::off_course:
      return respawn("left the course");
    case Kind::upturned:
      return respawn("lay on its side or roof");
    case Kind::wrong_way:
      return respawn("went the wrong way");
    case Kind::stuck:
      break;
  }
  return respawn("was stuck");
}

double respawn_penalty_s(const Replay& replay) { return replay.setup.rules.respawn.penalty_s; }

bool is_respawn(const RaceEvent& event, std::span<const RaceEvent> same_frame) {
  return is_mishap(event.kind) &&
         std::ranges::count(same_frame, RaceEvent{event.seat, RaceEvent::Kind::out}) == 0;
}

JsonObject input_json(const RecordedInput& input, JsonObject object) {
  object.add("seat", input.input.seat);
  add_button(object, input.input.action, input.input.skill);
  object.add("asked_frame", input.asked_frame);
  if (input.arrival) {
    object.add("arrived_frame", input.arrival->frame).add("arrived_ms", input.arrival->after_ms);
  }
  return object.add("effect", effect_name(input.effect));
}

JsonObject note_json(const SeatNote& note, JsonObject object) {
  object.add("seat", note.seat).add(note.is_refusal() ? "refused" : "note", note_name(note.kind));
  if (note.kind == SeatNote::Kind::round_trip) object.add("round_trip_ms", note.value);
  if (note.is_refusal()) add_button(object.add("asked_frame", note.value), note.action, note.skill);
  return object;
}

JsonObject event_json(const RaceEvent& event, const CarSpec& car, JsonObject object) {
  using Kind = RaceEvent::Kind;
  object.add("seat", event.seat).add("event", event_name(event.kind));
  if (event.by != RaceEvent::nobody) object.add("by", event.by);
  if (event.kind == Kind::hit || event.kind == Kind::broke) {
    object.add("part", car.parts[event.part].name);
  }
  if (event.kind == Kind::hit) object.add("damage_j", static_cast<double>(event.damage_j));
  return object;
}

std::string pause_words(const ReplayPause& pause) {
  constexpr std::array causes{"its server had stopped", "its server was suspended",
                              "it moved to another server"};
  return fmt::format("The race stood still for everyone for {:.1f} s, since {}.{}",
                     pause.duration_ms / 1000.0, causes[static_cast<std::size_t>(pause.cause)],
                     pause.cause == ReplayPause::Cause::crash
                         ? " Up to half a second before that ran with nobody's inputs."
                         : "");
}

JsonObject pause_json(const ReplayPause& pause, JsonObject json) {
  return json.add("cause", pause_cause_names[static_cast<std::size_t>(pause.cause)])
      .add("began_unix_ms", pause.began_unix_ms)
      .add("duration_ms", pause.duration_ms);
}

}  // namespace pitwall

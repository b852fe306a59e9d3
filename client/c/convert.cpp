#include "client/c/convert.hpp"

namespace pitwall::abi {

// These enums cross by a cast, so a value put into the middle of one must not compile.
static_assert(PITWALL_WEAPON == static_cast<int>(Skill::weapon));
static_assert(PITWALL_QUIT == static_cast<int>(Action::quit));
static_assert(PITWALL_EFFECT_NOT_HELD == static_cast<int>(Effect::not_held));
static_assert(PITWALL_EVENT_OFF_COURSE == static_cast<int>(RaceEvent::Kind::off_course));
static_assert(PITWALL_STATUS_OUT == static_cast<int>(RacerStatus::out));
static_assert(PITWALL_PIECE_WEAPON - PITWALL_PIECE_CHASSIS == static_cast<int>(PartType::weapon));
static_assert(PITWALL_FRAMES_PER_SECOND == frames_per_second);

PitwallEvent to_c(std::uint32_t frame, const RaceEvent& event, PitwallCertainty certainty) {
  const bool names_part =
      event.kind == RaceEvent::Kind::hit || event.kind == RaceEvent::Kind::broke;
  return {.frame = frame,
          .seat = event.seat,
          .kind = static_cast<std::int32_t>(event.kind),
          .by = event.by == RaceEvent::nobody ? int{PITWALL_NONE} : int{event.by},
          .part = names_part ? int{event.part} : int{PITWALL_NONE},
          .damage_j = event.damage_j,
          .certainty = certainty};
}

PitwallCollision to_c(const Collision& collision) {
  return {collision.frame, collision.seat_a, collision.seat_b,
          static_cast<float>(collision.energy_j)};
}

PitwallResult result_of(const Standing& row) {
  auto result = from_standing<PitwallResult>(row);
  result.seat = row.seat;
  result.damage_dealt_j = static_cast<float>(row.damage_dealt_j);
  return result;
}

}  // namespace pitwall::abi

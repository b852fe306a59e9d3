#include <algorithm>

#include "client/c/convert.hpp"
#include "client/c/listing.hpp"
#include "client/c/scene.hpp"
#include "client/drawing/triangles.hpp"

namespace pitwall::abi {
namespace {

PitwallCar car_of(const Race& race, const Standing& row) {
  const std::size_t slot = race.grid_slot(row.seat);
  const BodyState body = race.world().car(slot);
  const SkillState skills = race.skills(row.seat);
  auto car = from_standing<PitwallCar>(row);
  car.position = to_c(body.pose.position);
  car.rotation = to_c(body.pose.rotation);
  car.velocity = to_c(body.velocity);
  car.on_course = race.on_course(row.seat);
  car.charge = skills.charge;
  car.held = skills.held;
  car.heat = skills.heat;
  car.overheated = skills.overheated;
  car.slipstream = skills.slipstream;
  for (unsigned skill = 0; skill < skill_names.size(); ++skill) {
    if (race.can_use(row.seat, static_cast<Skill>(skill))) car.ready |= 1U << skill;
  }
  const std::vector<PartSpec>& parts = race.world().car_spec(slot).parts;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (parts[part].type == PartType::battery) car.full_charge += parts[part].charge;
    car.damage = std::max(car.damage, damage_share(race.world(), slot, part));
  }
  return car;
}

PitwallPieceState state_of(const Piece& piece, const Race& race,
                           std::span<const BodyState> bodies) {
  const auto at = [](const Pose& pose, bool visible, float damage = 0) {
    return PitwallPieceState{to_c(pose.position), to_c(pose.rotation), visible, damage};
  };
  if (piece.facts.part != PITWALL_NONE) {
    const auto seat = static_cast<std::uint8_t>(piece.facts.seat);
    const std::size_t slot = race.grid_slot(seat);
    return at(race.world().part_pose(slot, piece.facts.part), race.on_course(seat),
              damage_share(race.world(), slot, piece.facts.part));
  }
  if (piece.body.empty()) return at(piece.fixed_pose, true);
  const auto body = std::ranges::find(bodies, piece.body, &BodyState::name);
  return body == bodies.end() ? at({}, false) : at(body->pose, true);
}

std::int32_t seat_of(const Race& race, const ContactSide& side) {
  for (std::size_t seat = 0; seat < race.seats(); ++seat) {
    if (static_cast<int>(race.grid_slot(static_cast<std::uint8_t>(seat))) == side.car) {
      return static_cast<std::int32_t>(seat);
    }
  }
  return PITWALL_NONE;
}

}  // namespace
}  // namespace pitwall::abi

using namespace pitwall;
using namespace pitwall::abi;

uint32_t pitwall_race_pieces(const PitwallRace* race, PitwallPiece* out, uint32_t size,
                             uint32_t capacity) {
  return race != nullptr ? list_each(race->scene->pieces, out, size, capacity, &Piece::facts) : 0;
}

uint32_t pitwall_race_mesh(const PitwallRace* race, uint32_t piece, int32_t mesh_kind,
                           PitwallVertex* out, uint32_t size, uint32_t capacity) {
  if (race == nullptr || piece >= race->scene->pieces.size()) return 0;
  const Piece& drawn = race->scene->pieces[piece];
  Listing vertices(out, size, capacity);
  const auto take = [&](const PitwallVertex& vertex) { vertices.add(vertex); };
  mesh_kind == PITWALL_MESH_LOOK ? cut_look(drawn, take) : cut_shapes(drawn.colliders, take);
  return vertices.count();
}

uint32_t pitwall_race_route(const PitwallRace* race, PitwallSection* out, uint32_t size,
                            uint32_t capacity) {
  return race != nullptr ? list_each(race->scene->route, out, size, capacity) : 0;
}

uint32_t pitwall_race_branches(const PitwallRace* race, PitwallSection* out, uint32_t size,
                               uint32_t capacity) {
  return race != nullptr ? list_each(race->scene->branches, out, size, capacity) : 0;
}

uint32_t pitwall_race_marks(const PitwallRace* race, PitwallMark* out, uint32_t size,
                            uint32_t capacity) {
  return race != nullptr ? list_each(race->scene->marks, out, size, capacity) : 0;
}

const char* pitwall_race_text(const PitwallRace* race, int32_t text, uint32_t index) {
  if (race == nullptr) return "";
  const auto& scene = *race->scene;
  const bool is_seat = index < scene.match.seats.size();
  switch (text) {
    case PITWALL_TEXT_MATCH_ID:
      return scene.match.match_id.c_str();
    case PITWALL_TEXT_TRACK_NAME:
      return scene.track_name.c_str();
    case PITWALL_TEXT_CAR_NAME:
      return is_seat ? scene.car_names[index].c_str() : "";
    case PITWALL_TEXT_PLAYER_ID:
      return is_seat ? scene.match.seats[index].player_id.c_str() : "";
    case PITWALL_TEXT_PIECE_NAME:
      return index < scene.pieces.size() ? scene.pieces[index].name.c_str() : "";
    case PITWALL_TEXT_RULES_NAME:
      return scene.rules.name.c_str();
    case PITWALL_TEXT_RULES_SHA256:
      return scene.rules_sha256.c_str();
    case PITWALL_TEXT_TEAM_NAME: {
      const auto team =
          is_seat ? scene.rules.team_of(static_cast<std::uint8_t>(index)) : std::nullopt;
      return team ? scene.rules.teams[*team].name.c_str() : "";
    }
    default:
      return "";
  }
}

void pitwall_race_state(const PitwallRace* race, PitwallRaceState* out, uint32_t size) {
  if (race == nullptr) return write_struct(PitwallRaceState{}, out, size);
  const Race& now = *race->current;
  const bool finished = race->end != nullptr && race->end->outcome == Outcome::finished;
  write_struct(PitwallRaceState{.hash = now.hash(),
                                .frame = now.frame(),
                                .clock_frames = now.clock_frames(),
                                .round = now.round(),
                                .rounds = race->scene->match.rounds,
                                .laps = race->scene->match.laps,
                                .closed = race->scene->closed,
                                .over = now.over() || finished,
                                .predicted = race->predicted},
               out, size);
}

uint32_t pitwall_race_cars(const PitwallRace* race, PitwallCar* out, uint32_t size,
                           uint32_t capacity) {
  if (race == nullptr) return 0;
  const Race& now = *race->current;
  std::vector<Standing> rows = now.standings();
  std::ranges::sort(rows, {}, &Standing::seat);
  if (race->end != nullptr) {
    for (const Standing& last : race->end->standings) {
      if (last.seat < rows.size()) rows[last.seat] = last;
    }
  }
  return list_each(rows, out, size, capacity,
                   [&](const Standing& row) { return car_of(now, row); });
}

uint32_t pitwall_race_piece_states(const PitwallRace* race, PitwallPieceState* out, uint32_t size,
                                   uint32_t capacity) {
  if (race == nullptr) return 0;
  const Race& now = *race->current;
  const std::vector<BodyState> bodies = now.world().bodies();
  return list_each(race->scene->pieces, out, size, capacity,
                   [&](const Piece& piece) { return state_of(piece, now, bodies); });
}

uint32_t pitwall_race_contacts(const PitwallRace* race, PitwallContact* out, uint32_t size,
                               uint32_t capacity) {
  if (race == nullptr) return 0;
  const Race& now = *race->current;
  Listing points(out, size, capacity);
  for (const Contact& contact : now.world().contacts()) {
    for (const ContactPoint& point : contact.points) {
      points.add({to_c(point.position), to_c(contact.normal), static_cast<float>(point.force),
                  seat_of(now, contact.a), seat_of(now, contact.b)});
    }
  }
  return points.count();
}

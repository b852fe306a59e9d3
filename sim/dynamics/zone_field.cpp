#include "sim/dynamics/zone_field.hpp"

#include <bit>

#include "pitwall/sim/constants.hpp"
#include "sim/dynamics/work.hpp"
#include "sim/dynamics/zone_cuts.hpp"
#include "sim/math/name_order.hpp"

namespace pitwall {
namespace {

/// One bit each in `Articulation::floor_zones`.
constexpr std::size_t max_zones = 64;
constexpr double zone_frame_s = 1.0 / frames_per_second;
/// m: a contact looks for its zone this far above the floor, so that a box may stand on the floor.
constexpr double floor_lift = 0.002;

MaybeError check_zone(const Zone& zone) {
  if (zone.cuts.size() < 2) return Error{"cuts", "a zone needs at least two"};
  for (const ZoneCut& cut : zone.cuts) {
    if (auto error = first_error({check_pose(cut.pose),
                                  check_range("width", cut.width, 1e-6, max_coordinate),
                                  check_range("height", cut.height, 1e-6, max_coordinate)})) {
      return error;
    }
  }
  return check_zone_effects(zone.effects);
}

Vec3 no_longer_than(Vec3 vector, double most) {
  return squared(vector) > squared(most) ? vector * (most / length(vector)) : vector;
}

/// Leaves out what would add speed beyond `top_speed` in this frame. It never brakes.
Vec3 up_to_speed(Vec3 acceleration, Vec3 velocity, double top_speed) {
  const Vec3 way = normalized(velocity, normalized(acceleration));
  const double room = std::max(top_speed - length(velocity), 0.0) / zone_frame_s;
  return acceleration - way * std::max(dot(acceleration, way) - room, 0.0);
}

}  // namespace

MaybeError check_zone_effects(const ZoneEffects& does) {
  const auto check_size = [](const char* field, Vec3 vector, double most) {
    return check_range(field, length(vector), 0, most);
  };
  return first_error(
      {check_size("push", does.push, physics.zone_acceleration),
       check_range("magnet", does.magnet, -physics.zone_acceleration, physics.zone_acceleration),
       check_range("top_speed", does.top_speed, 0, physics.zone_speed),
       check_size("wind", does.wind, physics.zone_speed), check_range("drag", does.drag, 0, 30),
       check_size("conveyor", does.conveyor, physics.conveyor_speed),
       check_range("grip", does.grip, 0, physics.zone_grip),
       check_range("recharge", does.recharge, 0, 1e5), check_range("repair", does.repair, 0, 1e4)});
}

MaybeError check_zone_count(std::size_t count) {
  if (count <= max_zones) return std::nullopt;
  return Error{"zones",
               "a world may have " + std::to_string(max_zones) + ", not " + std::to_string(count)};
}

Result<ZoneField> ZoneField::create(const std::vector<Zone>& zones) {
  if (auto error = check_zone_count(zones.size())) return *error;
  const auto order = order_by_name("zones", zones);
  if (!order) return order.error();
  ZoneField field;
  std::size_t cuts = 0;
  for (const std::size_t index : *order) {
    const Zone& zone = zones[index];
    if (auto error = check_zone(zone)) return error->within(item_path("zones", zone.name));
    cuts += zone.cuts.size();
    if (auto error = check_zone_cut_count(cuts)) return *error;
    const ZoneEffects& does = zone.effects;
    const std::uint64_t bit = std::uint64_t{1} << field.zones_.size();
    if (does.push != Vec3{} || does.magnet != 0 || does.drag > 0) field.forcing_ |= bit;
    if (does.conveyor != Vec3{} || does.grip != 1) field.flooring_ |= bit;
    if (does.recharge > 0 || does.repair > 0 || does.out) field.serving_ |= bit;
    field.zones_.push_back(zone);
    field.volumes_.emplace_back(zone.cuts);
  }
  return field;
}

void ZoneField::begin_frame(std::span<Articulation> bodies, StepCounters& counters) const {
  if ((forcing_ | flooring_) == 0) return;
  for (Articulation& body : bodies) {
    if (!body.active || body.is_immovable()) continue;
    int tests = 0;
    const Movement& movement = body.movement;
    // Twice its reach leaves room for a blow to knock it off its path.
    const Bounds region = Bounds{movement.position, movement.position}
                              .swept(movement.velocity * zone_frame_s)
                              .grown(2 * body.model->reach);
    std::uint64_t near = 0;
    for (std::uint64_t left = forcing_ | flooring_; left != 0; left &= left - 1, ++tests) {
      const int zone = std::countr_zero(left);
      if (volumes_[zone].bounds().overlaps(region)) near |= std::uint64_t{1} << zone;
    }
    body.floor_zones = near & flooring_;
    if ((near & forcing_) != 0) body.gravity += acceleration_of(movement, near & forcing_, tests);
    charge(body, tests / physics.boxes_per_work, counters);
  }
}

Vec3 ZoneField::acceleration_of(const Movement& movement, std::uint64_t among, int& tests) const {
  const Vec3 travel = movement.velocity * zone_frame_s;
  Vec3 pushes;
  Vec3 blown;
  double drag = 0;
  for (; among != 0; among &= among - 1) {
    const int index = std::countr_zero(among);
    const Zone& zone = zones_[index];
    const ZoneEffects& does = zone.effects;
    const Vec3 middle = (zone.cuts.front().pose.position + zone.cuts.back().pose.position) / 2;
    const Vec3 pull = normalized(middle - (movement.position + travel / 2), {}) * does.magnet;
    Vec3 push;
    volumes_[index].trace(movement.position, travel, tests,
                          [&](const ZoneVolume::Cell& cell, double share) {
                            push += (cell.axes * does.push + pull) * share;
                            blown += cell.axes * does.wind * (does.drag * share);
                            drag += does.drag * share;
                          });
    pushes += up_to_speed(push, movement.velocity + pushes * zone_frame_s, does.top_speed);
  }
  // The trapezoid rule, which is stable however many zones drag at once.
  const Vec3 whole = (pushes + blown - movement.velocity * drag) / (1 + drag * zone_frame_s / 2);
  return no_longer_than(whole, physics.zone_acceleration);
}

ZoneVisit ZoneField::visit(Vec3 from, Vec3 to, StepCounters& counters) const {
  ZoneVisit visit;
  int tests = 0;
  for (std::uint64_t left = serving_; left != 0; left &= left - 1) {
    const int zone = std::countr_zero(left);
    const ZoneEffects& does = zones_[zone].effects;
    if (does.out) {
      visit.out = visit.out || volumes_[zone].meets(from, to - from, tests);
    } else if (volumes_[zone].meets(to, {}, tests)) {
      visit.recharge += does.recharge;
      visit.repair += does.repair;
    }
  }
  counters.work += 1 + tests / physics.boxes_per_work;
  return visit;
}

ZoneField::Floor ZoneField::floor_at(Vec3 point, Vec3 normal, std::uint64_t among,
                                     int& tests) const {
  Floor floor;
  for (; among != 0; among &= among - 1) {
    const int zone = std::countr_zero(among);
    const ZoneEffects& does = zones_[zone].effects;
    volumes_[zone].trace(point + normal * floor_lift, {}, tests,
                         [&](const ZoneVolume::Cell& cell, double /*share*/) {
                           if (dot(normal, cell.axes.y) < physics.zone_floor_cosine) return;
                           floor.grip *= does.grip;
                           floor.velocity += cell.axes * does.conveyor;
                         });
  }
  return {std::min(floor.grip, physics.zone_grip),
          no_longer_than(floor.velocity, physics.conveyor_speed)};
}

}  // namespace pitwall

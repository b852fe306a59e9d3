#include "client/bot_sight.hpp"

#include <algorithm>

namespace pitwall {
namespace {

constexpr double half_car_width = 0.05;
constexpr double rival_range = 4;
constexpr double shot_s = 0.15;  ///< From deciding to attack until the blow lands.
constexpr double bot_frame_s = 1.0 / frames_per_second;

std::optional<ZoneAhead::Kind> kind_of_zone(const ZoneEffects& does, double speed) {
  if (does.recharge > 0) return ZoneAhead::Kind::pit;
  if (does.push.z < 0) return ZoneAhead::Kind::pad;
  if (does.drag > 0 && -does.wind.z < speed) return ZoneAhead::Kind::drag;
  return std::nullopt;
}

/// Whether a car that is so far ahead and to the right is beside the bot, or soon will be.
bool comes_alongside(double ahead, double to_right, double closing) {
  const double soon = ahead - closing * 0.8;
  return std::min(ahead, soon) < 0.3 && std::max(ahead, soon) > -0.3 && std::abs(to_right) > 0.08 &&
         std::abs(to_right) < 0.3;
}

}  // namespace

BotSight::BotSight(const Race& race, std::uint8_t seat)
    : body(race.world().car(race.grid_slot(seat))),
      on_ground(race.world().on_ground(race.grid_slot(seat))),
      race_(race),
      seat_(seat) {
  // Where it is shown no road, it takes the road to lie straight ahead.
  const Quat turn = body.pose.rotation;
  road_ = race.road_ahead(seat, 0).value_or(RoadView{
      body.centre_of_mass, rotate(turn, {0, 0, -1}), rotate(turn, {1, 0, 0}), {0, 1, 0}, 1});
  upright = dot(rotate(turn, {0, 1, 0}), road_.up);
  speed = dot(body.velocity, road_.forward);
  aside = dot(body.centre_of_mass - road_.centre, road_.right);
  const Vec3 nose = rotate(turn, {0, 0, -1});
  drift = dot(nose, road_.right) / std::max(dot(nose, road_.forward), 0.1);
  room = std::max(road_.width / 2 - half_car_width, 0.0);
  if (race.rules().cars_touch) find_rival();
  find_zones();
}

void BotSight::find_rival() {
  const Rules& rules = race_.rules();
  const Quat to_own = inverse(body.pose.rotation);
  for (std::uint8_t other = 0; other < static_cast<std::uint8_t>(race_.seats()); ++other) {
    if (other == seat_) continue;
    const BodyState car = race_.world().car(race_.grid_slot(other));
    const Vec3 offset = rotate(to_own, car.centre_of_mass - body.centre_of_mass);
    if (std::abs(offset.y) > 0.2 || length(offset) > rival_range) continue;
    const double ahead = -offset.z;
    const double closing =
        length(body.velocity) - dot(car.velocity, normalized(car.velocity + body.velocity));
    if (comes_alongside(ahead, offset.x, closing))
      (offset.x < 0 ? car_on_left : car_on_right) = true;
    if (ahead <= 0 || ahead >= rival.ahead) continue;
    double to_right = offset.x;
    // In a bend, its own path runs straight on and then along the wall.
    if (const std::optional<RoadView> road = race_.road_ahead(seat_, ahead)) {
      const Vec3 straight_on = body.centre_of_mass + rotate(body.pose.rotation, {0, 0, offset.z});
      to_right = dot(car.centre_of_mass - road->centre, road->right) -
                 std::clamp(dot(straight_on - road->centre, road->right), -room, room);
    }
    if (std::abs(to_right) > 2 * half_car_width) continue;
    rival = {.ahead = ahead,
             .to_right = to_right,
             .off_aim = offset.x + rotate(to_own, car.velocity - body.velocity).x * shot_s,
             .closing = closing,
             .team_mate = rules.team_of(seat_) && rules.team_of(seat_) == rules.team_of(other),
             .overheated = race_.skills(other).overheated};
  }
}

void BotSight::find_zones() {
  for (const Zone& zone : race_.world().zones()) {
    const ZoneCut& entry = zone.cuts.front();
    const Vec3 offset = entry.pose.position - body.centre_of_mass;
    const double extent = length(zone.cuts.back().pose.position - entry.pose.position);
    const double from = dot(offset, road_.forward);
    if (from < -extent || length(offset) > (from < 0 ? extent + road_.width : zone_range)) continue;
    const std::optional<ZoneAhead::Kind> kind = kind_of_zone(zone.effects, speed);
    const std::optional<RoadView> road = race_.road_ahead(seat_, std::max(from, 0.0));
    if (!kind || !road || zones.full()) continue;
    const Vec3 place = entry.pose.position - road->centre;
    const double middle = dot(place, road->right);
    const double height = dot(place, road->up) + entry.height / 2;
    // It may belong to another stretch of the road that runs near this one.
    if (std::abs(middle) > 2 * road->width || height < 0 || height > entry.height + 0.2) continue;
    zones.push_back(
        {*kind, from, from + extent, middle - entry.width / 2, middle + entry.width / 2, height});
  }
  std::ranges::sort(zones, {}, [](const ZoneAhead& zone) {
    return std::tuple(zone.from, zone.left, zone.to, zone.right, zone.kind, zone.height);
  });
}

bool BotSight::is_straight(double distance) const {
  for (const double share : {0.5, 1.0}) {
    const std::optional<RoadView> road = race_.road_ahead(seat_, distance * share);
    if (road && std::abs(dot(road->forward, road_.right)) > 0.06) return false;
  }
  return true;
}

bool BotSight::finishes_within(double distance) const {
  return !race_.road_ahead(seat_, distance) && race_.road_ahead(seat_, 0);
}

/// A quick look, which spares most glances the frame-by-frame one.
bool BotSight::drops_within(double range) const {
  constexpr double step = 0.5;
  RoadView before = road_;
  for (int i = 1; i * step < range + step; ++i) {
    const std::optional<RoadView> road = race_.road_ahead(seat_, i * step);
    if (!road) break;
    if (dot(road->centre - before.centre, before.up) < -0.015) return true;
    before = *road;
  }
  return false;
}

std::optional<Flight> BotSight::flight(double range, double at_speed,
                                       std::optional<double> slam_frames) const {
  constexpr double ride_height = 0.016;
  constexpr double airborne = 0.005;
  constexpr int most_frames = 3 * frames_per_second;
  const double gravity = -race_.world().config().gravity.y;
  if (at_speed < 1 || road_.up.y < 0.7 || (on_ground && !drops_within(range))) return std::nullopt;

  std::optional<Flight> flight;
  if (!on_ground) flight.emplace();
  double height = on_ground ? road_.centre.y : body.centre_of_mass.y - ride_height;
  double climb = on_ground ? road_.forward.y * at_speed : body.velocity.y;
  RoadView lip = road_;
  for (int frame = 1; frame < most_frames; ++frame) {
    const double distance = at_speed * frame * bot_frame_s;
    const std::optional<RoadView> road = race_.road_ahead(seat_, distance);
    if (!road || (!flight && distance > range)) break;
    if (slam_frames && *slam_frames < frame) {
      climb -= race_.rules().skills.slam.speed_mps;
      slam_frames.reset();
    }
    height += (climb - gravity * bot_frame_s / 2) * bot_frame_s;
    climb -= gravity * bot_frame_s;
    const double above = height - road->centre.y;
    if (!flight && !road->gap && above < airborne) {
      height = road->centre.y;
      climb = road->forward.y * at_speed;
      lip = *road;
      continue;
    }
    if (!flight) flight = Flight{.takeoff_frames = static_cast<double>(frame)};
    flight->landing_frames = frame;
    flight->landing = distance;
    if (above <= 0 && !road->gap) {
      flight->into_gap = above < (climb - 1) * bot_frame_s - ride_height;
      break;
    }
    // It flies straight on while the road turns.
    const double side = std::clamp(aside_at(distance), -room, room);
    const double stray = std::abs(dot(lip.centre - road->centre, lip.right) + side);
    flight->over_wall =
        flight->over_wall || (stray > room + 0.01 && above > road->wall_height - ride_height);
  }
  return flight;
}

}  // namespace pitwall

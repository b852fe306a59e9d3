#pragma once

#include <optional>

#include "pitwall/sim/race.hpp"
#include "sim/math/small_list.hpp"

// What a bot makes out from its seat: only what a player's screen shows. It uses + - * / and the
// square root alone, so that a bot plays the same on every platform.
namespace pitwall {

/// The nearest car in a bot's path.
struct Rival {
  double ahead = 1e9;
  double to_right = 0;  ///< Of that path.
  double off_aim = 0;   ///< To the right of the bot's nose, by the time that a blow would land.
  double closing = 0;
  bool team_mate = false;
  bool overheated = false;

  [[nodiscard]] bool met_within(double seconds) const {
    constexpr double car_length = 0.23;
    return closing > 0 && ahead - car_length < closing * seconds;
  }
};

/// A zone ahead, in metres along the road from the car and across it from its middle.
struct ZoneAhead {
  enum class Kind : std::uint8_t { pad, drag, pit };

  [[nodiscard]] double middle() const { return (left + right) / 2; }
  [[nodiscard]] bool spans(double aside) const { return aside > left && aside < right; }

  Kind kind = Kind::pad;
  double from = 0;
  double to = 0;
  double left = 0;
  double right = 0;
  double height = 0;
};

/// The next time that the road drops away from the car, if it keeps its speed.
struct Flight {
  double takeoff_frames = 0;  ///< 0 if it is in the air already.
  double landing_frames = 0;
  double landing = 0;  ///< m ahead.
  bool over_wall = false;
  bool into_gap = false;
};

class BotSight {
 public:
  static constexpr double zone_range = 9;

  /// The seat's car must be on the course.
  BotSight(const Race& race, std::uint8_t seat);

  /// With a slam so many frames from now, if one is given. Empty if no takeoff is within `range`.
  [[nodiscard]] std::optional<Flight> flight(double range, double at_speed,
                                             std::optional<double> slam_frames = {}) const;
  /// Whether the road keeps its heading for so many metres.
  [[nodiscard]] bool is_straight(double distance) const;
  [[nodiscard]] bool finishes_within(double distance) const;
  /// Where across a straight road the car will be, so many metres on. The walls are not counted.
  [[nodiscard]] double aside_at(double distance) const { return aside + drift * distance; }

  BodyState body;
  bool on_ground = false;
  double upright = 1;  ///< The cosine of its tilt from the road.
  double speed = 0;    ///< Along the road.
  double aside = 0;    ///< To the right of the road's middle.
  double drift = 0;    ///< What a metre ahead adds to `aside`.
  double room = 0;     ///< The greatest `aside` that the walls leave it.
  Rival rival;
  bool car_on_left = false;
  bool car_on_right = false;
  SmallList<ZoneAhead, 6> zones;  ///< Nearest first.

 private:
  void find_rival();
  void find_zones();
  [[nodiscard]] bool drops_within(double range) const;

  const Race& race_;
  std::uint8_t seat_;
  RoadView road_;
};

}  // namespace pitwall

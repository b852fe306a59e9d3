#pragma once

#include <map>

#include "pitwall/client/replay_player.hpp"
#include "server/base/json_writer.hpp"

// One seat's race, as the simulation gives it.
namespace pitwall {

/// A frame's place on the race's clock.
struct RaceTime {
  std::uint32_t frame = 0;
  std::uint32_t round = 0;  ///< From 0.
  double clock_s = 0;       ///< Since that round's green light.
};

struct Moment {
  enum class Topic { input, hit, penalty, race, connection };

  RaceTime time;
  Topic topic = Topic::race;
  bool went_wrong = false;
  std::string text;
  JsonObject facts;
};
/// By `Moment::Topic`.
inline constexpr std::array<std::string_view, 5> topic_names{"inputs", "hits", "penalties",
                                                             "events", "connection"};

struct CarSample {
  std::uint32_t frame = 0;
  Vec3 position;
  double speed = 0;
  bool on_course = false;
};

struct FrameRange {
  std::uint32_t from = 0;
  std::uint32_t to = UINT32_MAX;  ///< Included.
  [[nodiscard]] bool has(std::uint32_t frame) const { return frame >= from && frame <= to; }
};

struct Story {
  std::uint8_t seat = 0;
  FrameRange range;
  std::vector<Moment> moments;     ///< Those in the range, in order.
  std::vector<CarSample> samples;  ///< Likewise, before each frame.
  std::vector<Standing> standings;
  bool race_is_over = false;
  /// How often, in the whole race, a newer connection took the seat from one that was still open.
  std::size_t replacements = 0;
  /// In the whole race. A round that had none is left out.
  std::map<std::uint32_t, std::uint32_t> respawns_by_round;
  /// The finish, the inputs and the connection, in a few sentences.
  std::vector<std::string> summary;
  JsonObject finish;
};

/// Simulates the whole replay.
Story tell_story(ReplayPlayer& player, std::uint8_t seat, FrameRange range);

/// `12.350 s`, with the round if the race has several.
std::string clock_words(const RaceTime& time, std::uint32_t rounds);

}  // namespace pitwall

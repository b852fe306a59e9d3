#pragma once

#include "pitwall/client/bot_strength.hpp"
#include "protocol/message.hpp"
#include "server/base/duration.hpp"
#include "server/match/track_cache.hpp"

namespace pitwall {

/// By `Pace`.
inline constexpr std::array<std::string_view, 2> pace_names{"real", "fast"};

inline constexpr Duration max_spectator_delay = std::chrono::minutes(2);

struct NamedContent {
  std::string name;
  Content content;
};

/// What a lobby does that is not full at its deadline. If nobody came, it always aborts.
enum class LobbyPolicy : std::uint8_t { abort, fill_with_bots, start_short };
inline constexpr std::array<std::string_view, 3> lobby_policy_names{"abort", "bots", "short"};

struct SeatPlan {
  bool bot = false;
  std::string ticket;  ///< A secret that takes the seat. Each who sits down is given a new one.
  std::string player_id;
  NamedContent car;
  bool car_is_fixed = false;                       ///< Else `car` is for a player who brings none.
  bool no_show = false;                            ///< Set at the lobby's deadline.
  BotStrength bot_strength = BotStrength::expert;  ///< If a bot has the seat, or comes to take it.
};

/// A match as it was ordered.
struct MatchPlan {
  std::string id;
  std::uint32_t physics_version = current_physics_version;
  NamedContent track;
  std::shared_ptr<const PavedTrack> paved_track;  ///< If null, the race makes its own.
  std::vector<SeatPlan> seats;
  std::shared_ptr<const Rules> rules = std::make_shared<const Rules>();
  Content baked_rules = bake_rules(*rules);
  std::vector<std::uint8_t> grid;  ///< Drawn from the seed if empty.
  std::uint64_t seed = 0;
  std::uint32_t laps = 1;
  std::uint32_t rounds = 1;
  Pace pace = Pace::real;
  /// Anyone may take a seat, and bots take those that are free when the lobby's time is up.
  bool open = false;
  bool takes_walk_ins = false;  ///< It is open, and players who name no match are sent to it.
  Duration lobby_time = std::chrono::minutes(5);
  Duration load_time = std::chrono::seconds(30);
  LobbyPolicy when_not_full = LobbyPolicy::abort;
  Duration spectator_delay{};  ///< At most `max_spectator_delay`.
  std::uint32_t max_spectators = 50;
  double work_per_frame = 0;  ///< What its content is expected to take, in the solver's units.
};

/// How often such a match saves its state for delayed spectators; never if 0.
std::uint32_t frames_per_saved_state(const MatchPlan& plan);

/// Who races what, once the lobby has closed.
struct Lineup {
  MatchSetup setup;
  std::vector<Content> content;
  std::shared_ptr<const PavedTrack> paved_track;
  std::vector<BotStrength> bot_strengths;  ///< By seat. A seat that it lacks has an expert.
};

/// Bots and players who bring no car get their seat's.
Lineup lineup_of(const MatchPlan& plan);

/// The same for all matches of that content, length and grid, whatever their seeds and players.
LineupKey key_of(MatchSetup setup);

/// It may be slow, so it is kept off the threads that close frames.
Result<Race> build_race(const Lineup& lineup);

}  // namespace pitwall

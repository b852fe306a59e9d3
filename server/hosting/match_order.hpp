#pragma once

#include "pitwall/sim/track.hpp"
#include "server/config/config.hpp"
#include "server/content/content.hpp"
#include "server/match/plan.hpp"

namespace pitwall {

/// Seat by seat in turn, for bots and for players who bring none.
inline constexpr std::array stock_cars{"heavy", "control", "speed"};

/// What `POST /v1/matches` asks for.
struct MatchOrder {
  struct Player {
    std::string player_id;
    std::string car;  ///< Empty to let the player choose.
    std::optional<CarSpec> inline_car;
    std::optional<BotStrength> bot_strength;  ///< The order's if left out.
  };

  std::string track = "oval";
  std::uint32_t seats = 2;
  std::uint32_t bots = 0;
  std::uint32_t laps = 1;
  std::uint32_t rounds = 1;
  std::optional<std::uint64_t> seed;  ///< Drawn at random if left out.
  Pace pace = Pace::real;
  std::uint32_t physics_version = current_physics_version;
  std::vector<Player> players;  ///< By seat. It may leave out the bots', or all.
  std::optional<TrackSpec> inline_track;
  LobbyPolicy when_not_full = LobbyPolicy::abort;
  std::optional<double> lobby_timeout_s;  ///< The setting of that name if left out.
  double spectator_delay_s = 0;
  std::uint32_t max_spectators = MatchPlan().max_spectators;
  std::string rules{default_rules};
  std::optional<Rules> inline_rules;
  std::vector<std::uint8_t> grid;  ///< Drawn from the seed if empty.
  BotStrength bot_strength = BotStrength::expert;
};

/// Bakes what is inline, so it may be slow. Nothing in `json` can open a file, but for the base of
/// inline rules in the `content` folder.
Result<MatchOrder> parse_match_order(std::string_view json,
                                     const std::filesystem::path& content = {});

/// Loads what the order names, and proves that the race can be built. Slow. The plan has no id or
/// tickets yet.
Result<MatchPlan> plan_match(const MatchOrder& order, const Config& config, TrackCache& tracks);

/// A built-in car, or one in the content folder, never a path, if it may race under the rules.
Result<NamedContent> find_car(const std::string& name, const Config& config,
                              const Rules& rules = {});
/// A car that a player brought, if it may race under the rules.
Result<NamedContent> inspect_car(const Content& baked, const Rules& rules = {});
/// The same for an upload, which may also be a car's JSON. That is baked, so it may be slow.
Result<NamedContent> take_uploaded_car(const Content& upload, const Config& config,
                                       const Rules& rules = {});

}  // namespace pitwall

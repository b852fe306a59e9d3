#include <fmt/core.h>

#include <cmath>

#include "server/base/files.hpp"
#include "server/content/readers.hpp"
#include "server/hosting/match_order.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_player_id_bytes = 256;
/// The longest route, with every key at every point, has 360,000 values.
constexpr JsonLimits order_limits{.values = 400'000, .triple_keys = geometry_keys};

std::uint32_t pinned_count(std::string_view name) {
  for (const PinnedConstant& row : pinned_constants(current_physics_version)) {
    if (row.name == name) return static_cast<std::uint32_t>(row.value);
  }
  return 0;
}

void check_physics_version(const Field& field) {
  const std::uint32_t version = field.whole(0, UINT32_MAX);
  if (version == current_physics_version) return;
  if (pinned_constants(version).empty()) field.refuse(fmt::format("this build lacks {}", version));
  field.refuse(fmt::format(
      "this release opens replays of version {} but races only version {}; leave the key out, and "
      "send clients that have not updated to a server of the older release",
      version, current_physics_version));
}

std::uint64_t read_seed(const Field& field) {
  constexpr double first_inexact = 0x1p53;
  const double seed = field.number();
  if (seed < 0 || seed >= first_inexact || seed != std::floor(seed)) {
    field.refuse("must be a whole number from 0 to 2^53 - 1");
  }
  return static_cast<std::uint64_t>(seed);
}

BotStrength read_bot_strength(const Field& field) {
  return static_cast<BotStrength>(field.one_of(bot_strength_names));
}

MatchOrder::Player read_player(const Field& field) {
  field.allow_keys({"player_id", "car", "bot_strength"});
  MatchOrder::Player player;
  field.read_into("bot_strength", player.bot_strength, read_bot_strength);
  field.read_into("player_id", player.player_id, &Field::text);
  if (player.player_id.size() > max_player_id_bytes) {
    field["player_id"].refuse("is longer than " + std::to_string(max_player_id_bytes) + " bytes");
  }
  if (const auto car = field.find("car")) {
    if (car->is_object()) {
      player.inline_car = read_race_car(*car);
    } else {
      player.car = car->name();
    }
  }
  return player;
}

double read_seconds(const Field& field, double least, double most) {
  const double seconds = field.number();
  if (seconds < least || seconds > most) {
    field.refuse(fmt::format("must be from {} to {} seconds", least, most));
  }
  return seconds;
}

void read_lobby(const Field& root, MatchOrder& order) {
  constexpr std::uint32_t most_spectators = 1000;
  if (const auto policy = root.find("when_not_full")) {
    order.when_not_full = static_cast<LobbyPolicy>(policy->one_of(lobby_policy_names));
  }
  if (const auto timeout = root.find("lobby_timeout_s")) {
    order.lobby_timeout_s = read_seconds(*timeout, 0.01, 86'400);
  }
  if (const auto delay = root.find("spectator_delay_s")) {
    order.spectator_delay_s = read_seconds(*delay, 0, to_seconds(max_spectator_delay));
  }
  if (const auto most = root.find("max_spectators")) {
    order.max_spectators = most->whole(0, most_spectators);
  }
}

void read_players(const Field& root, MatchOrder& order) {
  const std::size_t people = order.seats - order.bots;
  if (const auto list = root.find("players");
      list && list->size() != people && list->size() != order.seats) {
    list->refuse(fmt::format(
        "lists {}, but {} seats are for players{}", list->size(), people,
        order.bots > 0 ? fmt::format(", and there are {} with the bots'", order.seats) : ""));
  }
  for (const Field& player : root.items_of("players")) order.players.push_back(read_player(player));
}

void read_grid(const Field& root, MatchOrder& order) {
  for (const Field& seat : root.items_of("grid")) {
    order.grid.push_back(static_cast<std::uint8_t>(seat.whole(0, order.seats - 1)));
  }
  root.refuse_if(check_grid(order.grid, order.seats));
}

MatchOrder read_order(const Field& root, const ContentScope& scope) {
  root.allow_keys({"track", "seats", "bots", "laps", "rounds", "seed", "pace", "physics_version",
                   "players", "when_not_full", "lobby_timeout_s", "spectator_delay_s",
                   "max_spectators", "rules", "grid", "bot_strength"});
  MatchOrder order;
  const auto read_count = [&](std::string_view key, std::uint32_t& target, std::uint32_t least,
                              std::uint32_t most) {
    if (const auto field = root.find(key)) target = field->whole(least, most);
  };
  if (const auto version = root.find("physics_version")) check_physics_version(*version);
  read_count("seats", order.seats, 1, pinned_count("RACE_MAX_SEATS"));
  read_count("bots", order.bots, 0, order.seats);
  read_count("laps", order.laps, 1, pinned_count("RACE_MAX_LAPS"));
  read_count("rounds", order.rounds, 1, pinned_count("RACE_MAX_ROUNDS"));
  root.read_into("seed", order.seed, read_seed);
  if (const auto pace = root.find("pace")) order.pace = static_cast<Pace>(pace->one_of(pace_names));
  root.read_into("bot_strength", order.bot_strength, read_bot_strength);
  read_lobby(root, order);
  read_players(root, order);
  read_grid(root, order);
  if (const auto rules = root.find("rules"); rules && rules->is_object()) {
    order.inline_rules = read_rules(*rules, scope);
  } else if (rules) {
    order.rules = rules->name();
  }
  if (const auto track = root.find("track"); track && track->is_object()) {
    order.inline_track = read_track(*track);
  } else if (track) {
    order.track = track->name();
  }
  return order;
}

}  // namespace

Result<MatchOrder> parse_match_order(std::string_view json, const std::filesystem::path& content) {
  Result<std::string> text = decode_text(std::string(json));
  if (!text) return text.error().within("body");
  try {
    return read_order(Field::parse({"body", *std::move(text)}, nullptr, order_limits),
                      {content, false});
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
}

}  // namespace pitwall

#include <cmath>

#include "server/content/field.hpp"
#include "server/net/match_order.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_player_id_bytes = 256;

std::uint32_t pinned_count(std::uint32_t physics_version, std::string_view name) {
  for (const PinnedConstant& row : pinned_constants(physics_version)) {
    if (row.name == name) return static_cast<std::uint32_t>(row.value);
  }
  return 0;
}

std::uint64_t read_seed(const Field& field) {
  constexpr double first_inexact = 0x1p53;
  const double seed = field.number();
  if (seed < 0 || seed >= first_inexact || seed != std::floor(seed)) {
    field.refuse("must be a whole number from 0 to 2^53 - 1");
  }
  return static_cast<std::uint64_t>(seed);
}

MatchOrder::Player read_player(const Field& field) {
  field.allow_keys({"player_id", "car"});
  MatchOrder::Player player;
  field.read_into("player_id", player.player_id, &Field::text);
  if (player.player_id.size() > max_player_id_bytes) {
    field["player_id"].refuse("is longer than " + std::to_string(max_player_id_bytes) + " bytes");
  }
  field.read_into("car", player.car, &Field::name);
  return player;
}

MatchOrder read_order(const Field& root) {
  root.allow_keys(
      {"track", "seats", "bots", "laps", "rounds", "seed", "pace", "physics_version", "players"});
  MatchOrder order;
  const auto read_count = [&](std::string_view key, std::uint32_t& target, std::uint32_t least,
                              std::uint32_t most) {
    if (const auto field = root.find(key)) target = field->whole(least, most);
  };
  read_count("physics_version", order.physics_version, 0, UINT32_MAX);
  if (pinned_constants(order.physics_version).empty()) {
    root["physics_version"].refuse("this build lacks " + std::to_string(order.physics_version));
  }
  root.read_into("track", order.track, &Field::name);
  read_count("seats", order.seats, 1, pinned_count(order.physics_version, "RACE_MAX_SEATS"));
  read_count("bots", order.bots, 0, order.seats);
  read_count("laps", order.laps, 1, pinned_count(order.physics_version, "RACE_MAX_LAPS"));
  read_count("rounds", order.rounds, 1, pinned_count(order.physics_version, "RACE_MAX_ROUNDS"));
  root.read_into("seed", order.seed, read_seed);
  if (const auto pace = root.find("pace")) order.pace = static_cast<Pace>(pace->one_of(pace_names));
  for (const Field& player : root.items_of("players")) order.players.push_back(read_player(player));
  if (root.has("players") && order.players.size() != order.seats - order.bots) {
    root["players"].refuse("lists " + std::to_string(order.players.size()) + ", but " +
                           std::to_string(order.seats - order.bots) + " seats are for players");
  }
  return order;
}

}  // namespace

Result<MatchOrder> parse_match_order(std::string_view json) {
  try {
    return read_order(Field::parse({"body", std::string(json)}, nullptr));
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
}

}  // namespace pitwall

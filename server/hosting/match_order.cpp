#include "server/hosting/match_order.hpp"

#include <fmt/core.h>

#include <map>

#include "server/base/log.hpp"
#include "server/config/secrets.hpp"
#include "server/content/sent_car.hpp"
#include "server/hosting/player_art.hpp"
#include "server/transport/stream.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_car_name = 64;

ContentScope served_content(const Config& config) { return {config.content, false}; }

Result<NamedContent> bake_ordered_car(const CarSpec& car, const Config& config,
                                      const Rules& rules) {
  if (const MaybeError error = check_race_limits(car, rules)) return *error;
  if (const MaybeError error = check_player_art(car)) return *error;
  const Content baked = bake_car(car);
  if (baked.bytes().size() <= config.max_car_bytes) return NamedContent{car.name, baked};
  return Error{"", fmt::format("is {} bytes once baked, and the limit is {} (max_car_bytes)",
                               baked.bytes().size(), config.max_car_bytes)};
}

/// It will stand in logs, terminals and pages.
MaybeError check_player_name(const std::string& field, const std::string& name) {
  if (name.size() <= max_car_name && printable(name) == name) return std::nullopt;
  return Error{field, fmt::format("must be up to {} bytes of printable text", max_car_name)};
}

/// The cars that one order may name. Each is loaded, checked and baked once.
class OrderedCars {
 public:
  OrderedCars(const Config& config, const Rules& rules, bool has_lanes)
      : config_(config), rules_(rules), has_lanes_(has_lanes) {}

  Result<NamedContent> of(const MatchOrder::Player& player, std::size_t seat) {
    if (player.inline_car) return bake_ordered_car(*player.inline_car, config_, rules_);
    if (!player.car.empty()) return named(player.car);
    if (has_lanes_) return named(std::string(lane_car_name));
    // The seat's own stock car, or else the next that the rules allow.
    const auto stock = [&](std::size_t turn) {
      return named(stock_cars[turn % stock_cars.size()]);
    };
    for (std::size_t turn = seat; turn < seat + stock_cars.size(); ++turn) {
      if (Result<NamedContent> car = stock(turn)) return car;
    }
    return Error{"",
                 "must be named, since no built-in car may race: " + stock(seat).error().message()};
  }

 private:
  Result<NamedContent> named(const std::string& name) {
    if (!known_.contains(name)) known_.emplace(name, find_car(name, config_, rules_));
    return known_.at(name);
  }

  const Config& config_;
  const Rules& rules_;
  bool has_lanes_;
  std::map<std::string, Result<NamedContent>> known_;
};

Result<SeatPlan> plan_seat(const MatchOrder& order, std::size_t seat, OrderedCars& cars) {
  const MatchOrder::Player player =
      seat < order.players.size() ? order.players[seat] : MatchOrder::Player();
  const Result<NamedContent> car = cars.of(player, seat);
  if (!car) return Error{fmt::format("players[{}].car", seat), car.error().message()};
  return SeatPlan{.bot = seat >= order.seats - order.bots,
                  .player_id = player.player_id,
                  .car = *car,
                  .car_is_fixed = player.inline_car || !player.car.empty(),
                  .bot_strength = player.bot_strength.value_or(order.bot_strength)};
}

}  // namespace

Result<MatchPlan> plan_match(const MatchOrder& order, const Config& config, TrackCache& tracks) {
  const Result<TrackSpec> track =
      order.inline_track ? *order.inline_track : load_track(order.track, served_content(config));
  if (!track) return Error{"track", track.error().message()};
  const auto shared = tracks.take(bake_track(*track));
  if (!shared) return shared.error().within("track");
  const Result<Rules> rules =
      order.inline_rules ? *order.inline_rules : load_rules(order.rules, served_content(config));
  if (!rules) return Error{"rules", rules.error().message()};
  MatchPlan plan{.physics_version = order.physics_version,
                 .track = {track->name, (*shared)->baked},
                 .paved_track = *shared,
                 .rules = std::make_shared<const Rules>(*rules),
                 .grid = order.grid,
                 .seed = order.seed ? *order.seed : random_seed(),
                 .laps = order.laps,
                 .rounds = order.rounds,
                 .pace = order.pace,
                 .lobby_time = from_seconds(order.lobby_timeout_s.value_or(config.lobby_timeout_s)),
                 .load_time = from_seconds(config.load_timeout_s),
                 .when_not_full = order.when_not_full,
                 .spectator_delay = from_seconds(order.spectator_delay_s),
                 .max_spectators = order.max_spectators};
  OrderedCars cars(config, *rules, !track->lanes.empty());
  for (std::size_t seat = 0; seat < order.seats; ++seat) {
    Result<SeatPlan> planned = plan_seat(order, seat, cars);
    if (!planned) return planned.error();
    plan.seats.push_back(*std::move(planned));
  }
  const Lineup lineup = lineup_of(plan);
  const LineupKey key = key_of(lineup.setup);
  if (tracks.has_built(key)) return plan;
  if (const Result<Race> trial = build_race(lineup); !trial) return trial.error();
  tracks.note_built(key);
  return plan;
}

Result<NamedContent> find_car(const std::string& name, const Config& config, const Rules& rules) {
  if (name.size() > max_car_name) return Error{"", "no car has so long a name"};
  const Result<CarSpec> car = load_car(name, served_content(config));
  if (!car) return car.error();
  if (const MaybeError error = check_race_limits(*car, rules)) return error->within(name);
  return NamedContent{car->name, bake_car(*car)};
}

Result<NamedContent> inspect_car(const Content& baked, const Rules& rules) {
  const Result<CarSpec> car = unbake_car(baked.bytes());
  if (!car) return car.error();
  if (MaybeError error = check_player_name("name", car->name)) return *error;
  for (const PartSpec& part : car->parts) {
    if (MaybeError error = check_player_name("parts: a name", part.name)) return *error;
  }
  if (const MaybeError error = check_race_limits(*car, rules)) return *error;
  if (const MaybeError error = check_player_art(*car)) return *error;
  return NamedContent{car->name, baked};
}

Result<NamedContent> take_uploaded_car(const Content& upload, const Config& config,
                                       const Rules& rules) {
  const std::string_view bytes = text_in(upload.bytes());
  if (!is_json_text(bytes)) return inspect_car(upload, rules);
  const Result<SentCar> sent = read_sent_car(bytes);
  if (!sent) return sent.error();
  if (sent->past_limits) return *sent->past_limits;
  const Result<NamedContent> baked = bake_ordered_car(sent->car, config, rules);
  return baked ? inspect_car(baked->content, rules) : baked;
}

}  // namespace pitwall

#include "server/api/lobby_content.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "server/config/secrets.hpp"
#include "server/content/part_catalogue.hpp"
#include "server/content/sent_car.hpp"
#include "server/transport/stream.hpp"
#include "sim/race/race_constants.hpp"

namespace pitwall {
namespace {

constexpr std::string_view lane_rules = "classic";
/// Under which the garage can show a car that no class admits.
constexpr std::string_view classless_rules = "open";
constexpr auto max_lobby_seats = race_count("RACE_MAX_SEATS");
/// A page that orders a race against bots takes its seat at once.
constexpr double lone_player_wait_s = 60;

/// Enough of the route from above for a thumbnail: x and z in turn, in centimetres.
JsonArray outline_json(const std::vector<RoutePoint>& route) {
  constexpr std::size_t most_points = 200;
  JsonArray outline;
  for (std::size_t i = 0; i < route.size(); i += 1 + route.size() / most_points) {
    outline.add(std::lround(100 * route[i].position.x)).add(std::lround(100 * route[i].position.z));
  }
  return outline;
}

/// Each has its `value`, and the class's `min` and `max` where it has them.
JsonObject car_figures_json(const CarSpec& car, const CarClass& limits) {
  const CarMeasures measures = *measure_car(car);
  const Vec3 size = measures.upper - measures.lower;
  const MotorRating motor = rate_motor(car);
  double charge = 0;
  for (const PartSpec& part : car.parts) charge += part.type == PartType::battery ? part.charge : 0;
  const auto rollers = std::ranges::count(car.parts, PartType::roller, &PartSpec::type);
  JsonObject figures;
  const auto add = [&](std::string_view name, double value, CarClass::Limit most,
                       CarClass::Limit least = {}) {
    JsonObject figure;
    figure.add("value", value);
    if (limits.enabled && least) figure.add("min", least);
    if (limits.enabled && most) figure.add("max", most);
    figures.add(name, figure);
  };
  add("top_speed_mps", motor.surface_top_speed_mps, limits.max_top_speed_mps);
  add("drive_impulse_ns", motor.drive_impulse_ns, limits.max_drive_impulse_ns);
  add("mass", measures.mass, limits.max_mass, limits.min_mass);
  const double acceleration = motor.drive_impulse_ns * frames_per_second / measures.mass;
  if (std::ranges::any_of(car.parts,
                          [](const PartSpec& part) { return part.electric.has_value(); })) {
    add("power_w_kg", acceleration * motor.surface_top_speed_mps / 4,
        limits.max_electric_power_w_kg);
  } else if (limits.budget_acceleration_mps2 && limits.budget_top_speed_mps) {
    add("motor_budget",
        acceleration / *limits.budget_acceleration_mps2 +
            motor.surface_top_speed_mps / *limits.budget_top_speed_mps,
        1.0);
  }
  add("length", size.z, limits.max_length);
  add("width", size.x, limits.max_width);
  add("height", size.y, limits.max_height);
  add("charge", charge, limits.max_charge);
  add("rollers", static_cast<double>(rollers), limits.max_rollers);
  return figures;
}

std::optional<std::string_view> weapon_name(const CarSpec& car) {
  constexpr std::array<std::string_view, 3> names{"blade", "ram", "launcher"};
  for (const PartSpec& part : car.parts) {
    if (part.weapon.index() > 0) return names[part.weapon.index() - 1];
  }
  return std::nullopt;
}

/// The page plays seat 0, and friends take the others until the start.
MatchOrder read_lobby_order(const Field& root, const std::map<std::string, std::string>& tracks) {
  root.allow_keys({"track", "seats", "laps", "friends", "bot_strength"});
  MatchOrder order{.when_not_full = LobbyPolicy::fill_with_bots};
  std::vector<std::string_view> names;
  names.reserve(tracks.size());
  for (const auto& [name, rules] : tracks) names.push_back(name);
  order.track = names[root["track"].one_of(names)];
  order.rules = tracks.at(order.track);
  if (const auto seats = root.find("seats")) order.seats = seats->whole(1, max_lobby_seats);
  if (const auto laps = root.find("laps")) order.laps = laps->whole(1, LobbyContent::max_laps);
  if (const auto strength = root.find("bot_strength")) {
    order.bot_strength = static_cast<BotStrength>(strength->one_of(bot_strength_names));
  }
  if (const auto friends = root.find("friends"); !friends || !friends->flag()) {
    order.bots = order.seats - 1;
    order.lobby_timeout_s = lone_player_wait_s;
  }
  return order;
}

}  // namespace

/// What does not load is left out, as `pitwall check` will say why.
void LobbyContent::load() {
  if (listing_) return;
  const ContentScope scope{config_.content, false};
  for (const std::string& name :
       {config_.open_rules, std::string(lane_rules), std::string(classless_rules)}) {
    if (const Result<Rules> rules = load_rules(name, scope)) {
      rules_[name] = *rules;
      baked_[{ContentKind::rules, name}] = bake_rules(*rules);
    }
  }
  const auto list = [&](ContentKind kind, auto describe) {
    JsonArray items;
    std::size_t count = 0;
    for (const std::string& name : content_names(kind, scope)) {
      if (count == max_listed) break;
      if (const std::optional<JsonObject> item = (this->*describe)(name)) {
        items.add(*item);
        ++count;
      }
    }
    return items;
  };
  listing_ = JsonObject()
                 .add("default_track", config_.open_track)
                 .add("tracks", list(ContentKind::track, &LobbyContent::list_track))
                 .add("cars", list(ContentKind::car, &LobbyContent::list_car))
                 .add("catalogue", catalogue::all_parts_json());
}

std::optional<JsonObject> LobbyContent::list_track(const std::string& name) {
  const Result<TrackSpec> track = load_track(name, {config_.content, false});
  if (!track) return std::nullopt;
  const Result<TrackMeasures> measures = measure_track(*track);
  const std::string rules = track->lanes.empty() ? config_.open_rules : std::string(lane_rules);
  if (!measures || !rules_.contains(rules)) return std::nullopt;
  const Content& content = baked_[{ContentKind::track, name}] = bake_track(*track);
  rules_of_track_[name] = rules;
  return JsonObject()
      .add("name", name)
      .add("sha256", to_hex(content.ref().id))
      .add("rules", rules)
      .add("length", measures->length)
      .add("closed", track->closed)
      .add("lanes", track->lanes.size())
      .add("outline", outline_json(track->route));
}

std::optional<JsonObject> LobbyContent::list_car(const std::string& name) {
  const Result<CarSpec> car = load_car(name, {config_.content, false});
  if (!car) return std::nullopt;
  baked_[{ContentKind::car, name}] = bake_car(*car);
  JsonArray legal;
  for (const auto& [rules_name, rules] : rules_) {
    if (!check_race_limits(*car, rules)) legal.add(rules_name);
  }
  return JsonObject()
      .add("name", name)
      .add("legal_in", legal)
      .add("has_chip", std::ranges::count(car->parts, PartType::chip, &PartSpec::type) > 0)
      .add("weapon", weapon_name(*car))
      .add("figures", car_figures_json(*car, {}));
}

JsonObject LobbyContent::listing() {
  load();
  return *listing_;
}

HttpResponse LobbyContent::baked(ContentKind kind, const std::string& name) {
  load();
  const auto found = baked_.find({kind, name});
  if (found == baked_.end()) {
    return error_response(404, fmt::format("/lobby lists no {} \"{:.64}\"", kind_name(kind), name));
  }
  return {200, std::string(text_in(found->second.bytes())), "application/octet-stream"};
}

HttpResponse LobbyContent::check_car(std::string_view json, const std::string& rules_name) {
  load();
  const auto rules = rules_.find(rules_name);
  if (rules == rules_.end()) return baked(ContentKind::rules, rules_name);
  const Result<SentCar> sent = read_sent_car(json);
  if (!sent) return error_response(400, sent.error().message());
  const CarSpec& car = sent->car;
  JsonObject report;
  report.add("name", car.name).add("figures", car_figures_json(car, rules->second.car_class));
  // By the very path that a match takes it on, so that the two cannot disagree.
  const Result<NamedContent> entered =
      take_uploaded_car(Content(Bytes(json.begin(), json.end())), config_, rules->second);
  report.add("refusal", entered ? JsonValue() : JsonValue(entered.error().message()));
  JsonArray warnings;
  if (!sent->past_limits) {
    for (const Error& warning : car_warnings(car)) warnings.add(warning.message());
    report.add("baked", to_base64(bake_car(car).bytes()));
  }
  return json_response(200, report.add("warnings", warnings));
}

Result<MatchPlan> LobbyContent::plan(std::string_view json) {
  load();
  MatchOrder order;
  try {
    order = read_lobby_order(Field::parse({"body", std::string(json)}, nullptr), rules_of_track_);
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
  order.inline_rules = rules_.at(order.rules);
  Result<MatchPlan> planned = plan_match(order, config_, tracks_);
  if (!planned) return planned;
  planned->open = true;
  planned->work_per_frame = estimator_.work_per_frame(*planned);
  return planned;
}

}  // namespace pitwall

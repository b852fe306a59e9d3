#include "server/api/lobby_routes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/api/routing.hpp"
#include "server/base/url.hpp"
#include "server/config/secrets.hpp"
#include "server/content/field.hpp"
#include "server/content/sent_car.hpp"

namespace pitwall {
namespace {

HttpResponse unknown_lobby_match(const std::string& id) {
  return error_response(404, fmt::format("this lobby has started no match \"{:.64}\"", id));
}

/// It names only what a player is told, and never the other server's admin URL.
std::optional<HttpResponse> refuse_left_match(const MatchRegistry& registry,
                                              const std::string& id) {
  const std::optional<Departure> departure = registry.departure(id);
  if (!departure) return std::nullopt;
  if (!departure->redirect) {
    if (registry.find(id)) return std::nullopt;
    return error_response(409, "the match is paused, until a server goes on with it");
  }
  return json_response(410, JsonObject()
                                .add("error", "the match has moved to another server")
                                .add("reason", "moved")
                                .add("listen_url", departure->redirect->listen_url)
                                .add("web_url", departure->redirect->web_url));
}

HttpResponse too_many_lobby_requests() { return busy_response("the lobby has too many requests"); }

/// Empty if the body gives none.
std::string start_key_in(const std::string& body) {
  try {
    return Field::parse({"body", body}, nullptr)["start_key"].text();
  } catch (const Refusal&) {
    return "";
  }
}

}  // namespace

std::span<const LobbyRoutes::Route> LobbyRoutes::routes() {
  static constexpr auto all = std::to_array<Route>({
      {"GET", "/lobby", &LobbyRoutes::list},
      {"GET", "/lobby/tracks/{id}", &LobbyRoutes::send_baked<ContentKind::track>},
      {"GET", "/lobby/cars/{id}", &LobbyRoutes::send_baked<ContentKind::car>},
      {"GET", "/lobby/rules/{id}", &LobbyRoutes::send_baked<ContentKind::rules>},
      {"POST", "/lobby/rules/{id}/check", &LobbyRoutes::check_car},
      {"POST", "/lobby/matches", &LobbyRoutes::create},
      {"GET", "/lobby/matches/{id}", &LobbyRoutes::show},
      {"POST", "/lobby/matches/{id}/start", &LobbyRoutes::start},
      {"POST", "/lobby/matches/{id}/again", &LobbyRoutes::again},
      {"GET", "/lobby/matches/{id}/replay", &LobbyRoutes::send_replay},
  });
  return all;
}

void LobbyRoutes::recall() {
  std::map<std::string, std::shared_ptr<Series>> by_first;
  for (const LobbyOrders::Order& order : kept_.load()) {
    std::shared_ptr<Series>& series = by_first[order.first_id];
    if (!series) series = std::make_shared<Series>(Series{order.json, {}, order.first_id, {}});
    series->start_key = order.start_key;
    remember(order.match_id, {series, {}});
  }
}

HttpSite LobbyRoutes::site() {
  return {std::bind_front(&LobbyRoutes::screen, this), std::bind_front(&LobbyRoutes::take, this)};
}

HttpSite::Screened LobbyRoutes::screen(const HttpRequest& request) {
  if (!uses_.registry.open_rules()) {
    if (request.method == "GET" && request.path == "/lobby") return BodyLimit{0};
    return error_response(403, "this server admits only players with a ticket (open_lobby)");
  }
  if (auto refusal = refuse_foreign(request, uses_.allowed)) return *std::move(refusal);
  if (!request_rate_.take(request.client, clock_now())) return too_many_lobby_requests();
  if (request.method != "POST") return BodyLimit{0};
  if (!request.path.ends_with("/check")) return BodyLimit{max_order_bytes};
  BodyLimit limit{max_car_json_bytes};
  limit.permit = checks_.take(1, request.client);
  if (limit.permit && check_rate_.take(request.client, clock_now())) return limit;
  return busy_response("too many cars are being checked");
}

void LobbyRoutes::take(HttpRequest request, Respond respond) {
  if (!uses_.registry.open_rules())
    return respond(json_response(200, JsonObject().add("open", false)));
  const Quota::Permit permit = requests_.take(1, request.client);
  if (!permit) return respond(too_many_lobby_requests());
  Respond holding_permit = [permit, respond = std::move(respond)](HttpResponse response) {
    respond(std::move(response));
  };
  uses_.admin.post(
      [this, request = std::move(request), answer = std::move(holding_permit)]() mutable {
        route(std::move(request), std::move(answer));
      });
}

void LobbyRoutes::route(HttpRequest request, Respond respond) {
  auto found = find_route(routes(), request);
  if (auto* refusal = std::get_if<HttpResponse>(&found)) return respond(std::move(*refusal));
  const auto& [route, id] = std::get<0>(found);
  if (route->path.starts_with("/lobby/matches/")) {
    if (!started_.contains(id)) return respond(unknown_lobby_match(id));
    auto gone = refuse_left_match(uses_.registry, id);
    if (gone && route->handle != &LobbyRoutes::again) return respond(*std::move(gone));
  }
  (this->*route->handle)({std::move(request), percent_decoded(id), std::move(respond)});
}

void LobbyRoutes::load(Respond respond, std::function<void(const Respond&)> job) const {
  uses_.content.post([respond = std::move(respond), job = std::move(job)] {
    try {
      job(respond);
    } catch (const std::exception& error) {
      respond(error_response(500, std::string("internal error: ") + error.what()));
    }
  });
}

void LobbyRoutes::list(ApiCall&& call) {
  load(std::move(call.respond), [this](const Respond& respond) {
    respond(json_response(
        200, content_.listing().add("open", true).add("public_key", to_hex(uses_.key))));
  });
}

template <ContentKind Kind>
void LobbyRoutes::send_baked(ApiCall&& call) {
  load(std::move(call.respond), [this, name = call.match_id](const Respond& respond) {
    respond(content_.baked(Kind, name));
  });
}

void LobbyRoutes::check_car(ApiCall&& call) {
  load(std::move(call.respond),
       [this, request = std::move(call.request), rules = call.match_id](const Respond& respond) {
         respond(content_.check_car(request.body, rules));
       });
}

void LobbyRoutes::create(ApiCall&& call) {
  offer_match(
      {std::make_shared<Series>(Series{call.request.body, {}, {}, {}}), call.request.client},
      std::move(call.respond));
}

void LobbyRoutes::show(ApiCall&& call) { call.respond(describe(200, call.match_id)); }

void LobbyRoutes::start(ApiCall&& call) {
  const Series& series = *started_.at(call.match_id).series;
  if (call.match_id != series.latest ||
      !same_secret(series.start_key, start_key_in(call.request.body))) {
    return call.respond(error_response(
        403,
        "start_key: only the one who made a match may start it, with the key from that answer"));
  }
  if (const auto match = uses_.registry.find(call.match_id)) match->end_wait();
  call.respond(describe(202, call.match_id));
}

void LobbyRoutes::again(ApiCall&& call) {
  offer_match({started_.at(call.match_id).series, call.request.client}, std::move(call.respond));
}

void LobbyRoutes::send_replay(ApiCall&& call) { uses_.matches.send_stored_replay(std::move(call)); }

void LobbyRoutes::offer_match(const Started& wanted, Respond respond) {
  if (has_waiting_match(*wanted.series)) return respond(describe(200, wanted.series->latest));
  if (const auto rejection = uses_.registry.refuse_early())
    return respond(order_refusal(*rejection));
  if (!match_rate_.take(wanted.client, clock_now())) {
    return respond(order_refusal({"busy", "too many matches have been started just now"}));
  }
  if (wanted.series->plan) return respond(open_match(wanted));
  load(std::move(respond), [this, wanted](const Respond& answer) {
    Result<MatchPlan> plan = content_.plan(wanted.series->order);
    if (!plan) return answer(error_response(400, plan.error().message()));
    // This thread may get only idle time, so it must hold no lock of the registry.
    uses_.admin.post([this, answer, wanted, planned = *std::move(plan)] {
      Series& series = *wanted.series;
      series.plan = planned;
      answer(has_waiting_match(series) ? describe(200, series.latest) : open_match(wanted));
    });
  });
}

bool LobbyRoutes::has_waiting_match(const Series& series) const {
  const std::optional<MatchStatus> latest = uses_.registry.status(series.latest);
  return latest && latest->state == MatchState::lobby;
}

bool LobbyRoutes::has_room_for(const std::string& client) const {
  std::size_t all = 0;
  std::size_t own = 0;
  for (const auto& [id, match] : started_) {
    if (!uses_.registry.find(id)) continue;
    ++all;
    if (match.client == client) ++own;
  }
  return own < max_live_matches && all < Quota::shares * max_live_matches;
}

HttpResponse LobbyRoutes::open_match(const Started& wanted) {
  if (!has_room_for(wanted.client))
    return order_refusal({"full", "the lobby has too many matches"});
  const std::shared_ptr<Series>& series = wanted.series;
  series->plan->seed = random_seed();
  const auto placed = uses_.registry.create(*series->plan);
  if (const auto* rejection = std::get_if<Rejection>(&placed)) return order_refusal(*rejection);
  const std::string id = std::get<0>(placed)->id();
  if (series->first.empty()) series->first = id;
  series->start_key = random_hex(16);
  const LobbyOrders::Order order{id, series->first, series->start_key, series->order};
  uses_.disk.post([this, order] { kept_.keep(order); });
  remember(id, wanted);
  return describe(201, id);
}

void LobbyRoutes::remember(const std::string& id, const Started& match) {
  const auto oldest = std::ranges::find_if(
      started_, [this](const auto& entry) { return !uses_.registry.find(entry.first); });
  if (started_.size() >= remembered_matches && oldest != started_.end()) {
    uses_.disk.post([this, ended = oldest->first] { kept_.forget(ended); });
    started_.erase(oldest);
  }
  match.series->latest = id;
  started_[id] = match;
}

HttpResponse LobbyRoutes::describe(unsigned status, const std::string& id) const {
  const std::optional<MatchStatus> known = uses_.registry.status(id);
  if (!known) return unknown_lobby_match(id);
  JsonObject json = status_json(*known).add("ticket", "join." + id);
  if (status == 201) json.add("start_key", started_.at(id).series->start_key);
  return json_response(status, json);
}

}  // namespace pitwall

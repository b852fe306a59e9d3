#include "server/net/admin_api.hpp"

#include <algorithm>

#include "server/content/files.hpp"
#include "server/content/spelling.hpp"
#include "server/evidence/reports.hpp"
#include "server/net/match_order.hpp"
#include "server/ops/secrets.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_order_bytes = 64 << 10;
constexpr std::size_t max_replay_download_bytes = std::size_t{1} << 30;
/// Each holds its whole file in memory while it waits.
constexpr int max_verifications = 4;

ByteView bytes_of(const std::string& text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// What stands at the pattern's `*`, if the path fits.
std::optional<std::string> fit_path(std::string_view pattern, std::string_view path) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return path == pattern ? std::optional("") : std::nullopt;
  if (path.size() < pattern.size() || !path.starts_with(pattern.substr(0, star)) ||
      !path.ends_with(pattern.substr(star + 1))) {
    return std::nullopt;
  }
  const std::string_view id = path.substr(star, path.size() - pattern.size() + 1);
  return id.find('/') == std::string_view::npos ? std::optional(std::string(id)) : std::nullopt;
}

HttpResponse unknown_match(const std::string& id) {
  return error_response(404, "there is no match \"" + id + "\"");
}

HttpResponse status_response(const std::optional<MatchStatus>& status, const std::string& id) {
  return status ? json_response(200, status_json(*status)) : unknown_match(id);
}

}  // namespace

HttpSite AdminApi::site(bool on_loopback) {
  const auto screen = [=,
                       this](const HttpRequest& head) -> std::variant<std::size_t, HttpResponse> {
    if (std::optional<HttpResponse> rejection = check_token(head, on_loopback)) return *rejection;
    return head.path == "/v1/verify" ? services_.config.max_verify_bytes : max_order_bytes;
  };
  return {screen, std::bind_front(&AdminApi::route, this)};
}

std::optional<HttpResponse> AdminApi::check_token(const HttpRequest& request,
                                                  bool on_loopback) const {
  const std::string& token = services_.config.admin_token;
  if (!request.path.starts_with("/v1") || (token.empty() && on_loopback)) return std::nullopt;
  constexpr std::string_view scheme = "bearer ";
  const std::string_view given = request.header("Authorization");
  if (lower_case(given.substr(0, scheme.size())) == scheme &&
      same_secret(token, given.substr(scheme.size()))) {
    return std::nullopt;
  }
  HttpResponse rejection = error_response(
      401, token.empty() ? "/v1 is shut: off loopback, the server needs an admin_token"
                           " (PITWALL_ADMIN_TOKEN)"
                         : "send the admin token, as \"Authorization: Bearer TOKEN\"");
  rejection.headers = {{"WWW-Authenticate", "Bearer"}};
  return rejection;
}

void AdminApi::route(HttpRequest request, Respond respond) {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/healthz", &AdminApi::health},
      {"GET", "/readyz", &AdminApi::readiness},
      {"GET", "/metrics", &AdminApi::metrics},
      {"GET", "/v1/matches", &AdminApi::list_matches},
      {"POST", "/v1/matches", &AdminApi::create_match},
      {"GET", "/v1/matches/*", &AdminApi::show_match},
      {"DELETE", "/v1/matches/*", &AdminApi::abort_match},
      {"GET", "/v1/matches/*/replay", &AdminApi::send_replay},
      {"POST", "/v1/verify", &AdminApi::verify},
      {"POST", "/v1/drain", &AdminApi::drain},
  });
  std::string allowed;
  for (const Route& route : routes) {
    std::optional<std::string> id = fit_path(route.path, request.path);
    if (id && route.method == request.method) {
      return (this->*route.handle)({std::move(request), *std::move(id), std::move(respond)});
    }
    if (id) allowed.append(allowed.empty() ? "" : ", ").append(route.method);
  }
  if (allowed.empty()) return respond(error_response(404, "there is no route " + request.path));
  HttpResponse rejection = error_response(405, request.path + " takes " + allowed);
  rejection.headers = {{"Allow", allowed}};
  respond(std::move(rejection));
}

void AdminApi::health(Call&& call) { call.respond({200, "ok\n", "text/plain"}); }

void AdminApi::readiness(Call&& call) {
  if (directory_.draining()) return call.respond({503, "draining\n", "text/plain"});
  call.respond({200, "ready\n", "text/plain"});
}

void AdminApi::metrics(Call&& call) {
  call.respond({200, services_.metrics.scrape(directory_.census()),
                "text/plain; version=0.0.4; charset=utf-8"});
}

void AdminApi::create_match(Call&& call) {
  services_.work.post(
      [this, call = std::move(call)] { call.respond(create_match_once(call.request)); });
}

HttpResponse AdminApi::create_match_once(const HttpRequest& request) {
  const std::string key(request.header("Idempotency-Key"));
  if (key.empty()) return place_order(request.body);
  const Digest body = sha256(bytes_of(request.body));
  const auto earlier = std::ranges::find(orders_, key, &RememberedOrder::key);
  if (earlier != orders_.end()) {
    if (earlier->body == body) return earlier->response;
    return error_response(409, "this Idempotency-Key was used with another body");
  }
  HttpResponse response = place_order(request.body);
  if (response.status == 201) orders_.push_back({key, body, response});
  if (orders_.size() > Directory::remembered_matches) orders_.pop_front();
  return response;
}

HttpResponse AdminApi::place_order(std::string_view body) {
  const Result<MatchOrder> order = parse_match_order(body);
  if (!order) return error_response(400, order.error().message());
  Result<MatchPlan> plan = plan_match(*order, services_.config);
  if (!plan) return error_response(400, plan.error().message());
  const auto outcome = directory_.create(*std::move(plan));
  if (const auto* rejection = std::get_if<Rejection>(&outcome)) {
    return error_response(rejection->reason == "full" ? 429 : 409, rejection->detail);
  }
  const auto& [match, tickets] = std::get<Directory::Created>(outcome);
  JsonArray list;
  for (const std::string& ticket : tickets) list.add(ticket);
  HttpResponse response =
      json_response(201, JsonObject()
                             .add("id", match->id())
                             .add("tickets", list)
                             .add("spectator_ticket", directory_.issue_ticket(match->id(), {})));
  response.headers = {{"Location", "/v1/matches/" + match->id()}};
  return response;
}

void AdminApi::list_matches(Call&& call) {
  JsonArray matches;
  for (const MatchStatus& status : directory_.statuses()) matches.add(status_json(status));
  call.respond(json_response(200, JsonObject().add("matches", matches)));
}

void AdminApi::show_match(Call&& call) {
  call.respond(status_response(directory_.status(call.match_id), call.match_id));
}

void AdminApi::abort_match(Call&& call) {
  const std::shared_ptr<HostedMatch> match = directory_.find(call.match_id);
  if (!match) return show_match(std::move(call));
  match->abort("it was deleted through the API");
  match->when_over([respond = std::move(call.respond)](const MatchStatus& status) {
    respond(json_response(200, status_json(status)));
  });
}

// By its file, so that replays outlast the list of matches and the process.
void AdminApi::send_replay(Call&& call) {
  const std::string id = call.match_id;
  if (id.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return call.respond(unknown_match(id));
  }
  if (const auto status = directory_.status(id); status && !status->over()) {
    return call.respond(error_response(409, "the match is not over"));
  }
  services_.work.post([this, id, respond = std::move(call.respond)] {
    const auto file =
        read_file(replay_path(services_.config.replays, id), max_replay_download_bytes);
    if (!file)
      return respond(error_response(404, "no replay of " + id + ": " + file.error().cause));
    respond({200, {file->begin(), file->end()}, "application/octet-stream"});
  });
}

void AdminApi::verify(Call&& call) {
  if (verifications_ >= max_verifications) {
    return call.respond(error_response(429, "too many replays are waiting to be verified"));
  }
  ++verifications_;
  services_.verify.post([this, call = std::move(call)] {
    const Verification verification =
        verify_replay(bytes_of(call.request.body), [this] { return services_.stopping.load(); });
    --verifications_;
    call.respond(json_response(200, verification_json(verification)));
  });
}

void AdminApi::drain(Call&& call) {
  call.respond(json_response(202, JsonObject().add("state", "draining")));
  drain_();
}

}  // namespace pitwall

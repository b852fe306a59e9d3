#include "server/api/admin_api.hpp"

#include <algorithm>

#include "server/api/routing.hpp"
#include "server/base/spelling.hpp"
#include "server/config/secrets.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_plain_body_bytes = 64 << 10;

bool bears_token(const HttpRequest& request, const std::string& token) {
  constexpr std::string_view scheme = "bearer ";
  const std::string_view given = request.header("Authorization");
  return lower_case(given.substr(0, scheme.size())) == scheme &&
         same_secret(token, given.substr(scheme.size()));
}

HttpResponse probe_response(const std::optional<std::string>& problem, const char* well) {
  return {problem ? 503U : 200U, problem.value_or(well) + '\n', "text/plain; charset=utf-8"};
}

}  // namespace

std::span<const AdminApi::Route> AdminApi::routes() {
  static constexpr auto all = std::to_array<Route>({
      {"GET", "/healthz", to_self<&AdminApi::health>},
      {"GET", "/readyz", to_self<&AdminApi::readiness>},
      {"GET", "/metrics", to_self<&AdminApi::metrics>},
      {"GET", "/v1/matches", to_matches<&MatchRoutes::list_matches>},
      {"POST", "/v1/matches", to_matches<&MatchRoutes::create_match>},
      {"GET", "/v1/matches/{id}", to_matches<&MatchRoutes::show_match>},
      {"DELETE", "/v1/matches/{id}", to_matches<&MatchRoutes::abort_match>},
      {"POST", "/v1/matches/{id}/tickets", to_matches<&MatchRoutes::issue_tickets>},
      {"GET", "/v1/matches/{id}/replay", to_matches<&MatchRoutes::send_replay>},
      {"POST", "/v1/matches/{id}/move", to_moves<&MoveRoutes::move_match>},
      {"POST", "/v1/moves", to_moves<&MoveRoutes::consider_match>},
      {"PUT", "/v1/moves/{id}", to_moves<&MoveRoutes::receive_match>},
      {"GET", "/v1/key", to_self<&AdminApi::show_key>},
      {"POST", "/v1/verify", to_self<&AdminApi::verify>},
      {"POST", "/v1/drain", to_self<&AdminApi::drain>},
      {"POST", "/v1/suspend", to_self<&AdminApi::suspend>},
  });
  return all;
}

HttpSite AdminApi::site() {
  return {std::bind_front(&AdminApi::screen, this), std::bind_front(&AdminApi::route, this)};
}

HttpSite::Screened AdminApi::screen(const HttpRequest& request) {
  if (std::optional<HttpResponse> rejection = check_access(request)) {
    uses_.metrics.count(Metrics::Count::admin_unauthorized);
    return *rejection;
  }
  const Config& config = uses_.config;
  if (request.path.starts_with("/v1/moves")) return uses_.moves.admit(request);
  if (request.method != "POST") return BodyLimit{max_plain_body_bytes};
  if (request.path == "/v1/matches") return BodyLimit{config.max_order_bytes, "max_order_bytes"};
  if (request.path != "/v1/verify") return BodyLimit{max_plain_body_bytes};
  return uses_.verifier.admit();
}

/// `/v1` needs the token if one is set. Without one it is only for programs on this host.
std::optional<HttpResponse> AdminApi::check_access(const HttpRequest& request) const {
  const std::string& token = uses_.config.admin_token;
  if (!request.path.starts_with("/v1") || bears_token(request, token)) return std::nullopt;
  if (token.empty() && uses_.on_loopback) {
    return refuse_foreign(request, uses_.allowed);
  }
  HttpResponse rejection = error_response(
      401, token.empty() ? "/v1 is shut: off loopback, the server needs an admin_token"
                           " (PITWALL_ADMIN_TOKEN)"
                         : "send the admin token, as \"Authorization: Bearer TOKEN\"");
  rejection.headers = {{"WWW-Authenticate", "Bearer"}};
  return rejection;
}

void AdminApi::route(HttpRequest request, Respond respond) {
  auto found = find_route(routes(), request);
  if (auto* refusal = std::get_if<HttpResponse>(&found)) return respond(std::move(*refusal));
  auto& [route, id] = std::get<0>(found);
  route->handle(*this, {std::move(request), std::move(id), std::move(respond)});
}

void AdminApi::health(ApiCall&& call) { call.respond(probe_response(uses_.watch.hang(), "ok")); }

void AdminApi::readiness(ApiCall&& call) {
  call.respond(probe_response(uses_.registry.why_not_ready(), "ready"));
}

void AdminApi::metrics(ApiCall&& call) {
  call.respond({200, uses_.metrics.scrape(uses_.registry.census()),
                "text/plain; version=0.0.4; charset=utf-8"});
}

void AdminApi::show_key(ApiCall&& call) {
  const PublicKey& key = uses_.key;
  call.respond(
      json_response(200, JsonObject().add("key_id", key_id(key)).add("public_key", to_hex(key))));
}

void AdminApi::verify(ApiCall&& call) {
  uses_.verifier.take(std::move(call.request), std::move(call.respond));
}

void AdminApi::drain(ApiCall&& call) {
  call.respond(json_response(202, JsonObject().add("state", "draining")));
  uses_.drain();
}

void AdminApi::suspend(ApiCall&& call) {
  call.respond(json_response(202, JsonObject().add("state", "suspending")));
  uses_.suspend();
}

}  // namespace pitwall

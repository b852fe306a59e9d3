#include "server/api/admin_api.hpp"

#include <algorithm>

#include "server/config/secrets.hpp"
#include "server/content/spelling.hpp"
#include "server/storage/keyring.hpp"
#include "server/storage/reports.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_plain_body_bytes = 64 << 10;
/// Each holds its whole file in memory from the first byte of its upload until its verdict.
constexpr int max_verifications = 4;

/// What stands at the pattern's `{id}`, if the path fits.
std::optional<std::string> fit_path(std::string_view pattern, std::string_view path) {
  constexpr std::string_view mark = "{id}";
  const std::size_t at = pattern.find(mark);
  if (at == std::string_view::npos) return path == pattern ? std::optional("") : std::nullopt;
  const std::string_view tail = pattern.substr(at + mark.size());
  if (path.size() <= at + tail.size() || !path.starts_with(pattern.substr(0, at)) ||
      !path.ends_with(tail)) {
    return std::nullopt;
  }
  const std::string_view id = path.substr(at, path.size() - at - tail.size());
  return id.find('/') == std::string_view::npos ? std::optional(std::string(id)) : std::nullopt;
}

bool bears_token(const HttpRequest& request, const std::string& token) {
  constexpr std::string_view scheme = "bearer ";
  const std::string_view given = request.header("Authorization");
  return lower_case(given.substr(0, scheme.size())) == scheme &&
         same_secret(token, given.substr(scheme.size()));
}

HttpResponse probe_response(const std::optional<std::string>& problem, const char* well) {
  return {problem ? 503U : 200U, problem.value_or(well) + '\n', "text/plain; charset=utf-8"};
}

/// It takes the request, so that its memory and its permit are free before the answer goes out.
HttpResponse verify_upload(Services& services, HttpRequest&& upload) {
  const HttpRequest request = std::move(upload);
  const Result<std::vector<PublicKey>> trusted = services.store->keyring().trusted_keys();
  if (!trusted) return error_response(500, trusted.error().message());
  try {
    Verifier verifier(bytes_in(request.body), {.trusted = *trusted});
    while (!request.client_left.stop_requested() && !services.stopping) {
      if (const auto verdict = verifier.advance()) {
        return json_response(200, verification_json(*verdict));
      }
      services.spare_time.give_way();
    }
  } catch (const std::exception& error) {
    return error_response(500, std::string("internal error: ") + error.what());
  }
  return services.stopping ? error_response(503, "the server is stopping")
                           : error_response(400, "the client closed its side before the verdict");
}

}  // namespace

std::span<const AdminApi::Route> AdminApi::routes() {
  static constexpr auto all = std::to_array<Route>({
      {"GET", "/healthz", &AdminApi::health},
      {"GET", "/readyz", &AdminApi::readiness},
      {"GET", "/metrics", &AdminApi::metrics},
      {"GET", "/v1/matches", &AdminApi::list_matches},
      {"POST", "/v1/matches", &AdminApi::create_match},
      {"GET", "/v1/matches/{id}", &AdminApi::show_match},
      {"DELETE", "/v1/matches/{id}", &AdminApi::abort_match},
      {"POST", "/v1/matches/{id}/tickets", &AdminApi::issue_tickets},
      {"GET", "/v1/matches/{id}/replay", &AdminApi::send_replay},
      {"GET", "/v1/key", &AdminApi::show_key},
      {"POST", "/v1/verify", &AdminApi::verify},
      {"POST", "/v1/drain", &AdminApi::drain},
  });
  return all;
}

HttpSite AdminApi::site() {
  return {std::bind_front(&AdminApi::screen, this), std::bind_front(&AdminApi::route, this)};
}

HttpSite::Screened AdminApi::screen(const HttpRequest& request) {
  if (std::optional<HttpResponse> rejection = check_access(request)) {
    services_.metrics.count(Metrics::Count::admin_unauthorized);
    return *rejection;
  }
  const Config& config = services_.config;
  if (request.method != "POST") return BodyLimit{max_plain_body_bytes};
  if (request.path == "/v1/matches") return BodyLimit{config.max_order_bytes, "max_order_bytes"};
  if (request.path != "/v1/verify") return BodyLimit{max_plain_body_bytes};
  return admit_verification();
}

/// Only the port's thread adds to the count.
HttpSite::Screened AdminApi::admit_verification() {
  if (*verifications_ >= max_verifications) {
    return busy_response("too many replays are waiting to be verified");
  }
  ++*verifications_;
  BodyLimit limit{services_.config.max_verify_bytes, "max_verify_bytes"};
  limit.permit = {verifications_.get(), [count = verifications_](void*) { --*count; }};
  return limit;
}

/// `/v1` needs the token if one is set. Without one it is only for programs on this host.
std::optional<HttpResponse> AdminApi::check_access(const HttpRequest& request) const {
  const std::string& token = services_.config.admin_token;
  if (!request.path.starts_with("/v1") || bears_token(request, token)) return std::nullopt;
  if (token.empty() && ports_.admin().is_loopback()) {
    return refuse_foreign(request, ports_.familiar());
  }
  HttpResponse rejection = error_response(
      401, token.empty() ? "/v1 is shut: off loopback, the server needs an admin_token"
                           " (PITWALL_ADMIN_TOKEN)"
                         : "send the admin token, as \"Authorization: Bearer TOKEN\"");
  rejection.headers = {{"WWW-Authenticate", "Bearer"}};
  return rejection;
}

void AdminApi::route(HttpRequest request, Respond respond) {
  std::string allowed;
  for (const Route& route : routes()) {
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

void AdminApi::health(Call&& call) { call.respond(probe_response(services_.watch->hang(), "ok")); }

void AdminApi::readiness(Call&& call) {
  call.respond(probe_response(directory_.why_not_ready(), "ready"));
}

void AdminApi::metrics(Call&& call) {
  call.respond({200, services_.metrics.scrape(directory_.census()),
                "text/plain; version=0.0.4; charset=utf-8"});
}

void AdminApi::show_key(Call&& call) {
  const PublicKey& key = services_.store->key().public_key();
  call.respond(
      json_response(200, JsonObject().add("key_id", key_id(key)).add("public_key", to_hex(key))));
}

void AdminApi::verify(Call&& call) {
  services_.metrics.adjust(Metrics::Level::verify_queue, 1);
  services_.verify.post([this, call = std::move(call)]() mutable {
    const Instant began = clock_now();
    HttpResponse response = verify_upload(services_, std::move(call.request));
    services_.metrics.adjust(Metrics::Level::verify_queue, -1);
    services_.metrics.observe(Metrics::Sample::verify_s, to_seconds(clock_now() - began));
    call.respond(std::move(response));
  });
}

void AdminApi::drain(Call&& call) {
  call.respond(json_response(202, JsonObject().add("state", "draining")));
  drain_();
}

}  // namespace pitwall

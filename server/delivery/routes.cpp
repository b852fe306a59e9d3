#include "server/delivery/routes.hpp"

#include "server/delivery/signing.hpp"
#include "server/evidence/replay_folder.hpp"
#include "server/ops/secrets.hpp"

namespace pitwall {
namespace {

using Count = Metrics::Count;
using Level = Metrics::Level;

/// A match ends once, so its id names the event in any process that reports it.
std::string event_id_of(const std::string& match_id) { return "end_" + match_id; }

Result<Courier::Route> webhook_route(const Config& config, const TlsTrust& trust) {
  const Result<Url> url = Url::parse_http(config.webhook_url);
  if (!url) return config.blame("webhook_url", url.error().cause);
  const Result<std::vector<Bytes>> keys = parse_webhook_secrets(config.webhook_secret);
  if (!keys) return config.blame("webhook_secret", keys.error().cause);
  if (keys->empty()) return config.blame("webhook_url", "needs a webhook_secret to sign with");
  const auto prepare = [url = *url, keys = *keys, trust](const Parcel& parcel,
                                                         const Courier::Prepared& prepared) {
    OutgoingRequest request{.method = "POST", .url = url, .body = parcel.text, .trust = trust};
    sign_webhook(request, event_id_of(parcel.match_id), unix_ms(), keys);
    prepared(std::move(request), true);
  };
  return Courier::Route{std::string(webhook_noun),
                        Count::webhook_delivered,
                        Count::webhook_retried,
                        Count::webhook_abandoned,
                        Level::webhook_queue,
                        Level::webhook_oldest_s,
                        prepare};
}

MaybeError check_upload_credentials(const Config& config, const Url& url) {
  const bool s3 = !config.s3_access_key_id.empty();
  if (s3 == config.s3_secret_access_key.empty()) {
    return s3 ? config.blame("s3_access_key_id", "needs s3_secret_access_key")
              : config.blame("s3_secret_access_key", "needs s3_access_key_id");
  }
  if (s3 && !config.upload_token.empty()) {
    return config.blame("upload_token", "cannot go with s3_access_key_id: give one of them");
  }
  if (s3 && url.target.find('?') != std::string::npos) {
    return config.blame("upload_url", "takes no query for an S3 store");
  }
  return std::nullopt;
}

Result<OutgoingRequest> upload_request(Services& services, OutgoingRequest request,
                                       const std::string& match_id) {
  const Config& config = services.config;
  const std::filesystem::path file = services.store->path_of(match_id);
  const auto replay = read_replay_file(file);
  if (!replay) return replay.error();
  request.body = text_in(*replay);
  request.url = request.url.below(file.filename().string());
  if (!config.upload_token.empty()) {
    request.headers.emplace_back("Authorization", "Bearer " + config.upload_token);
  } else if (!config.s3_access_key_id.empty()) {
    sign_for_s3(request,
                {config.s3_access_key_id, config.s3_secret_access_key, config.s3_session_token,
                 config.s3_region},
                unix_ms());
  }
  return request;
}

Result<Courier::Route> upload_route(Services& services, const TlsTrust& trust) {
  const Result<Url> url = Url::parse_http(services.config.upload_url);
  if (!url) return services.config.blame("upload_url", url.error().cause);
  if (MaybeError error = check_upload_credentials(services.config, *url)) return *error;
  const OutgoingRequest blank{
      .method = "PUT", .url = *url, .content_type = "application/octet-stream", .trust = trust};
  const auto prepare = [&services, blank](const Parcel& parcel, const Courier::Prepared& prepared) {
    services.disk.post([&services, blank, id = parcel.match_id, prepared] {
      // What a failing disk has so far is sent too, as the process may not outlive the failure.
      const bool whole = !services.store->is_writing(id);
      prepared(upload_request(services, blank, id), whole);
    });
  };
  return Courier::Route{std::string(upload_noun),
                        Count::upload_delivered,
                        Count::upload_retried,
                        Count::upload_abandoned,
                        Level::upload_queue,
                        Level::upload_oldest_s,
                        prepare};
}

}  // namespace

Result<std::vector<Courier::Route>> plan_routes(Services& services) {
  const Config& config = services.config;
  const Result<TlsTrust> trust = TlsTrust::load(config.delivery_ca);
  if (!trust) return config.blame("delivery_ca", trust.error().message());
  std::vector<Courier::Route> routes;
  if (!config.webhook_url.empty()) {
    Result<Courier::Route> route = webhook_route(config, *trust);
    if (!route) return route.error();
    routes.push_back(*std::move(route));
  }
  if (!config.upload_url.empty()) {
    Result<Courier::Route> route = upload_route(services, *trust);
    if (!route) return route.error();
    routes.push_back(*std::move(route));
  }
  return routes;
}

std::string ending_event(const MatchStatus& status, std::int64_t now_ms) {
  return JsonObject()
      .add("id", event_id_of(status.setup.match_id))
      .add("type", status.state == MatchState::finished ? "match.finished" : "match.aborted")
      .add("timestamp", utc_text(now_ms))
      .add("data", status_json(status))
      .text();
}

}  // namespace pitwall

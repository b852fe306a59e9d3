#include "server/delivery/routes.hpp"

#include "server/delivery/signing.hpp"
#include "server/storage/replay_folder.hpp"

namespace pitwall {
namespace {

using Count = Metrics::Count;
using Level = Metrics::Level;

/// A match ends once, so its id names the event in any process that reports it.
std::string event_id_of(const std::string& match_id) { return "end_" + match_id; }

RetryQueue::Route webhook_route(const DeliveryTargets& targets, const Config& config,
                                const Log& log) {
  auto prepare = [current = CurrentReceiver(config, *targets.webhook, log), trust = targets.trust](
                     const Delivery& delivery, const RetryQueue::Prepared& prepared) mutable {
    const WebhookReceiver& receiver = current.read();
    OutgoingRequest request{
        .method = "POST", .url = receiver.url, .body = delivery.body, .trust = trust};
    sign_webhook(request, event_id_of(delivery.match_id), unix_ms(), receiver.keys);
    prepared(std::move(request), true);
  };
  return RetryQueue::Route{
      std::string(webhook_kind), targets.fingerprints.at(std::string(webhook_kind)),
      Count::webhook_delivered,  Count::webhook_retried,
      Count::webhook_abandoned,  Level::webhook_queue,
      Level::webhook_oldest_s,   std::move(prepare)};
}

Result<OutgoingRequest> upload_request(const UploadReceiver& receiver, const TlsTrust& trust,
                                       const std::filesystem::path& file) {
  const Result<FileBody> replay = FileBody::open(file);
  if (!replay) return replay.error();
  OutgoingRequest request{.method = "PUT",
                          .url = receiver.url.below(file.filename().string()),
                          .file = *replay,
                          .content_type = "application/octet-stream",
                          .trust = trust};
  if (receiver.s3_key) {
    if (MaybeError error = sign_for_s3(request, *receiver.s3_key, receiver.session_token))
      return *error;
  } else if (!receiver.token.empty()) {
    request.headers.emplace_back("Authorization", "Bearer " + receiver.token);
  }
  return request;
}

RetryQueue::Route upload_route(const DeliveryTargets& targets, const Config& config, const Log& log,
                               const ReplayStore& store, Loop& disk) {
  auto prepare = [&store, &disk, current = CurrentReceiver(config, *targets.upload, log),
                  trust = targets.trust](const Delivery& delivery,
                                         const RetryQueue::Prepared& prepared) mutable {
    disk.post([&store, receiver = current.read(), trust, id = delivery.match_id, prepared] {
      // What a failing disk has so far is sent too, as the process may not outlive the failure.
      const bool whole = !store.is_writing(id);
      prepared(upload_request(receiver, trust, store.path_of(id)), whole);
    });
  };
  return RetryQueue::Route{
      std::string(upload_kind), targets.fingerprints.at(std::string(upload_kind)),
      Count::upload_delivered,  Count::upload_retried,
      Count::upload_abandoned,  Level::upload_queue,
      Level::upload_oldest_s,   std::move(prepare)};
}

}  // namespace

Result<DeliveryTargets> DeliveryTargets::from(const Config& config) {
  const Result<TlsTrust> trust = TlsTrust::load(config.delivery_ca);
  if (!trust) return config.blame("delivery_ca", trust.error().message());
  DeliveryTargets targets{*trust};
  if (!config.webhook_url.empty()) {
    const Result<WebhookReceiver> receiver = WebhookReceiver::from(config);
    if (!receiver) return receiver.error();
    targets.webhook = *receiver;
    targets.fingerprints.emplace(webhook_kind,
                                 fingerprint_receiver(config.webhook_url, config.webhook_secret));
  }
  if (!config.upload_url.empty()) {
    const Result<UploadReceiver> receiver = UploadReceiver::from(config);
    if (!receiver) return receiver.error();
    targets.upload = *receiver;
    targets.fingerprints.emplace(
        upload_kind,
        fingerprint_receiver(config.upload_url, config.upload_token + config.s3_access_key_id));
  }
  return targets;
}

std::vector<RetryQueue::Route> plan_routes(const DeliveryTargets& targets, const Config& config,
                                           const Log& log, const ReplayStore& store, Loop& disk) {
  std::vector<RetryQueue::Route> routes;
  if (targets.webhook) routes.push_back(webhook_route(targets, config, log));
  if (targets.upload) routes.push_back(upload_route(targets, config, log, store, disk));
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

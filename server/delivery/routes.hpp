#pragma once

#include "server/delivery/receiver_settings.hpp"
#include "server/delivery/retry_queue.hpp"
#include "server/hosting/match_status.hpp"
#include "server/storage/replay_store.hpp"

namespace pitwall {

/// The receivers that the settings name.
struct DeliveryTargets {
  /// An error names the setting at fault.
  static Result<DeliveryTargets> from(const Config& config);

  TlsTrust trust;
  std::optional<WebhookReceiver> webhook;
  std::optional<UploadReceiver> upload;
  Receivers fingerprints;
};

/// One for each receiver, without its `done`. Replays are read on `disk`.
std::vector<RetryQueue::Route> plan_routes(const DeliveryTargets& targets, const Config& config,
                                           const Log& log, const ReplayStore& store, Loop& disk);

/// The body of a match's webhook.
std::string ending_event(const MatchStatus& status, std::int64_t now_ms);

}  // namespace pitwall

#pragma once

#include <atomic>

#include "server/base/loop.hpp"
#include "server/base/spare_time.hpp"
#include "server/storage/keyring.hpp"
#include "server/telemetry/metrics.hpp"
#include "server/transport/http.hpp"

namespace pitwall {

/// `POST /v1/verify`: plays uploaded replays, one at a time, on a loop of their own.
class VerifyHandler {
 public:
  VerifyHandler(std::size_t max_bytes, const Keyring& keyring, Metrics& metrics,
                SpareTime& spare_time, Loop& loop)
      : max_bytes_(max_bytes),
        keyring_(keyring),
        metrics_(metrics),
        spare_time_(spare_time),
        loop_(loop) {}

  /// Before the body is read.
  HttpSite::Screened admit();
  void take(HttpRequest request, Respond respond);
  /// Gives up the replay that is being played, and those that wait.
  void stop() { stopping_ = true; }

 private:
  HttpResponse verify(HttpRequest&& upload);

  const std::size_t max_bytes_;
  const Keyring& keyring_;
  Metrics& metrics_;
  SpareTime& spare_time_;
  Loop& loop_;
  std::atomic<bool> stopping_ = false;
  /// Each holds its whole file in memory from the first byte of its upload until its verdict.
  Quota verifications_{4};
};

}  // namespace pitwall

#pragma once

#include <map>
#include <set>

#include "server/base/loop.hpp"
#include "server/config/delivery_config.hpp"
#include "server/delivery/outbox_folder.hpp"
#include "server/telemetry/metrics.hpp"
#include "server/transport/http_client.hpp"

namespace pitwall {

/// The retry queue of one receiver: it sends each delivery until that is taken or too old. Use it
/// on its loop.
class RetryQueue {
 public:
  static constexpr std::size_t max_deliveries = 50'000;
  static constexpr std::size_t max_in_flight = 4;

  /// A request that is not `whole` is sent, but even its success is no delivery.
  using Prepared = std::function<void(Result<OutgoingRequest>, bool whole)>;
  struct Route {
    std::string kind;
    std::string receiver;  ///< Its fingerprint.
    Metrics::Count delivered;
    Metrics::Count retried;
    Metrics::Count abandoned;
    Metrics::Level queue;
    Metrics::Level oldest_s;
    /// Makes and signs one attempt. It may answer from any thread.
    std::function<void(const Delivery&, Prepared)> prepare;
    /// The delivery has left the queue, delivered or abandoned.
    std::function<void(const Delivery&, bool delivered)> done;
  };

  RetryQueue(const DeliveryConfig& config, const Log& log, Metrics& metrics, Loop& loop,
             Route route);

  void add(Delivery delivery);
  /// The process is ending: tries everything now, and keeps the pauses short.
  void hurry();
  void publish_levels() const;
  /// Cuts off the requests that are under way. From any thread.
  void stop() { client_.stop(); }

  /// Whether the receiver has answered 410 Gone. From any thread.
  [[nodiscard]] bool is_gone() const { return gone_; }

 private:
  void dispatch();
  void attempt(Delivery delivery);
  void settle(Delivery delivery, const Result<HttpResponse>& outcome);
  void pause_for(double seconds);
  void retry(Delivery delivery, const Result<HttpResponse>& outcome);
  void finish(const Delivery& delivery, bool delivered);
  [[nodiscard]] double pause_s(const Delivery& delivery) const;

  const DeliveryConfig& config_;
  const Log& log_;
  Metrics& metrics_;
  Loop& loop_;
  Route route_;
  Timer timer_;
  std::multimap<Instant, Delivery> waiting_;  ///< By when each is due.
  std::multiset<std::int64_t> made_ms_;       ///< Of those and of the ones under way.
  std::size_t in_flight_ = 0;
  Instant paused_until_;  ///< Nothing is sent to the receiver before this.
  bool hurrying_ = false;
  std::atomic<bool> gone_ = false;
  HttpClient client_;
};

}  // namespace pitwall

#include "server/delivery/retry_queue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/config/secrets.hpp"

namespace pitwall {
namespace {

constexpr double longest_pause_ratio = 300;
constexpr double longest_retry_after_s = 3600;
constexpr double slowest_bytes_per_s = 100'000;

/// An answer's body may repeat our credentials, so only an S3 store's code is taken from it.
std::string describe_failure(const Result<HttpResponse>& outcome) {
  if (!outcome) return outcome.error().message();
  const std::string& body = outcome->body;
  const std::size_t tag = body.find("<Code>");
  const std::string code = tag == std::string::npos ? "" : ' ' + body.substr(tag + 6, 64);
  return fmt::format("the answer was {}{}", outcome->status, code.substr(0, code.find('<')));
}

}  // namespace

RetryQueue::RetryQueue(const DeliveryConfig& config, const Log& log, Metrics& metrics, Loop& loop,
                       Route route)
    : config_(config),
      log_(log),
      metrics_(metrics),
      loop_(loop),
      route_(std::move(route)),
      timer_(loop) {}

void RetryQueue::add(Delivery delivery) {
  if (made_ms_.size() >= max_deliveries) {
    const auto evicted = waiting_.extract(std::prev(waiting_.end()));
    finish(evicted.mapped(), false);
  }
  made_ms_.insert(delivery.made_ms);
  waiting_.emplace(clock_now(), std::move(delivery));
  dispatch();
}

void RetryQueue::hurry() {
  hurrying_ = true;
  paused_until_ = {};
  for (auto& [due, delivery] : std::exchange(waiting_, {})) {
    waiting_.emplace(clock_now(), std::move(delivery));
  }
  dispatch();
}

void RetryQueue::publish_levels() const {
  const std::int64_t age_ms = made_ms_.empty() ? 0 : unix_ms() - *made_ms_.begin();
  metrics_.set(route_.queue, static_cast<double>(made_ms_.size()));
  metrics_.set(route_.oldest_s, 1e-3 * static_cast<double>(age_ms));
}

void RetryQueue::dispatch() {
  publish_levels();
  while (!gone_ && in_flight_ < max_in_flight && !waiting_.empty()) {
    const Instant due = std::max(waiting_.begin()->first, paused_until_);
    if (due > clock_now()) return timer_.set(due, [this] { dispatch(); });
    attempt(std::move(waiting_.extract(waiting_.begin()).mapped()));
  }
}

void RetryQueue::attempt(Delivery delivery) {
  ++in_flight_;
  const auto held = std::make_shared<Delivery>(std::move(delivery));
  route_.prepare(*held, [this, held](Result<OutgoingRequest> request, bool whole) {
    const auto done = [this, held, whole](const Result<HttpResponse>& outcome) {
      const bool in_part = !whole && outcome && outcome->succeeded();
      settle(std::move(*held), in_part ? Error{"", "only a part is on disk yet"} : outcome);
    };
    if (!request) return loop_.post([done, error = request.error()] { done(error); });
    request->limit = from_seconds(config_.delivery_timeout_s +
                                  static_cast<double>(request->body_bytes()) / slowest_bytes_per_s);
    client_.send(*std::move(request), [this, done](Result<HttpResponse> outcome) {
      loop_.post([done, answer = std::move(outcome)] { done(answer); });
    });
  });
}

void RetryQueue::settle(Delivery delivery, const Result<HttpResponse>& outcome) {
  --in_flight_;
  if (outcome && outcome->succeeded()) {
    finish(delivery, true);
  } else {
    retry(std::move(delivery), outcome);
  }
  dispatch();
}

void RetryQueue::pause_for(double seconds) {
  paused_until_ = std::max(paused_until_, clock_now() + from_seconds(seconds));
}

void RetryQueue::retry(Delivery delivery, const Result<HttpResponse>& outcome) {
  const Log log = log_.for_match(delivery.match_id);
  const std::string failure =
      fmt::format("its {} failed: {}", route_.kind, describe_failure(outcome));
  const double asked_s = outcome ? std::min(retry_after_s(*outcome), longest_retry_after_s) : 0;
  pause_for(asked_s);
  if (1e-3 * static_cast<double>(unix_ms() - delivery.made_ms) >= config_.delivery_give_up_s) {
    log.warn(failure);
    return finish(delivery, false);
  }
  const double wait_s = std::max(pause_s(delivery), asked_s);
  if (outcome && outcome->status == 410) {
    gone_ = true;
    log.error(fmt::format("{}; no {} is sent until the server starts again", failure, route_.kind));
  } else {
    metrics_.count(route_.retried);
    log.warn(fmt::format("{}; trying again in {:.3g} s", failure, wait_s));
  }
  ++delivery.failures;
  waiting_.emplace(clock_now() + from_seconds(wait_s), std::move(delivery));
  // However many wait, a receiver that is down gets only a few requests at a time.
  pause_for(config_.delivery_retry_s / max_in_flight);
}

/// A little at random, so that a fleet does not come back all at once.
double RetryQueue::pause_s(const Delivery& delivery) const {
  const double ratio = std::min(std::exp2(delivery.failures), hurrying_ ? 2 : longest_pause_ratio);
  return config_.delivery_retry_s * ratio * (1 - 0.25 * random_seed() / 0x1p32);
}

void RetryQueue::finish(const Delivery& delivery, bool delivered) {
  made_ms_.erase(made_ms_.find(delivery.made_ms));
  metrics_.count(delivered ? route_.delivered : route_.abandoned);
  const Log log = log_.for_match(delivery.match_id);
  if (delivered) {
    log.info(fmt::format("its {} was delivered", route_.kind));
  } else {
    log.error(fmt::format("its {} was abandoned, and is in outbox/abandoned", route_.kind));
  }
  route_.done(delivery, delivered);
}

}  // namespace pitwall

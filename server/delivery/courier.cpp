#include "server/delivery/courier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/ops/numbers.hpp"
#include "server/ops/secrets.hpp"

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

double retry_after_s(const Result<HttpResponse>& outcome) {
  if (!outcome) return 0;
  const auto asked = parse_number<std::uint32_t>(find_header(outcome->headers, "Retry-After"));
  return std::min<double>(asked.value_or(0), longest_retry_after_s);
}

}  // namespace

Courier::Courier(Services& services, Route route)
    : services_(services), route_(std::move(route)), alarm_(services.delivery) {}

void Courier::add(Parcel parcel) {
  if (made_ms_.size() >= max_parcels) {
    const auto evicted = waiting_.extract(std::prev(waiting_.end()));
    finish(evicted.mapped(), false);
  }
  made_ms_.insert(parcel.made_ms);
  waiting_.emplace(clock_now(), std::move(parcel));
  dispatch();
}

void Courier::hurry() {
  hurrying_ = true;
  for (auto& [due, parcel] : std::exchange(waiting_, {})) {
    waiting_.emplace(clock_now(), std::move(parcel));
  }
  dispatch();
}

void Courier::publish_levels() const {
  const std::int64_t age_ms = made_ms_.empty() ? 0 : unix_ms() - *made_ms_.begin();
  services_.metrics.set(route_.queue, static_cast<double>(made_ms_.size()));
  services_.metrics.set(route_.oldest_s, 1e-3 * static_cast<double>(age_ms));
}

void Courier::dispatch() {
  publish_levels();
  while (!dismissed_ && under_way_ < lanes && !waiting_.empty()) {
    const Instant due = std::max(waiting_.begin()->first, calm_until_);
    if (due > clock_now()) return alarm_.set(due, [this] { dispatch(); });
    attempt(std::move(waiting_.extract(waiting_.begin()).mapped()));
  }
}

void Courier::attempt(Parcel parcel) {
  ++under_way_;
  const auto held = std::make_shared<Parcel>(std::move(parcel));
  route_.prepare(*held, [this, held](Result<OutgoingRequest> request, bool whole) {
    const auto done = [this, held, whole](const Result<HttpResponse>& outcome) {
      const bool in_part = !whole && outcome && outcome->succeeded();
      settle(std::move(*held), in_part ? Error{"", "only a part is on disk yet"} : outcome);
    };
    if (!request) return services_.delivery.post([done, error = request.error()] { done(error); });
    request->limit = from_seconds(services_.config.delivery_timeout_s +
                                  static_cast<double>(request->body.size()) / slowest_bytes_per_s);
    fetch(services_.delivery, *std::move(request), done);
  });
}

void Courier::settle(Parcel parcel, const Result<HttpResponse>& outcome) {
  --under_way_;
  if (outcome && outcome->succeeded()) {
    finish(parcel, true);
  } else {
    retry(std::move(parcel), outcome);
  }
  dispatch();
}

void Courier::retry(Parcel parcel, const Result<HttpResponse>& outcome) {
  const Config& config = services_.config;
  const Log log = services_.log.for_match(parcel.match_id);
  const std::string failure = fmt::format("its {} failed: {}", noun(), describe_failure(outcome));
  if (1e-3 * static_cast<double>(unix_ms() - parcel.made_ms) >= config.delivery_give_up_s) {
    log.warn(failure);
    return finish(parcel, false);
  }
  const double wait_s = std::max(pause_s(parcel), retry_after_s(outcome));
  if (outcome && outcome->status == 410) {
    dismissed_ = true;
    log.error(fmt::format("{}; no {} is sent until the server starts again", failure, noun()));
  } else {
    services_.metrics.count(route_.retried);
    log.warn(fmt::format("{}; trying again in {:.3g} s", failure, wait_s));
  }
  ++parcel.failures;
  waiting_.emplace(clock_now() + from_seconds(wait_s), std::move(parcel));
  // However many wait, a receiver that is down gets only a few requests at a time.
  calm_until_ = clock_now() + from_seconds(config.delivery_retry_s / lanes);
}

/// A little at random, so that a fleet does not come back all at once.
double Courier::pause_s(const Parcel& parcel) const {
  const double ratio = std::min(std::exp2(parcel.failures), hurrying_ ? 2 : longest_pause_ratio);
  return services_.config.delivery_retry_s * ratio * (1 - 0.25 * random_seed() / 0x1p32);
}

void Courier::finish(const Parcel& parcel, bool delivered) {
  made_ms_.erase(made_ms_.find(parcel.made_ms));
  services_.metrics.count(delivered ? route_.delivered : route_.abandoned);
  const Log log = services_.log.for_match(parcel.match_id);
  if (delivered) {
    log.info(fmt::format("its {} was delivered", noun()));
  } else {
    log.error(fmt::format("its {} was abandoned, and is in outbox/abandoned", noun()));
  }
  route_.done(parcel.match_id, delivered);
}

}  // namespace pitwall

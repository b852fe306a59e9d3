#include "server/delivery/outbox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <utility>

#include "server/delivery/routes.hpp"

namespace pitwall {
namespace {

constexpr Duration take_over_period = std::chrono::seconds(2);

}  // namespace

Outbox::Outbox(const DeliveryConfig& config, const Log& log, Metrics& metrics, ReplayStore& store,
               Loop& delivery, Loop& disk, std::vector<RetryQueue::Route> routes)
    : log_(log), store_(store), delivery_(delivery), disk_(disk), next_look_(disk) {
  for (RetryQueue::Route& route : routes) {
    route.done = [this](const Delivery& sent, bool delivered) {
      disk_.post([=, this] { finish(sent, delivered); });
    };
    const std::string kind = route.kind;
    receivers_[kind] = route.receiver;
    queues_.try_emplace(kind, config, log, metrics, delivery, std::move(route));
    undelivered_.try_emplace(kind);
  }
}

void Outbox::resume() {
  folder_.emplace(store_.ledger(), receivers_);
  const auto first_look = std::make_shared<std::packaged_task<void()>>([this] { take_over(); });
  std::future<void> looked = first_look->get_future();
  disk_.post([first_look] { (*first_look)(); });
  looked.get();
}

void Outbox::take_over() {
  if (hurrying_) return;
  const Instant began = clock_now();
  OutboxFolder::Leftovers left = folder_->take_over();
  for (Delivery& delivery : left.taken) {
    if (take_charge_of(delivery.kind, delivery.match_id)) enqueue(std::move(delivery));
  }
  if (std::exchange(untaken_, left.errors.size()) < left.errors.size()) {
    log_.error(fmt::format("cannot take over {} of the outbox's files: {}", left.errors.size(),
                           left.errors.front().message()));
  }
  if (left.for_others > for_others_) {
    for_others_ = left.for_others;
    log_.warn(fmt::format(
        "deliveries in the outbox for another receiver: {}; they and their replays are kept until "
        "a server with that receiver runs",
        left.for_others));
  }
  if (queues_.empty()) return;
  // However large the outbox, listing it takes a small share of the time.
  const Instant now = clock_now();
  next_look_.set(now + std::max<Duration>(take_over_period, 20 * (now - began)),
                 [this] { take_over(); });
}

bool Outbox::is_own_receiver(const std::string& kind, const std::string& receiver) const {
  return receivers_.contains(kind) && is_same_receiver(receivers_.at(kind), receiver);
}

bool Outbox::take_charge_of(const std::string& kind, const std::string& match_id) {
  const std::lock_guard lock(mutex_);
  return undelivered_.at(kind).insert(match_id).second;
}

void Outbox::enqueue(Delivery delivery) {
  RetryQueue* queue = &queues_.at(delivery.kind);
  delivery_.post([queue, added = std::move(delivery)] { queue->add(added); });
}

void Outbox::report(const MatchStatus& status) {
  const std::string& id = status.setup.match_id;
  Receivers receivers = store_.ledger()->receivers_of(id);
  const bool has_replay = status.durable.has_value();
  if (!has_replay) receivers.erase(std::string(upload_kind));
  if (receivers.empty()) return store_.release(id);
  for (const auto& [kind, receiver] : receivers) {
    if (is_own_receiver(kind, receiver)) take_charge_of(kind, id);
  }
  delivery_.post([this, status, receivers] { send(status, receivers); });
}

/// The first attempt does not wait for the file, so a bad disk holds up no webhook.
void Outbox::send(const MatchStatus& status, const Receivers& receivers) {
  const std::int64_t now_ms = unix_ms();
  std::vector<Delivery> deliveries;
  deliveries.reserve(receivers.size());
  for (const auto& [kind, receiver] : receivers) {
    deliveries.push_back({status.setup.match_id, kind,
                          kind == webhook_kind ? ending_event(status, now_ms) : "", now_ms});
  }
  disk_.post([this, deliveries, receivers] { file(deliveries, receivers); });
  for (Delivery& delivery : deliveries) {
    if (is_own_receiver(delivery.kind, receivers.at(delivery.kind))) enqueue(std::move(delivery));
  }
}

/// Each by itself: a full disk may refuse a webhook's text and still take an upload's empty file.
void Outbox::file(const std::vector<Delivery>& deliveries, const Receivers& receivers) {
  const std::string& id = deliveries.front().match_id;
  for (const Delivery& delivery : deliveries) {
    const std::string& receiver = receivers.at(delivery.kind);
    const MaybeError error = is_own_receiver(delivery.kind, receiver)
                                 ? folder_->file(delivery)
                                 : folder_->file_for(delivery, receiver);
    if (!error) continue;
    log_.for_match(id).error(error->message());
    unfiled_.insert(delivery_name(id, delivery.kind));
  }
  release_if_safe(id);
}

/// While the match keeps its claim, its replay is spared, and a next start reports its ending
/// again.
void Outbox::release_if_safe(const std::string& match_id) {
  const auto lacks_file = [&](std::string_view kind) {
    return unfiled_.contains(delivery_name(match_id, kind));
  };
  if (std::ranges::none_of(delivery_kinds, lacks_file)) store_.release(match_id);
}

void Outbox::finish(const Delivery& delivery, bool delivered) {
  const std::string& id = delivery.match_id;
  if (delivered) folder_->remove(delivery);
  if (const MaybeError error = delivered ? MaybeError() : folder_->abandon(delivery)) {
    log_.for_match(id).error(error->message());
  } else if (unfiled_.erase(delivery_name(id, delivery.kind)) > 0) {
    release_if_safe(id);
  }
  const std::lock_guard lock(mutex_);
  undelivered_.at(delivery.kind).erase(id);
}

void Outbox::hurry() {
  hurrying_ = true;
  delivery_.post([this] {
    for (auto& [kind, queue] : queues_) queue.hurry();
  });
}

void Outbox::publish_levels() {
  delivery_.post([this] {
    for (const auto& [kind, queue] : queues_) queue.publish_levels();
  });
}

void Outbox::stop() {
  for (auto& [kind, queue] : queues_) queue.stop();
}

std::size_t Outbox::pending() const {
  const std::lock_guard lock(mutex_);
  std::size_t count = 0;
  for (const auto& [kind, queue] : queues_) {
    count += queue.is_gone() ? 0 : undelivered_.at(kind).size();
  }
  return count;
}

}  // namespace pitwall

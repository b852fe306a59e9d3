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

MaybeError Outbox::open() {
  Result<std::vector<Courier::Route>> routes = plan_routes(services_);
  if (!routes) return routes.error();
  for (Courier::Route& route : *routes) {
    route.done = [this](const Delivery& delivery, bool delivered) {
      services_.disk.post([=, this] { finish(delivery, delivered); });
    };
    const std::string kind = route.kind;
    receivers_[kind] = route.receiver;
    lanes_.try_emplace(kind, services_, std::move(route));
  }
  return std::nullopt;
}

void Outbox::resume() {
  folder_.emplace(services_.store->ledger(), receivers_);
  const auto first_look = std::make_shared<std::packaged_task<void()>>([this] { take_over(); });
  std::future<void> looked = first_look->get_future();
  services_.disk.post([first_look] { (*first_look)(); });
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
    services_.log.error(fmt::format("cannot take over {} of the outbox's files: {}",
                                    left.errors.size(), left.errors.front().message()));
  }
  if (left.for_others > for_others_) {
    for_others_ = left.for_others;
    services_.log.warn(fmt::format(
        "deliveries in the outbox for another receiver: {}; they and their replays are kept until "
        "a server with that receiver runs",
        left.for_others));
  }
  if (lanes_.empty()) return;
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
  return lanes_.at(kind).undelivered.insert(match_id).second;
}

void Outbox::enqueue(Delivery delivery) {
  Courier* courier = &lanes_.at(delivery.kind).courier;
  services_.delivery.post([courier, added = std::move(delivery)] { courier->add(added); });
}

void Outbox::report(const MatchStatus& status) {
  const std::string& id = status.setup.match_id;
  Receivers receivers = services_.store->ledger()->receivers_of(id);
  const bool has_replay = status.durable.has_value();
  if (!has_replay) receivers.erase(std::string(upload_kind));
  if (receivers.empty()) return services_.store->release(id);
  for (const auto& [kind, receiver] : receivers) {
    if (is_own_receiver(kind, receiver)) take_charge_of(kind, id);
  }
  services_.delivery.post([this, status, receivers] { send(status, receivers); });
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
  services_.disk.post([this, deliveries, receivers] { file(deliveries, receivers); });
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
    services_.log.for_match(id).error(error->message());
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
  if (std::ranges::none_of(delivery_kinds, lacks_file)) services_.store->release(match_id);
}

void Outbox::finish(const Delivery& delivery, bool delivered) {
  const std::string& id = delivery.match_id;
  if (delivered) folder_->remove(delivery);
  if (const MaybeError error = delivered ? MaybeError() : folder_->abandon(delivery)) {
    services_.log.for_match(id).error(error->message());
  } else if (unfiled_.erase(delivery_name(id, delivery.kind)) > 0) {
    release_if_safe(id);
  }
  const std::lock_guard lock(mutex_);
  lanes_.at(delivery.kind).undelivered.erase(id);
}

void Outbox::hurry() {
  hurrying_ = true;
  services_.delivery.post([this] {
    for (auto& [kind, lane] : lanes_) lane.courier.hurry();
  });
}

void Outbox::publish_levels() {
  services_.delivery.post([this] {
    for (const auto& [kind, lane] : lanes_) lane.courier.publish_levels();
  });
}

void Outbox::stop() {
  for (auto& [kind, lane] : lanes_) lane.courier.stop();
}

std::size_t Outbox::pending() const {
  const std::lock_guard lock(mutex_);
  std::size_t count = 0;
  for (const auto& [kind, lane] : lanes_) {
    count += lane.courier.dismissed() ? 0 : lane.undelivered.size();
  }
  return count;
}

}  // namespace pitwall

#include "server/match/feed.hpp"

#include <algorithm>

namespace pitwall {
namespace {

/// A client that lacks more gets them on the stream, once.
constexpr std::uint32_t max_repeated_frames = 2 * frames_per_second;
constexpr std::chrono::seconds longest_round_trip(10);

std::uint32_t whole_us(Duration time) {
  return static_cast<std::uint32_t>(
      std::chrono::duration_cast<std::chrono::microseconds>(time).count());
}

std::uint32_t clock_us(Instant time) { return whole_us(time.time_since_epoch()); }

}  // namespace

Feed::Feed(std::shared_ptr<Link> link, const std::optional<DatagramGrant>& grant)
    : link_(std::move(link)) {
  if (grant) path_.emplace(*grant);
}

void Feed::start_at(std::uint32_t frame) {
  acknowledged_ = streamed_ = sent_ = frame;
  begun_ = false;
}

std::optional<Duration> Feed::hear(const Inputs& inputs, Instant arrived) {
  acknowledged_ = std::clamp(inputs.frames_received, acknowledged_, sent_);
  if (!inputs.ping) return std::nullopt;
  ping_us_ = inputs.ping->client_us;
  ping_arrived_ = arrived;
  const std::chrono::microseconds trip(clock_us(arrived) - inputs.ping->server_us -
                                       inputs.ping->held_us);
  if (inputs.ping->server_us == 0 || trip > longest_round_trip) return std::nullopt;
  return trip;
}

Frames Feed::compose(const Offer& offer, std::uint32_t first) const {
  Frames frames = offer.log.frames_between(first, offer.end);
  frames.next_sequence = offer.next_sequence;
  if (ping_us_) {
    frames.pong = {*ping_us_, whole_us(offer.now - ping_arrived_), clock_us(offer.now),
                   offer.log.closed()};
    if (offer.due) frames.pong->due_us = clock_us(*offer.due);
  }
  return frames;
}

void Feed::send(const Offer& offer, bool stream_only, std::vector<Datagram>& out) {
  if (begun_ && !stream_only && by_datagram(offer.now) && send_datagram(offer, out)) return;
  if (!begun_ || ping_us_ || first_unstreamed() < offer.end) stream(offer);
  // It shows the client that datagrams reach it, and it will say so in its own.
  if (path_ && path_->owes_answer()) path_->send({.next_sequence = offer.next_sequence}, out);
}

bool Feed::send_datagram(const Offer& offer, std::vector<Datagram>& out) {
  if (acknowledged_ >= offer.end && !path_->owes_answer()) return true;
  if (offer.end > acknowledged_ + max_repeated_frames) return false;
  Frames frames = compose(offer, acknowledged_);
  const std::uint32_t end = frames.first + frames.count;
  if (!path_->send(std::move(frames), out)) return false;
  sent_ = std::max(sent_, end);
  ping_us_.reset();
  return true;
}

void Feed::stream(const Offer& offer) {
  Frames frames = compose(offer, first_unstreamed());
  streamed_ = frames.first + frames.count;
  sent_ = std::max(sent_, streamed_);
  begun_ = true;
  ping_us_.reset();
  link_->tell(std::move(frames));
}

void Feed::stream_all(const Offer& offer) {
  while (first_unstreamed() < offer.end) stream(offer);
}

}  // namespace pitwall

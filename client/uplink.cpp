#include "client/uplink.hpp"

#include <algorithm>
#include <utility>

#include "protocol/datagram.hpp"

namespace pitwall {
namespace {

/// Acknowledgements, hashes and pings go together, since each packet costs the server a wake-up.
constexpr double report_period_s = 0.095;
constexpr double repeat_period_s = 0.5 / frames_per_second;
/// Routers and proxies cut a stream that is idle.
constexpr double keep_alive_period_s = 10;
constexpr std::size_t inputs_per_datagram = 64;
constexpr std::size_t hashes_per_report = 16;

}  // namespace

void Uplink::open(const Welcome& welcome) {
  // Another connection has played this seat meanwhile, or this is the first.
  if (welcome.next_sequence > next_sequence_) {
    waiting_.clear();
    next_sequence_ = welcome.next_sequence;
  }
  // A server that died had taken inputs of the seat's last client, and never ran them.
  if (welcome.next_sequence < (waiting_.empty() ? next_sequence_ : waiting_.front().sequence)) {
    next_sequence_ = welcome.next_sequence;
    for (AskedInput& input : waiting_) input.sequence = next_sequence_++;
  }
  line_ = {.seat = welcome.seat,
           .paced = welcome.pace == Pace::real,
           .offer = welcome.datagrams,
           .acknowledged = welcome.next_sequence};
}

bool Uplink::ask(std::uint32_t frame, Action action, Skill skill) {
  if (waiting_.size() == max_waiting) return false;
  waiting_.push_back({next_sequence_++, frame, action, skill});
  return true;
}

void Uplink::report(const FrameHash& ours) {
  if (hashes_.size() == hashes_per_report) hashes_.pop_back();
  hashes_.push_back(ours);
}

void Uplink::acknowledge(std::uint32_t next_sequence) {
  line_.acknowledged = std::max(line_.acknowledged, next_sequence);
}

void Uplink::settle_before(std::uint32_t sequence) {
  std::erase_if(waiting_, [&](const AskedInput& input) { return input.sequence < sequence; });
}

void Uplink::forget(std::uint32_t sequence) {
  std::erase_if(waiting_, [&](const AskedInput& input) { return input.sequence == sequence; });
}

std::optional<Frames> Uplink::open_datagram(ByteView bytes, double now_s) {
  if (!line_.offer) return std::nullopt;
  std::optional<ServerDatagram> datagram = open_server_datagram(bytes, line_.offer->key);
  if (!datagram || datagram->counter <= line_.received_counter) return std::nullopt;
  line_.received_counter = datagram->counter;
  if (auto* frames = std::get_if<Frames>(&datagram->token_or_frames)) {
    line_.heard_s = now_s;
    return std::move(*frames);
  }
  line_.path_token = *std::get_if<std::uint64_t>(&datagram->token_or_frames);
  return std::nullopt;
}

bool Uplink::hearing(double now_s) const {
  return line_.heard_s && now_s - *line_.heard_s < datagram_silence_s;
}

std::vector<AskedInput> Uplink::waiting_from(std::uint32_t sequence, std::size_t most) const {
  const auto first = std::ranges::lower_bound(waiting_, sequence, {}, &AskedInput::sequence);
  return {first, first + std::min(waiting_.end() - first, static_cast<std::ptrdiff_t>(most))};
}

Uplink::Output Uplink::flush(std::uint32_t frames_received, const ClockSync& clock, double now_s) {
  const bool by_datagram = hearing(now_s);
  const bool report_due = !line_.reported_s || now_s - *line_.reported_s >= report_period_s;
  const Inputs plain{
      .before_frame = frames_received + 1, .seat = line_.seat, .frames_received = frames_received};
  Inputs full = plain;
  if (report_due) {
    line_.reported_s = now_s;
    full.ping = clock.ping(now_s);
  }
  if (report_due || !line_.paced) full.hashes = std::exchange(hashes_, {});

  Output output;
  const bool unacknowledged = line_.acknowledged < next_sequence_;
  const bool repeat_due = unacknowledged && now_s - line_.repeated_s >= repeat_period_s;
  if (line_.offer && (report_due || repeat_due || line_.datagrammed < next_sequence_)) {
    ClientDatagram datagram{line_.offer->connection, ++line_.sent_counter, line_.path_token,
                            by_datagram, by_datagram ? full : plain};
    datagram.inputs.inputs = waiting_from(line_.acknowledged, inputs_per_datagram);
    output.datagram = seal_datagram(datagram, line_.offer->key);
    line_.repeated_s = now_s;
    line_.datagrammed = next_sequence_;
  }
  if (by_datagram) {
    if (now_s - line_.streamed_s >= keep_alive_period_s) {
      line_.streamed_s = now_s;
      output.message = plain;
    }
    return output;
  }

  full.inputs = waiting_from(std::max(line_.acknowledged, line_.streamed), max_waiting);
  const bool decided = !line_.paced && line_.before_frame != full.before_frame;
  if (report_due || decided || !full.inputs.empty()) {
    line_.streamed_s = now_s;
    line_.streamed = next_sequence_;
    line_.before_frame = full.before_frame;
    output.message = std::move(full);
  }
  return output;
}

}  // namespace pitwall

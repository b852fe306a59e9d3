#include "server/hosting/missed_answers.hpp"

#include <algorithm>

namespace pitwall {

void MissedAnswers::keep(const std::string& match_id,
                         const std::vector<std::vector<Packet>>& by_seat) {
  Entry entry{match_id, by_seat};
  for (const std::vector<Packet>& packets : by_seat) {
    for (const Packet& packet : packets) entry.bytes += packet->size();
  }
  const std::lock_guard lock(mutex_);
  bytes_ += entry.bytes;
  entries_.push_back(std::move(entry));
  while (entries_.size() > max_matches_ || bytes_ > max_bytes_) {
    bytes_ -= entries_.front().bytes;
    entries_.pop_front();
  }
}

std::vector<Packet> MissedAnswers::of(const std::string& match_id, std::uint8_t seat) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(entries_, match_id, &Entry::match_id);
  return found == entries_.end() ? std::vector<Packet>() : found->by_seat.at(seat);
}

}  // namespace pitwall

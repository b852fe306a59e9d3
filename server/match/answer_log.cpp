#include "server/match/answer_log.hpp"

namespace pitwall {

Packet AnswerLog::add(const Message& answer) {
  Packet packet = make_packet(answer);
  const auto* receipt = std::get_if<InputReceipt>(&answer);
  entries_.push_back({packet, receipt ? std::optional(receipt->sequence) : std::nullopt});
  bytes_ += packet->size();
  trim();
  return packet;
}

void AnswerLog::acknowledge(std::uint32_t next_receipt) {
  if (next_receipt <= next_receipt_) return;
  for (std::size_t i = acknowledged_; i < entries_.size(); ++i) {
    const std::optional<std::uint32_t> receipt = entries_[i].receipt;
    if (!receipt) continue;
    if (*receipt >= next_receipt) break;
    acknowledged_ = i + 1;
    next_receipt_ = *receipt + 1;
  }
  trim();
}

void AnswerLog::trim() {
  while (bytes_ > max_bytes_ || (acknowledged_ > 0 && entries_.size() > always_kept)) {
    bytes_ -= entries_.front().packet->size();
    entries_.pop_front();
    if (acknowledged_ > 0) --acknowledged_;
  }
}

std::vector<Packet> AnswerLog::packets_from(std::size_t first) const {
  std::vector<Packet> packets;
  packets.reserve(entries_.size() - first);
  for (std::size_t i = first; i < entries_.size(); ++i) packets.push_back(entries_[i].packet);
  return packets;
}

}  // namespace pitwall

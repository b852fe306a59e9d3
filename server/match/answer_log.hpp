#pragma once

#include <deque>

#include "server/match/link.hpp"

namespace pitwall {

/// One seat's receipts and refusals, in the order sent, to send again after a drop.
class AnswerLog {
 public:
  /// Kept even if they are acknowledged, for a new client that takes the seat over.
  static constexpr std::size_t always_kept = 64;

  /// Past `max_bytes` it forgets the oldest.
  explicit AnswerLog(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  /// Takes an `InputReceipt` or an `InputRefused`, and gives it encoded.
  Packet add(const Message& answer);
  /// The client has the receipts before this one, and so all that was sent before the last of them.
  void acknowledge(std::uint32_t next_receipt);

  [[nodiscard]] std::vector<Packet> all() const { return packets_from(0); }
  [[nodiscard]] std::vector<Packet> unacknowledged() const { return packets_from(acknowledged_); }

 private:
  struct Entry {
    Packet packet;
    std::optional<std::uint32_t> receipt;  ///< Its sequence number, unless it is a refusal.
  };

  void trim();
  [[nodiscard]] std::vector<Packet> packets_from(std::size_t first) const;

  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  std::deque<Entry> entries_;
  std::size_t acknowledged_ = 0;  ///< How many of `entries_`.
  std::uint32_t next_receipt_ = 0;
};

}  // namespace pitwall

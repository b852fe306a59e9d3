#pragma once

#include <deque>
#include <mutex>

#include "server/match/link.hpp"

namespace pitwall {

/// The receipts and refusals that players of ended matches may have missed, for those who come
/// back. Past either limit it forgets the oldest matches. Thread-safe.
class MissedAnswers {
 public:
  MissedAnswers(std::size_t max_matches, std::size_t max_bytes)
      : max_matches_(max_matches), max_bytes_(max_bytes) {}

  void keep(const std::string& match_id, const std::vector<std::vector<Packet>>& by_seat);
  [[nodiscard]] std::vector<Packet> of(const std::string& match_id, std::uint8_t seat) const;

 private:
  struct Entry {
    std::string match_id;
    std::vector<std::vector<Packet>> by_seat;
    std::size_t bytes = 0;
  };

  const std::size_t max_matches_;
  const std::size_t max_bytes_;
  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace pitwall

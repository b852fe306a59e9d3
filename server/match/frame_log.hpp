#pragma once

#include "protocol/journal.hpp"
#include "protocol/message.hpp"

namespace pitwall {

/// Every closed frame of a match, and the hashes that have come for them.
class FrameLog {
 public:
  /// These two add to the open frame.
  void add(const ClosedInput& input) { inputs_.push_back(input); }
  void add(const SeatChange& change) { seat_changes_.push_back(change); }
  void close_frame() { ++closed_; }
  /// Begins with the frames that an earlier process closed.
  void restore(const JournalEntry& history);
  /// It goes out with frame `carrier`, which no client has yet, or with its own if that is later.
  /// So it is repeated and acknowledged as that frame is.
  void add_hash(const FrameHash& hash, std::uint32_t carrier);

  /// Also the number of the open frame.
  [[nodiscard]] std::uint32_t closed() const { return closed_; }
  [[nodiscard]] std::span<const ClosedInput> inputs_between(std::uint32_t first,
                                                            std::uint32_t end) const;
  [[nodiscard]] std::span<const SeatChange> seat_changes_between(std::uint32_t first,
                                                                 std::uint32_t end) const;
  /// Frames from `first` until `end`, or as many of them as one message holds.
  [[nodiscard]] Frames frames_between(std::uint32_t first, std::uint32_t end) const;
  /// Whether the server has another hash for that frame.
  [[nodiscard]] bool contradicts(const FrameHash& claim) const;
  /// A bit for each seat whose player was connected on the frame before this one.
  [[nodiscard]] std::uint64_t present_before(std::uint32_t frame) const;

 private:
  struct CarriedHash {
    std::uint32_t frame = 0;  ///< Its carrier.
    FrameHash hash;
  };

  std::uint32_t closed_ = 0;
  std::vector<ClosedInput> inputs_;
  std::vector<CarriedHash> hashes_;
  std::vector<SeatChange> seat_changes_;
};

}  // namespace pitwall

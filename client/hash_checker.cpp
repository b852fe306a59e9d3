#include "client/hash_checker.hpp"

namespace pitwall {
namespace {

/// Longer than any server lets its simulation lag, and than any spectator is delayed.
constexpr std::size_t max_unpaired_hashes = 4 * 60 * frames_per_second / frames_per_hash;

void push_bounded(std::deque<FrameHash>& hashes, const FrameHash& hash) {
  if (hashes.size() == max_unpaired_hashes) hashes.pop_front();
  hashes.push_back(hash);
}

}  // namespace

void HashChecker::record(const Race& race) {
  if (race.frame() % frames_per_hash == 0) push_bounded(ours_, {race.frame() - 1, race.hash()});
}

void HashChecker::receive(std::span<const FrameHash> theirs) {
  for (const FrameHash& hash : theirs) {
    if (hash.frame < next_frame_) continue;
    push_bounded(theirs_, hash);
    next_frame_ = hash.frame + 1;
  }
}

void HashChecker::restart_at(std::uint32_t frames) {
  ours_.clear();
  theirs_.clear();
  next_frame_ = frames;
}

std::optional<HashChecker::Pair> HashChecker::next(const Race& race) {
  while (!theirs_.empty() && (theirs_.front().frame < race.frame() || race.over())) {
    const FrameHash theirs = theirs_.front();
    theirs_.pop_front();
    // The server's race went on where this one has ended, so they differ.
    if (theirs.frame >= race.frame()) return Pair{theirs.frame, race.hash(), theirs.hash};
    while (!ours_.empty() && ours_.front().frame < theirs.frame) ours_.pop_front();
    if (!ours_.empty() && ours_.front().frame == theirs.frame) {
      return Pair{theirs.frame, ours_.front().hash, theirs.hash};
    }
  }
  return std::nullopt;
}

}  // namespace pitwall

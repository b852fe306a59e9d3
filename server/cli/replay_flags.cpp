#include "server/cli/replay_flags.hpp"

#include <fmt/format.h>

#include "protocol/match_content.hpp"

namespace pitwall::cli {

void ReplayFlags::declare(Flags& flags) {
  flags.text("file", "FILE", path_, "A replay").required();
  flags.number("--seat", seat_, 0, max_seats - 1, "The player's seat, from 0");
  flags.text("--player", "ID", player_, "The player's id, in place of a seat");
  flags.number("--from", range_.from, 0, UINT32_MAX, "The first frame to show; 60 make a second");
  flags.number("--to", range_.to, 0, UINT32_MAX, "The last frame to show");
}

std::optional<std::uint8_t> ReplayFlags::seat(const Replay& replay) const {
  const std::vector<SeatSetup>& seats = replay.header.setup.seats;
  if (seat_ && player_) throw Failure("give --seat or --player, not both");
  if (seat_ && *seat_ >= seats.size()) {
    throw Failure(fmt::format("--seat: {} has {} seats, counted from 0", path_, seats.size()));
  }
  if (!player_) return seat_;
  std::vector<std::size_t> found;
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < seats.size(); ++i) {
    if (seats[i].player_id.empty()) continue;
    ids.push_back(seats[i].player_id);
    if (seats[i].player_id == *player_) found.push_back(i);
  }
  if (found.size() == 1) return static_cast<std::uint8_t>(found[0]);
  if (ids.empty()) throw Failure(fmt::format("--player: {} has no player ids; give --seat", path_));
  if (found.empty()) {
    throw Failure(
        fmt::format("--player: {} has no \"{}\", only {}", path_, *player_, fmt::join(ids, ", ")));
  }
  throw Failure(
      fmt::format("--player: \"{}\" has seats {}; give --seat", *player_, fmt::join(found, ", ")));
}

FrameRange ReplayFlags::range(const Replay& replay) const {
  if (range_.from > range_.to) throw Failure("--from is after --to");
  if (range_.from > replay.frames) {
    throw Failure(fmt::format("--from: {} has only {} frames", path_, replay.frames));
  }
  return range_;
}

}  // namespace pitwall::cli

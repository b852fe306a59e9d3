#include "server/match/lockstep.hpp"

#include <algorithm>
#include <utility>

#include "pitwall/client/bot_policy.hpp"

namespace pitwall {
namespace {

constexpr std::size_t items_per_message = 1024;

template <class Item>
std::span<const Item> items_between(const std::vector<Item>& items, std::uint32_t first,
                                    std::uint32_t end) {
  return {std::ranges::lower_bound(items, first, {}, &Item::frame),
          std::ranges::lower_bound(items, end, {}, &Item::frame)};
}

template <class Item>
std::uint32_t end_that_fits(const std::vector<Item>& items, std::uint32_t first,
                            std::uint32_t end) {
  const std::span<const Item> wanted = items_between(items, first, end);
  return wanted.size() > items_per_message ? wanted[items_per_message].frame : end;
}

template <class Item>
std::vector<Item> copy_between(const std::vector<Item>& items, std::uint32_t first,
                               std::uint32_t end) {
  const std::span<const Item> wanted = items_between(items, first, end);
  return {wanted.begin(), wanted.end()};
}

SeatNote::Kind note_for(RefusalReason refusal) {
  if (refusal == RefusalReason::too_far_ahead) return SeatNote::Kind::too_far_ahead;
  return refusal == RefusalReason::other_seat ? SeatNote::Kind::other_seat
                                              : SeatNote::Kind::too_fast;
}

}  // namespace

Lockstep::Lockstep(Race race, const Lineup& lineup, const MatchOptions& options)
    : race_(std::move(race)),
      recorder_(lineup.setup, lineup.content),
      end_stage_(options.end_stage),
      seed_(lineup.setup.seed),
      initial_hash_(race_.hash()) {
  for (const SeatSetup& seat : lineup.setup.seats) {
    seats_.push_back({.bot = seat.server_bot, .queue = InputQueue(options.max_presses_per_s)});
  }
}

std::optional<RefusalReason> Lockstep::ask(std::uint8_t seat, const AskedInput& input,
                                           bool own_seat, Duration open_for) {
  const std::optional<RefusalReason> refusal =
      seats_[seat].queue.push(input, own_seat, race_.frame(), open_for);
  if (refusal)
    recorder_.record_refusal({seat, input.action, input.skill}, input.frame, note_for(*refusal));
  return refusal;
}

void Lockstep::gather_players_inputs(std::uint8_t seat, Duration open_for) {
  const std::uint32_t frame = race_.frame();
  SeatInputs& source = seats_[seat];
  for (std::size_t taken = 0; taken < max_inputs_per_frame; ++taken) {
    const std::optional<InputQueue::Waiting> next = source.queue.pop(frame);
    if (!next) break;
    const AskedInput& asked = next->asked;
    applied_.push_back({frame, asked.frame, {seat, asked.action, asked.skill}, asked.sequence});
    arrivals_.emplace_back(next->arrival);
  }
  source.queue.refill(open_for);
  if (std::exchange(source.quitting, false)) {
    applied_.push_back({frame, frame, {seat, Action::quit}});
    arrivals_.emplace_back();
  }
}

void Lockstep::gather_bots_inputs(std::uint8_t seat) {
  for (const Input& input : bot_inputs(race_, seat, seed_)) {
    applied_.push_back({race_.frame(), race_.frame(), input});
    arrivals_.emplace_back();
  }
}

void Lockstep::note_presence(std::uint64_t present) {
  const std::uint64_t changed = std::exchange(present_, present) ^ present;
  for (std::size_t seat = 0; changed != 0 && seat < seats_.size(); ++seat) {
    if ((changed >> seat & 1) == 0) continue;
    seat_changes_.push_back(
        {race_.frame(), static_cast<std::uint8_t>(seat), (present >> seat & 1) != 0});
  }
}

Lockstep::Closed Lockstep::close_frame(std::uint64_t present, Duration open_for) {
  const auto seats = static_cast<std::uint8_t>(seats_.size());
  arrivals_.clear();
  note_presence(present);
  for (std::uint8_t seat = 0; seat < seats; ++seat) {
    if (!seats_[seat].bot) gather_players_inputs(seat, open_for);
  }
  end_stage_(FrameStage::inputs);
  for (std::uint8_t seat = 0; seat < seats; ++seat) {
    if (seats_[seat].bot) gather_bots_inputs(seat);
  }
  end_stage_(FrameStage::bots);
  const auto applied = std::span<const AppliedInput>(applied_).last(arrivals_.size());
  inputs_.resize(applied.size());
  std::ranges::transform(applied, inputs_.begin(), &AppliedInput::input);
  race_.step(inputs_);
  end_stage_(FrameStage::simulate);
  if (race_.frame() % frames_per_hash == 0) hashes_.push_back({race_.frame() - 1, race_.hash()});
  end_stage_(FrameStage::hash);
  recorder_.record_frame(race_, applied, arrivals_);
  return {applied, arrivals_};
}

Frames Lockstep::frames_between(std::uint32_t first, std::uint32_t end) const {
  end = std::clamp(end, first, first + Frames::max_count);
  end = end_that_fits(seat_changes_, first, end_that_fits(applied_, first, end));
  return {first, end - first, copy_between(applied_, first, end), copy_between(hashes_, first, end),
          copy_between(seat_changes_, first, end)};
}

bool Lockstep::contradicts(const FrameHash& claim) const {
  const std::size_t index = claim.frame / frames_per_hash;
  return index < hashes_.size() && hashes_[index].frame == claim.frame && hashes_[index] != claim;
}

MatchEnd Lockstep::finish(const std::string& reason) {
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
    while (const std::optional<InputQueue::Waiting> left = seats_[seat].queue.pop(UINT32_MAX)) {
      recorder_.record_refusal(
          {static_cast<std::uint8_t>(seat), left->asked.action, left->asked.skill},
          left->asked.frame, SeatNote::Kind::after_the_end);
    }
  }
  return recorder_.finish(race_, reason);
}

}  // namespace pitwall

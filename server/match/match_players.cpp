// What a match does when its players act. match.cpp has what it does as time passes.
#include "pitwall/protocol/transfer.hpp"
#include "server/match/match.hpp"

namespace pitwall {

std::optional<Rejection> Match::join(const Entrant& entrant) {
  if (phase_ >= Phase::sealing) return unknown_ticket();
  const std::variant<std::uint8_t, Rejection> admitted = lobby_.admit(entrant);
  if (const auto* rejection = std::get_if<Rejection>(&admitted)) return *rejection;
  const std::uint8_t seat = std::get<std::uint8_t>(admitted);
  progress_[seat] = {.lagging = began_};
  entrant.link->tell(Welcome{lobby_.plan().id, seat, lobby_.plan().pace, entrant.ticket,
                             lockstep_ ? lockstep_->next_sequence(seat) : 0});
  if (lockstep_) entrant.link->tell(lineup_.setup);
  events_.push_back({MatchEvent::Kind::joined, seat, frame()});
  if (phase_ == Phase::lobby && !lobby_.first_free_seat()) close_lobby();
  return std::nullopt;
}

void Match::receive(const Link& link, const Message& message) {
  const std::optional<std::uint8_t> seat = lobby_.seat_of(link);
  if (!seat || phase_ >= Phase::sealing) return;
  if (const MaybeError fault = handle(*seat, message)) expel(link, *fault);
}

MaybeError Match::handle(std::uint8_t seat, const Message& message) {
  Progress& progress = progress_[seat];
  const bool may_load = lockstep_ && !progress.loaded;
  if (const auto* request = std::get_if<ContentRequest>(&message); request && may_load) {
    const Result<ContentChunk> chunk = serve_chunk(*request, lineup_.content);
    if (!chunk) return chunk.error();
    lobby_.link(seat)->tell(*chunk);
  } else if (const auto* loaded = std::get_if<Loaded>(&message); loaded && may_load) {
    mark_loaded(seat, loaded->hash);
  } else if (const auto* inputs = std::get_if<Inputs>(&message); inputs && progress.loaded) {
    progress.decided_before = inputs->before_frame;
    if (progress.decided_before > frame()) progress.lagging = false;
    return lockstep_->ask(seat, inputs->inputs);
  } else if (const auto* report = std::get_if<HashReport>(&message); report && progress.loaded) {
    if (lockstep_->contradicts(report->state)) mark_desynced(seat, report->state.frame);
  } else if (std::holds_alternative<Leave>(message)) {
    lobby_.link(seat)->close();
    vacate(seat, MatchEvent::Kind::left);
    if (began_) lockstep_->quit(seat);
  } else {
    return Error{std::string(message_name(message)), "came out of turn"};
  }
  return std::nullopt;
}

void Match::mark_loaded(std::uint8_t seat, std::uint64_t hash) {
  progress_[seat].loaded = true;
  if (hash != lockstep_->initial_hash()) mark_desynced(seat, 0);
  if (began_) send_frames(seat);
}

/// Once for each connection: every later hash follows from the first that differed.
void Match::mark_desynced(std::uint8_t seat, std::uint32_t frame) {
  if (!progress_[seat].desynced) events_.push_back({MatchEvent::Kind::desync, seat, frame});
  progress_[seat].desynced = true;
}

void Match::drop(const Link& link) {
  if (const auto seat = lobby_.seat_of(link)) vacate(*seat, MatchEvent::Kind::dropped);
}

void Match::expel(const Link& link, const Error& fault) {
  if (const auto seat = lobby_.seat_of(link)) {
    lobby_.link(*seat)->refuse({"bad_message", fault.message()});
    vacate(*seat, MatchEvent::Kind::expelled, fault.message());
  }
}

void Match::vacate(std::uint8_t seat, MatchEvent::Kind why, std::string detail) {
  lobby_.vacate(seat, why == MatchEvent::Kind::left);
  progress_[seat] = {};
  events_.push_back({why, seat, frame(), std::move(detail)});
}

}  // namespace pitwall

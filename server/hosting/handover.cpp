#include "server/hosting/handover.hpp"

namespace pitwall {

void Handover::begin(JournalStop stop, const Done& done) {
  if (!runs_here()) return done(Error{"", "the match is being moved"});
  if (!match_.hold(clock_now())) {
    return done(Error{"", match_.phase() > Match::Phase::running
                              ? "the match is ending"
                              : "the match has lost its journal"});
  }
  host_.write_journal();
  state_ = State::journalling;
  journal_.stop(std::move(stop), replay_, sync_limit_, [this, done](bool is_safe) {
    if (is_safe) return close_replay(done);
    call_off();
    done(Error{"", "the disk did not take the match's journal"});
  });
}

/// The journal may or may not say that the match has stopped, so it is of no more use.
void Handover::call_off() {
  state_ = State::here;
  match_.lose_journal("the disk did not take its last record", clock_now());
  match_.release(clock_now());
  if (deferred_abort_) abort(*deferred_abort_);
}

void Handover::close_replay(const Done& done) {
  state_ = State::closing_replay;
  replay_.seal([this, done](bool) {
    host_.post([this, done] {
      state_ = State::done;
      if (shutting_down_) depart(std::nullopt);
      done(std::nullopt);
    });
  });
}

void Handover::depart(const std::optional<Redirect>& to) {
  if (to) redirect_ = to;
  match_.leave(to);
  host_.departed();
}

void Handover::abort(const std::string& reason) {
  if (runs_here()) return match_.abort(reason, clock_now());
  deferred_abort_ = reason;
}

void Handover::shut_down(const std::string& reason) {
  abort(reason);
  shutting_down_ = true;
  if (state_ == State::done) depart(std::nullopt);
}

}  // namespace pitwall

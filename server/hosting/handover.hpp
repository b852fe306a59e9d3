#pragma once

#include "server/hosting/journal_keeper.hpp"
#include "server/match/match.hpp"

namespace pitwall {

/// Stops one match for another process to go on with, and keeps any abort from ending it here once
/// that may have happened. Use it on the match's thread.
class Handover {
 public:
  using Done = std::function<void(MaybeError)>;

  /// What the match's host does for it.
  struct Host {
    JournalKeeper::Post post;  ///< Brings a task to the match's thread.
    Task write_journal;
    Task departed;
  };

  Handover(Match& match, JournalKeeper& journal, LiveReplay& replay, Duration sync_limit, Host host)
      : match_(match),
        journal_(journal),
        replay_(replay),
        sync_limit_(sync_limit),
        host_(std::move(host)) {}

  /// Pauses the match and journals `stop`. If that fails, the match goes on here. `done` must keep
  /// the host alive.
  void begin(JournalStop stop, const Done& done);
  /// After that. Without a redirect, clients dial this address again.
  void depart(const std::optional<Redirect>& to);
  /// During a hand-over, it takes effect only if that fails.
  void abort(const std::string& reason);
  /// As `abort`, and a match that is handed over departs.
  void shut_down(const std::string& reason);

  /// False from the moment that its journal may give the match to another process.
  [[nodiscard]] bool runs_here() const { return state_ == State::here; }
  [[nodiscard]] bool writes_replay() const { return state_ <= State::journalling; }
  [[nodiscard]] const std::optional<Redirect>& redirect() const { return redirect_; }

 private:
  enum class State { here, journalling, closing_replay, done };

  void call_off();
  void close_replay(const Done& done);

  Match& match_;
  JournalKeeper& journal_;
  LiveReplay& replay_;
  const Duration sync_limit_;
  const Host host_;
  State state_ = State::here;
  std::optional<std::string> deferred_abort_;
  bool shutting_down_ = false;
  std::optional<Redirect> redirect_;
};

}  // namespace pitwall

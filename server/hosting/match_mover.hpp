#pragma once

#include <atomic>
#include <deque>
#include <map>

#include "server/hosting/public_address.hpp"
#include "server/hosting/resumer.hpp"
#include "server/transport/http_client.hpp"

namespace pitwall {

/// Of all the moves that a server is reading, together.
inline constexpr std::size_t max_arriving_bytes = 128 << 20;

/// Gives matches to other servers. It offers each while it runs, then stops it and journals the
/// hand-over, and from then on sends it until the target has it. Thread-safe.
class MatchMover {
 public:
  struct Outcome {
    enum class Kind { moved, handed_over, failed };
    Kind kind = Kind::failed;
    std::string admin_url;  ///< The target's.
    Rejection why;          ///< Unless it has moved.
  };
  using Done = std::function<void(const Outcome&)>;

  /// `loop` is its own, since it reads whole files there.
  MatchMover(const Config& config, const Log& log, Metrics& metrics, ReplayStore& store,
             MatchRegistry& registry, const PublicAddress& address, Loop& loop, TlsTrust trust)
      : config_(config),
        log_(log),
        metrics_(metrics),
        store_(store),
        registry_(registry),
        address_(address),
        loop_(loop),
        trust_(std::move(trust)) {}

  /// `done` runs once, on the loop, at the latest after the first try to send the match.
  void move(std::string id, Url target, Done done);
  /// For a match that an earlier process handed over.
  void send_again(const Resumer::Unsent& unsent);
  /// From now on it moves every live match there, and tries again each that is refused.
  void drain_to(Url target);
  /// Call it before the loop stops.
  void stop() { http_.stop(); }

  /// How many have been handed over and have yet to arrive.
  [[nodiscard]] std::size_t unsent() const { return unsent_; }

 private:
  struct Move {
    std::string id;
    Url target;
    Done done;
    JournalStop stop;
    std::string body;           ///< Once it is handed over.
    bool is_direct = false;     ///< `target` is the URL that the target gave as its own.
    bool is_inherited = false;  ///< Another process handed it over.
    bool shares_folder = false;
    bool has_turn = false;
    Duration retry_pause{};
    std::optional<Instant> retry_at;
  };
  using MovePtr = std::shared_ptr<Move>;

  void enqueue(const std::string& id, const Url& target, Done done);
  void start_next();
  void offer(const MovePtr& move);
  void hand_over(const MovePtr& move, const HttpResponse& acceptance);
  void send(const MovePtr& move);
  void retry(const MovePtr& move, const Rejection& why);
  void finish(const MovePtr& move);
  void fail(const MovePtr& move, const Rejection& why);
  void answer(Move& move, Outcome::Kind kind, const Rejection& why = {});
  void keep_time();
  void drain();
  [[nodiscard]] Result<MovedMatch> pack(const std::string& id, const std::string& target) const;
  /// `refused` hears of anything but a success.
  void call(const MovePtr& move, const char* method, const std::string& path, std::string body,
            std::function<void(const HttpResponse&)> succeeded,
            void (MatchMover::*refused)(const MovePtr&, const Rejection&));

  const Config& config_;
  const Log& log_;
  Metrics& metrics_;
  ReplayStore& store_;
  MatchRegistry& registry_;
  const PublicAddress& address_;
  Loop& loop_;
  const TlsTrust trust_;
  const ReplayFolder folder_{config_.replays};
  const MoveMarks marks_{folder_};
  std::atomic<std::size_t> unsent_ = 0;

  // The loop owns these.
  std::map<std::string, MovePtr> moves_;
  std::deque<MovePtr> queue_;
  std::size_t turns_ = 0;
  std::optional<Url> drain_target_;
  Instant next_drain_;
  Duration drain_pause_{};
  Timer timer_{loop_};
  HttpClient http_;
};

}  // namespace pitwall

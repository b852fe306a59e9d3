#pragma once

#include "client/closed_frames.hpp"
#include "client/hash_checker.hpp"
#include "client/idle_watch.hpp"
#include "client/loader.hpp"
#include "client/playout.hpp"
#include "client/predictor.hpp"
#include "client/uplink.hpp"

namespace pitwall {

/// client_messages.cpp has what it does when the server speaks, and client_race.cpp what it does as
/// time passes.
class Client::Impl {
 public:
  Impl(const Hello& offer, ClientOptions options);

  void update(double time_s, const FrameObserver& observer);
  bool reconnect();
  void ask(std::optional<std::uint32_t> frame, Action action, Skill skill);
  void leave();
  [[nodiscard]] Connection connection() const;

  Phase phase = Phase::greeting;
  MessageReader reader;
  bool stream_spoke = false;  ///< Since the last update.
  std::vector<Bytes> datagrams_in;
  Bytes output;
  Bytes datagram_out;
  Welcome welcome;
  bool away = false;  ///< From the end of a stream until the next `Welcome`.
  std::optional<Pause> pause;
  std::optional<Redirect> redirect;
  Roster roster;
  MatchSetup setup;
  Loader loader;
  std::optional<RaceSetup> race_setup;
  std::optional<Race> race;
  std::optional<Predictor> predictor;
  ClosedFrames frames;
  std::uint64_t present = 0;
  std::uint32_t input_frame = 0;
  double blend = 1;
  ClientNews news;
  ClientStats stats;
  Bytes receipts;
  std::optional<DesyncStates> desync_states;
  bool result_known = false;  ///< A spectator may still have frames to show.
  MatchEnd result;
  Rejection rejection;
  Error error;

 private:
  /// An input of the host that has no sequence number yet.
  struct QueuedInput {
    std::optional<std::uint32_t> frame;
    Action action;
    Skill skill;
  };

  void greet();
  void send_leave();
  void end_as_left();
  void read_stream();
  void read_datagrams();
  MaybeError handle(const Message& message);
  MaybeError take_welcome(const Welcome& given);
  MaybeError take_setup(const MatchSetup& given);
  MaybeError load();
  MaybeError build();
  void mark_racing();
  MaybeError take_frames(const Frames& given);
  MaybeError take_state(const StateChunk& chunk);
  MaybeError restore(const StateChunk& chunk, ByteView bytes);
  void take_refusal(const InputRefused& refused);
  void take_receipt(const InputReceipt& receipt);
  void fail(const Error& why);
  void send(const Message& message);

  void run_closed_frames(const FrameObserver& observer);
  void run_frame();
  void note_inputs(std::span<const AppliedInput> inputs);
  void compare_hashes();
  void count_hash(bool agrees);
  void choose_input_frame();
  void send_queued();
  void count_waiting();
  void predict();
  void flush();
  void watch_silence();
  void finish();

  [[nodiscard]] bool plays() const { return began_ && !welcome.spectator; }
  [[nodiscard]] bool paced() const { return welcome.pace == Pace::real; }

  Hello hello_;
  ClientOptions::Mode mode_;
  double now_s_ = 0;
  double heard_s_ = 0;
  bool welcomed_ = false;
  bool loaded_ = false;   ///< On this connection.
  bool began_ = false;    ///< On any connection.
  bool leaving_ = false;  ///< Until a server has been told.
  bool differs_ = false;
  std::uint64_t initial_hash_ = 0;
  std::uint64_t journal_lost_proof_ = 0;
  std::uint32_t next_refusal_ = 0;
  std::uint32_t next_receipt_ = 0;
  std::uint32_t shown_frames_ = 0;
  std::vector<QueuedInput> queued_;
  StateDownload state_;
  HashChecker hashes_;
  ClockSync clock_;
  IdleWatch idle_;
  Playout playout_;
  Uplink uplink_;
};

}  // namespace pitwall

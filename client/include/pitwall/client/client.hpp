#pragma once

#include <functional>

#include "pitwall/client/race_view.hpp"
#include "pitwall/protocol/answers.hpp"
#include "pitwall/protocol/match.hpp"

namespace pitwall {

struct Hello;

struct ClientOptions {
  enum class Mode : std::uint8_t {
    predict,  ///< Also runs ahead of the server, so that the player's input shows at once.
    confirm,  ///< Simulates closed frames only.
    light,    ///< Fetches and simulates nothing: for load tests.
  };

  /// A seat's or a spectator's. Without one, the server must have an open lobby.
  std::string ticket;
  /// A car that the server has. With neither this nor the next, the server picks one.
  std::string car_name;
  /// The player's own car, from `bake_car` or `pitwall bake`.
  std::optional<Content> baked_car;
  /// Or the text of its file, which the server bakes. It cannot name a mesh file.
  std::string car_json;
  /// Watch, and never take a seat: a player's ticket is refused. Without a ticket it watches
  /// `match_id`, or else the newest match.
  bool spectate = false;
  std::string match_id;
  Mode mode = Mode::predict;
  /// Whether the host carries UDP. If so, see `Welcome::datagrams`.
  bool datagrams = false;
  /// Cars, tracks and rules that need not be fetched.
  std::vector<Content> known;
  /// Asked for the baked bytes before they are fetched. Any with another hash are ignored.
  std::function<Bytes(const ContentRef&)> load_cached;
  /// Told of each content that was fetched.
  std::function<void(const Content&)> store_cached;
};

/// A ruling of the race. One that is predicted comes again later, confirmed or withdrawn.
struct ClientEvent {
  std::uint32_t frame = 0;
  RaceEvent event;
  Certainty certainty = Certainty::confirmed;
  bool foreseen = false;   ///< It is confirmed, and was given before as predicted.
  bool withdrawn = false;  ///< It was given before as predicted, and did not happen.
};

/// An input of any seat that a closed frame ran with.
struct ConfirmedInput {
  AppliedInput applied;
  Effect effect = Effect::acted;  ///< A light client cannot tell, and leaves it so.
};

/// What has happened since the host last asked. Each list keeps its latest few thousand.
struct ClientNews {
  std::vector<ClientEvent> events;
  std::vector<ConfirmedInput> inputs;
  std::vector<InputRefused> refusals;  ///< Of this player's inputs.
  std::vector<SeatChange> seat_changes;
};

struct ClientStats {
  double round_trip_s = 0;
  double lead_frames = 0;  ///< From the last input until its frame was due to close.
  /// How long the server has owed a word: frames in a paced race, and else the answer to a
  /// keep-alive, or to its greeting after a drop. After a few seconds, take the stream for dead.
  double silence_s = 0;
  bool datagrams_work = false;
  std::uint32_t hashes_checked = 0;
  std::uint32_t desyncs = 0;    ///< How often the hashes parted.
  std::uint32_t snapshots = 0;  ///< Restored, after a late join or a desync.
  std::uint32_t rollbacks = 0;
  std::uint32_t inputs_sent = 0;
  std::uint32_t inputs_applied = 0;
  std::uint32_t inputs_late = 0;  ///< Applied after the frame that they asked for.
  std::uint32_t inputs_refused = 0;
  std::uint32_t inputs_waiting = 0;  ///< Neither applied nor refused yet.
};

/// Both sides' states on one frame after a desync, as files for `pitwall diff`.
struct DesyncStates {
  std::uint32_t frame = 0;
  Bytes client;
  Bytes server;
};

/// One player or spectator of one match. It has no I/O and no clock. Each time round its loop, the
/// host hands over what has arrived and the player's input, calls `update`, and sends what there
/// is.
class Client {
 public:
  enum class Phase {
    greeting,
    lobby,    ///< Seated; the match waits for others.
    loading,  ///< Fetching content, or waiting for others to load.
    racing,
    ended,    ///< See `end()`.
    refused,  ///< See `rejection()`.
    failed,   ///< The server's bytes made no sense. See `error()`.
  };
  /// What to tell the player when the race stands still. It is apart from the phase.
  enum class Connection {
    connected,
    reconnecting,  ///< The stream has ended, or the server has owed a word for a second.
    paused,        ///< The server holds the race, as after a restart. See `resumes_in_s()`.
  };
  /// How long a host should go on dialling: the longest that a server keeps a match by default.
  static constexpr double patience_s = 120;
  /// The longest that it should wait between two tries, since the other players wait for it.
  static constexpr double redial_period_s = 0.25;
  using FrameObserver = std::function<void(const Race& confirmed)>;

  explicit Client(ClientOptions options);
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  /// Bytes from the stream, split anywhere.
  void receive(ByteView bytes);
  /// One whole datagram. What the server did not send is ignored.
  void receive_datagram(ByteView datagram);
  /// Acts on what was received, and moves the race on to `now_s`: seconds on any steady clock. Call
  /// it at least 60 times a second. `observer` sees the race after each closed frame.
  void update(double now_s, const FrameObserver& observer = {});
  /// For the stream.
  Bytes take_output();
  /// Empty if there is none. There is at most one for each `update`.
  Bytes take_datagram();

  /// Call it when the stream ends. If true, connect again and go on as before: the client greets
  /// anew, and keeps its seat and its inputs. If false, only go on with `update` until `done`.
  bool reconnect();
  /// Where to connect from now on, once the match has moved to another server.
  [[nodiscard]] const std::optional<Redirect>& redirect() const;

  /// The next `update` sends it, for the first frame that it can reach in time. A skill that is
  /// held lasts until its release. Ignored unless this is a player who has begun to race.
  void press(Skill skill);
  void release(Skill skill);
  /// For a frame of the caller's choice. If that has closed, it takes the next open one.
  void ask(std::uint32_t frame, Action action, Skill skill);
  /// Gives up the seat for good. It is `done` at once, and needs its output sent once more. But a
  /// player who is `reconnecting` is done only when a server has been told, so go on with the loop.
  void leave();

  /// Null until it is loaded. Without prediction both are the confirmed race.
  [[nodiscard]] const Race* race(Certainty certainty = Certainty::confirmed) const;
  /// The same as plain data, and empty until it is loaded. Its `certainty` says which it is.
  /// Once the match has ended, its standings are those of `end()`, loaded or not.
  [[nodiscard]] RaceView view(Certainty certainty = Certainty::predicted) const;
  /// How far the clock has come between the last two frames shown, from 0 to 1, to blend them.
  [[nodiscard]] double blend() const;
  ClientNews take_news();

  [[nodiscard]] Phase phase() const;
  [[nodiscard]] bool done() const { return phase() >= Phase::ended; }
  [[nodiscard]] Connection connection() const;
  /// The countdown of a pause. Empty until the server knows when the race goes on.
  [[nodiscard]] std::optional<double> resumes_in_s() const;
  /// How many closed frames it has run.
  [[nodiscard]] std::uint32_t frame() const;
  /// The frame that a press would have asked for at the last `update`.
  [[nodiscard]] std::uint32_t input_frame() const;
  /// Whether the seat's player is connected, as of `frame()`.
  [[nodiscard]] bool present(std::uint8_t seat) const;
  /// Its `datagrams` says where to send those, if the match has UDP.
  [[nodiscard]] const Welcome& welcome() const;
  /// The lobby as it is, or as it was last seen. Empty for one who came after it had closed.
  [[nodiscard]] const Roster& roster() const;
  [[nodiscard]] const MatchSetup& setup() const;
  /// The track, the cars and the rules. Null until it is loaded.
  [[nodiscard]] const RaceSetup* race_setup() const;
  /// Everything known or fetched, for the host to keep.
  [[nodiscard]] std::span<const Content> content() const;
  [[nodiscard]] const ClientStats& stats() const;
  /// The server's signed word on this player's inputs: a file for `pitwall verify --receipts`.
  [[nodiscard]] ByteView receipts() const;
  /// Of the first desync, once the server's snapshot has come.
  [[nodiscard]] const std::optional<DesyncStates>& desync_states() const;
  [[nodiscard]] const MatchEnd& end() const;
  [[nodiscard]] const Rejection& rejection() const;
  [[nodiscard]] const Error& error() const;

 private:
  friend Client client_offering(const Hello& offer, ClientOptions options);
  Client(const Hello& offer, ClientOptions options);

  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace pitwall

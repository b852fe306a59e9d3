#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "pitwall/sim/rules.hpp"
#include "pitwall/sim/track.hpp"
#include "pitwall/sim/world.hpp"

namespace pitwall {

class RaceRun;

/// `quit` is the server's word that a player has left for good, so it lands on one frame for all.
enum class Action : std::uint8_t { press, release, quit };

struct Input {
  std::uint8_t seat = 0;
  Action action = Action::press;
  Skill skill = Skill::boost;
  bool operator==(const Input&) const = default;
};

/// What an input did, or why it did nothing.
enum class Effect : std::uint8_t {
  acted,
  no_such_skill,  ///< The rules or the chip lack it, or the car lacks the part that it needs.
  battery_empty,
  part_broken,
  race_not_started,
  not_racing,  ///< The car is home, out, or waiting to respawn.
  not_ready,   ///< The last press was too recent.
  in_the_air,
  already_held,
  not_held,
};
std::string_view effect_name(Effect effect);

/// With its inputs, this decides a race.
struct RaceSetup {
  std::uint32_t physics_version = current_physics_version;
  TrackSpec track;
  std::vector<CarSpec> cars;  ///< By seat.
  std::uint64_t seed = 0;     ///< Draws the grid.
  std::uint32_t laps = 1;
  std::uint32_t rounds = 1;
  Rules rules;                     ///< Physics 1 has its own, and reads neither these nor `grid`.
  std::vector<std::uint8_t> grid;  ///< The seats, from the front slot back. If empty, it is drawn.
};

/// `disabled` has a broken chassis. `out` had a mishap, and the rules gave it no respawn.
enum class RacerStatus : std::uint8_t { running, finished, disabled, quit, out };
std::string_view status_name(RacerStatus status);

/// `status`, `laps` and `progress` are those of the current round. The rest add up all rounds.
struct Standing {
  /// Every car's rank once all players have quit: nobody wins.
  static constexpr std::uint8_t unranked = 0;

  std::uint8_t seat = 0;
  std::uint8_t rank = 0;  ///< From 1; a dead heat shares a rank.
  RacerStatus status = RacerStatus::running;
  std::optional<double> time_s;  ///< From the green light to the line, with penalties.
  std::uint32_t laps = 0;        ///< Completed.
  double progress = 0;           ///< From 0 at the start line to 1 at the finish.
  std::uint32_t respawns = 0;
  std::uint32_t points = 0;
  double damage_dealt_j = 0;
  std::vector<std::uint8_t> round_ranks;  ///< Of each round so far.
  std::string team;                       ///< Empty if the rules have no teams.
  std::uint8_t team_rank = unranked;
  std::uint32_t team_points = 0;
  bool operator==(const Standing&) const = default;
};

/// A ruling on one car. A mishap means a respawn with a penalty, unless `out` follows it at once.
struct RaceEvent {
  enum class Kind : std::uint8_t {
    lap,
    finish,
    quit,
    hit,
    broke,
    disabled,
    fell,
    upturned,
    wrong_way,
    stuck,
    out,
    off_course
  };
  static constexpr std::uint8_t nobody = 255;

  std::uint8_t seat = 0;
  Kind kind = Kind::lap;
  std::uint8_t by = nobody;  ///< `hit`, `broke` and `disabled`: the seat that dealt the blow.
  std::uint8_t part = 0;     ///< `hit` and `broke`: an index into the car's `parts`.
  float damage_j = 0;        ///< `hit`.
  bool operator==(const RaceEvent&) const = default;
};
std::string_view event_name(RaceEvent::Kind kind);
constexpr bool is_mishap(RaceEvent::Kind kind) {
  return kind >= RaceEvent::Kind::fell && kind != RaceEvent::Kind::out;
}

/// Refuses a car that cannot be simulated, or that would cost a race too much work.
MaybeError check_race_limits(const CarSpec& car);
/// Also refuses a car that is outside the rules' class, or that their boost would take past those
/// limits.
MaybeError check_race_limits(const CarSpec& car, const Rules& rules);
/// Refuses a grid that is neither empty nor a list of each seat once.
MaybeError check_grid(std::span<const std::uint8_t> grid, std::size_t seats);
/// Refuses a route that no road can follow, and more bodies, joints or triangles than a race
/// allows.
MaybeError check_race_limits(const TrackSpec& track);

struct SkillState {
  std::uint32_t charge = 0;  ///< What is left in the battery.
  SkillSet held = 0;
  double heat = 0;          ///< Of the motor, which overheats at 1.
  bool overheated = false;  ///< It cannot boost or swerve until it has cooled.
  bool slipstream = false;  ///< It runs in that of another car.
};

/// A straight cut across the road.
struct RoadView {
  Vec3 centre;
  Vec3 forward;
  Vec3 right;
  Vec3 up;
  double width = 0;
  double wall_height = 0;
  bool gap = false;
};

/// One to five rounds on one track. Use a race on one thread at a time, even through its const
/// members.
class Race {
 public:
  /// Runs on the simulation that the setup's `physics_version` names, with that one's limits.
  static Result<Race> create(const RaceSetup& setup, Simd simd = Simd::best);
  Race(Race&&) noexcept;
  Race& operator=(Race&&) noexcept;
  ~Race();

  /// Runs frame number `frame()` with these inputs, in any order. Once the race is over, only the
  /// frame number moves.
  void step(std::span<const Input> inputs);

  /// How many frames have been run.
  [[nodiscard]] std::uint32_t frame() const;
  [[nodiscard]] std::size_t seats() const;
  /// From 0.
  [[nodiscard]] std::uint32_t round() const;
  /// Whether this round's countdown has ended.
  [[nodiscard]] bool started() const;
  /// Frames since this round's green light. Negative in the countdown.
  [[nodiscard]] std::int32_t clock_frames() const;
  /// False while the car is parked: it is home, out, or waiting to respawn.
  [[nodiscard]] bool on_course(std::uint8_t seat) const;
  /// Whether the last round has ended: every car is home or out, or the time limit has passed. The
  /// rules may make a round the last by ending a series once it is decided.
  [[nodiscard]] bool over() const;
  /// Whether a press by this seat would act on the next step.
  [[nodiscard]] bool can_use(std::uint8_t seat, Skill skill) const;
  [[nodiscard]] SkillState skills(std::uint8_t seat) const;
  /// The road so many metres ahead of the seat's car, along the way that it is on. Empty past its
  /// finish, for a car that is not on the course, and in physics 1.
  [[nodiscard]] std::optional<RoadView> road_ahead(std::uint8_t seat, double distance) const;
  /// Best first.
  [[nodiscard]] std::vector<Standing> standings() const;
  /// What the last step ruled. Empty after `restore`.
  [[nodiscard]] std::span<const RaceEvent> events() const;
  /// What each of the last step's inputs did. Empty after `restore`.
  [[nodiscard]] std::span<const Effect> effects() const;
  [[nodiscard]] const World& world() const;
  /// For physics 1, those that its constants amount to.
  [[nodiscard]] const Rules& rules() const;
  /// The seat's place on the first round's grid, from 0 at the front, and its car's index in
  /// `world()` in every round.
  [[nodiscard]] std::size_t grid_slot(std::uint8_t seat) const;

  void set_workers(Workers workers);

  /// Covers what a snapshot's state holds.
  [[nodiscard]] std::uint64_t hash() const;
  [[nodiscard]] Snapshot snapshot() const;
  /// With a legend, for people to inspect. It is slower.
  [[nodiscard]] Snapshot labelled_snapshot() const;
  /// On an error the race is untouched.
  MaybeError restore(const Snapshot& snapshot);

 private:
  explicit Race(std::unique_ptr<RaceRun> run);
  std::unique_ptr<RaceRun> run_;
};

}  // namespace pitwall

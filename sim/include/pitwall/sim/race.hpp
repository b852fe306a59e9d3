#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "pitwall/sim/track.hpp"
#include "pitwall/sim/world.hpp"

namespace pitwall {

enum class Skill : std::uint8_t { boost };
/// In the order of `Skill`.
inline constexpr std::array<std::string_view, 1> skill_names{"boost"};

/// `quit` is the server's word that a player has left for good, so it lands on one frame for all.
enum class Action : std::uint8_t { press, release, quit };

struct Input {
  std::uint8_t seat = 0;
  Action action = Action::press;
  Skill skill = Skill::boost;
  bool operator==(const Input&) const = default;
};

/// With its inputs, this decides a race.
struct RaceSetup {
  std::uint32_t physics_version = current_physics_version;
  TrackSpec track;
  std::vector<CarSpec> cars;  ///< By seat.
  std::uint64_t seed = 0;     ///< Draws the grid.
  std::uint32_t laps = 1;
};

enum class RacerStatus : std::uint8_t { running, finished, disabled, quit };
std::string_view status_name(RacerStatus status);

struct Standing {
  std::uint8_t seat = 0;
  std::uint8_t rank = 0;  ///< From 1; a dead heat shares a rank.
  RacerStatus status = RacerStatus::running;
  std::optional<double> time_s;  ///< From the green light to the line, with penalties.
  std::uint32_t laps = 0;        ///< Completed.
  double progress = 0;           ///< From 0 at the start line to 1 at the finish.
  std::uint32_t respawns = 0;
  bool operator==(const Standing&) const = default;
};

/// A ruling on one car. Each kind from `fell` on is a respawn, with its penalty.
struct RaceEvent {
  enum class Kind : std::uint8_t { lap, finish, quit, fell, upturned, wrong_way, stuck };
  std::uint8_t seat = 0;
  Kind kind = Kind::lap;
  bool operator==(const RaceEvent&) const = default;
};
std::string_view event_name(RaceEvent::Kind kind);

/// Refuses a car that cannot be simulated, or whose mass, size or parts the rules forbid.
MaybeError check_race_limits(const CarSpec& car);

/// Use a race on one thread at a time, even through its const members.
class Race {
 public:
  static Result<Race> create(const RaceSetup& setup, Simd simd = Simd::best);
  Race(Race&&) noexcept;
  Race& operator=(Race&&) noexcept;
  ~Race();

  /// Runs frame number `frame()` with these inputs, in any order. Inputs that cannot act are
  /// ignored. Once the race is over, only the frame number moves.
  void step(std::span<const Input> inputs);

  /// How many frames have been run.
  [[nodiscard]] std::uint32_t frame() const;
  /// Whether the countdown has ended.
  [[nodiscard]] bool started() const;
  /// Whether every car is home or out, or the time limit has passed.
  [[nodiscard]] bool over() const;
  /// Whether a press by this seat would act on the next step.
  [[nodiscard]] bool can_use(std::uint8_t seat, Skill skill) const;
  /// Best first.
  [[nodiscard]] std::vector<Standing> standings() const;
  /// What the last step ruled. Empty after `restore`.
  [[nodiscard]] std::span<const RaceEvent> events() const;
  [[nodiscard]] const World& world() const;
  /// The seat's place on the grid, from 0 at the front, and so its car's index in `world()`.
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
  struct Impl;
  explicit Race(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace pitwall

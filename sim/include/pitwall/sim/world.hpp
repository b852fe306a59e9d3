#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pitwall/sim/counters.hpp"
#include "pitwall/sim/snapshot.hpp"
#include "pitwall/sim/world_spec.hpp"

namespace pitwall {

struct ConfigField;
class ReleasedWorld;
struct Scene;

/// Which build of the solver runs. All give the same bits.
enum class Simd { scalar, baseline, best };

/// `scalar`, `sse2`, `avx2`, `neon` or `simd128`: what that choice means on this machine.
std::string_view simd_name(Simd simd);

/// A body that can move. A car's are named `CAR/PART`: its primary body after the chassis part.
struct BodyState {
  std::string_view name;
  double mass = 0;  ///< 0 for a timed body.
  Pose pose;
  Vec3 centre_of_mass;
  Vec3 velocity;  ///< Of the centre of mass.
  Vec3 spin;      ///< rad/s, world axes.
  double kinetic_energy = 0;
};

/// Whose collider touched.
struct ContactSide {
  std::string_view body;
  int car = -1;       ///< Index into `WorldSpec::cars`, or -1.
  int part = -1;      ///< Index into that car's `parts`, or -1.
  bool dart = false;  ///< If so, `car` and `part` are what fired it.
};

struct ContactPoint {
  Vec3 position;
  double depth = 0;  ///< Negative while there is still a gap.
  double force = 0;  ///< Along the normal, in the frame's last substep.
};

struct Contact {
  ContactSide a;
  ContactSide b;
  Vec3 normal;  ///< From b to a.
  std::vector<ContactPoint> points;
};

/// An impact. A resting contact is never one.
struct Blow {
  ContactSide a;
  ContactSide b;
  double energy = 0;  ///< What it took from the motion along its normal.
};

/// What a car is told to do. It is state: it lasts until it is set again.
struct Controls {
  double impulse = 1;    ///< A factor on the motor's.
  double top_speed = 1;  ///< A factor on the motor's.
  bool brake = false;
  bool swerve_left = false;
  bool swerve_right = false;
  bool stabilize = false;
  bool weapon = false;  ///< The blade spins, the ram is pushed out, or each step fires a dart.
  bool operator==(const Controls&) const = default;
};

/// The host's threads, lent to a world for work that is independent. They change no bit.
struct Workers {
  std::size_t count = 1;
  /// Calls `job` with 0 to `count - 1`, on any threads, and returns when all are done.
  std::function<void(const std::function<void(std::size_t)>& job)> run;
};

/// Physics alone. Cars are addressed by their index in `WorldSpec::cars`, parts by theirs in
/// `CarSpec::parts`. Neither index is checked.
class World {
 public:
  /// Takes only the current physics version. A `Race` or a `Lab` shows a world of any version.
  static Result<World> create(const WorldSpec& spec, Simd simd = Simd::best);
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  /// Advances by one frame.
  void step();
  void set_workers(Workers workers);

  [[nodiscard]] const WorldConfig& config() const;
  /// Cars first, each with its darts in flight, then the other bodies by name. Names live as long
  /// as the world.
  [[nodiscard]] std::vector<BodyState> bodies() const;
  /// What touched in the last substep. Empty before the first step.
  [[nodiscard]] std::vector<Contact> contacts() const;
  /// How many those are, without the cost of listing them.
  [[nodiscard]] std::size_t contact_count() const;
  /// Those of the last step.
  [[nodiscard]] std::span<const Blow> blows() const;
  /// The work of the last step. Physics version 1 counts none.
  [[nodiscard]] StepCounters counters() const;
  /// In the order of their names.
  [[nodiscard]] std::span<const Zone> zones() const;

  /// The car's primary body; its pose is the car's frame.
  [[nodiscard]] BodyState car(std::size_t car) const;
  [[nodiscard]] const CarSpec& car_spec(std::size_t car) const;
  /// Whether a tire touched anything in the last substep.
  [[nodiscard]] bool on_ground(std::size_t car) const;
  [[nodiscard]] Pose part_pose(std::size_t car, std::size_t part) const;
  [[nodiscard]] bool is_broken(std::size_t car, std::size_t part) const;
  /// In joules, up to the part's toughness.
  [[nodiscard]] double damage(std::size_t car, std::size_t part) const;
  /// Whether the car's centre of mass is in that one of `zones`.
  [[nodiscard]] bool is_in_zone(std::size_t car, std::size_t zone) const;
  /// Of the last step, which has made the repairs. The rest is for a referee to act on.
  [[nodiscard]] ZoneVisit zone_visit(std::size_t car) const;

  /// Puts each timed body at the start of its path, where it waits for so many frames.
  void restart_paths(std::uint32_t wait_frames);
  void set_controls(std::size_t car, Controls controls);
  /// Adds to the velocity of every body of the car.
  void push_car(std::size_t car, Vec3 velocity);
  /// Breaks the part when its damage reaches its toughness.
  void add_damage(std::size_t car, std::size_t part, double joules);
  /// Moves every body of the car, with its tires rolling to match `velocity`. This and the next
  /// two draw its ram in and take its darts out of the air.
  void teleport_car(std::size_t car, const Pose& pose, Vec3 velocity = {});
  /// A frozen car stops dead and stands like a fixed body until it is released.
  void freeze_car(std::size_t car, bool frozen);
  /// Resizes the car about its frame's origin, relative to its design; its mass stays.
  MaybeError scale_car(std::size_t car, double scale);

  /// Appends all that the next step reads.
  void save_state(std::vector<std::uint8_t>& out, StateLegend* legend = nullptr) const;
  /// Takes exactly what `save_state` appended. On an error the world is untouched.
  MaybeError load_state(std::span<const std::uint8_t> state);

 private:
  friend std::span<const ConfigField> config_fields(const World& world);
  friend const Scene& scene_of(const World& world);
  friend class ReleasedWorld;

  struct Impl;
  explicit World(std::unique_ptr<Impl> impl);
  explicit World(const ReleasedWorld& released);

  /// One of these is set. A released world is only ever handed out as const.
  std::unique_ptr<Impl> impl_;
  const ReleasedWorld* released_ = nullptr;
};

}  // namespace pitwall

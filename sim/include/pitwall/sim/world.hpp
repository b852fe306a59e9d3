#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pitwall/sim/snapshot.hpp"
#include "pitwall/sim/world_spec.hpp"

namespace pitwall {

/// Which build of the solver runs. All give the same bits.
enum class Simd { scalar, baseline, best };

/// `scalar`, `sse2`, `avx2`, `neon` or `simd128`: what that choice means on this machine.
std::string_view simd_name(Simd simd);

/// A body that can move. A car's are named `CAR/PART`: its primary body after the chassis part.
struct BodyState {
  std::string_view name;
  double mass = 0;
  Pose pose;
  Vec3 centre_of_mass;
  Vec3 velocity;  ///< Of the centre of mass.
  Vec3 spin;      ///< rad/s, world axes.
  double kinetic_energy = 0;
};

/// Whose collider touched.
struct ContactSide {
  std::string_view body;
  int car = -1;   ///< Index into `WorldSpec::cars`, or -1.
  int part = -1;  ///< Index into that car's `parts`, or -1.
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

/// Scales on what a car's motor gives. They are state: they last until set again.
struct Throttle {
  double impulse = 1;
  double top_speed = 1;
};

/// The host's threads, lent to a world for work that is independent. They change no bit.
struct Workers {
  std::size_t count = 1;
  /// Calls `job` with 0 to `count - 1`, on any threads, and returns when all are done.
  std::function<void(const std::function<void(std::size_t)>& job)> run;
};

/// Physics alone. Cars are addressed by their index in `WorldSpec::cars`, parts by theirs in
/// `CarSpec::parts`.
class World {
 public:
  static Result<World> create(const WorldSpec& spec, Simd simd = Simd::best);
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  /// Advances by one frame.
  void step();
  void set_workers(Workers workers);

  [[nodiscard]] const WorldConfig& config() const;
  /// Cars first, then the other bodies by name. Names live as long as the world.
  [[nodiscard]] std::vector<BodyState> bodies() const;
  /// What touched in the last substep. Empty before the first step.
  [[nodiscard]] std::vector<Contact> contacts() const;

  /// The car's primary body; its pose is the car's frame.
  [[nodiscard]] BodyState car(std::size_t car) const;
  [[nodiscard]] Pose part_pose(std::size_t car, std::size_t part) const;
  [[nodiscard]] bool is_broken(std::size_t car, std::size_t part) const;

  void set_throttle(std::size_t car, Throttle throttle);
  void set_broken(std::size_t car, std::size_t part, bool broken);
  /// Moves every body of the car, with its tires rolling to match `velocity`.
  void teleport_car(std::size_t car, const Pose& pose, Vec3 velocity = {});
  /// A frozen car stops dead and stands like a fixed body until it is released.
  void freeze_car(std::size_t car, bool frozen);
  /// Resizes the car about its frame's origin, relative to its design; its mass stays.
  MaybeError scale_car(std::size_t car, double scale);

  /// The config, the content hashes and the topology.
  [[nodiscard]] std::span<const ConfigField> config_fields() const;
  /// Appends all that the next step reads.
  void save_state(std::vector<std::uint8_t>& out, StateLegend* legend = nullptr) const;
  /// Takes exactly what `save_state` appended. On an error the world is untouched.
  MaybeError load_state(std::span<const std::uint8_t> state);

 private:
  struct Impl;
  explicit World(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace pitwall

#pragma once

#include "pitwall/sim/counters.hpp"
#include "sim/collision/zone_volume.hpp"
#include "sim/dynamics/articulation.hpp"

namespace pitwall {

MaybeError check_zone_count(std::size_t count);
MaybeError check_zone_effects(const ZoneEffects& does);

/// A world's zones, and what they do to bodies. It holds no state.
class ZoneField {
 public:
  /// What zones make of the fixed floor at one point.
  struct Floor {
    double grip = 1;
    Vec3 velocity;
  };

  /// Keeps them in the order of their names.
  static Result<ZoneField> create(const std::vector<Zone>& zones);

  [[nodiscard]] std::span<const Zone> zones() const { return zones_; }
  [[nodiscard]] const ZoneVolume& volume(std::size_t zone) const { return volumes_[zone]; }
  [[nodiscard]] bool changes_floor() const { return flooring_ != 0; }
  /// Whether any recharges, repairs or counts as out.
  [[nodiscard]] bool acts_on_cars() const { return serving_ != 0; }

  /// Adds to each body's gravity the zones' forces, over the share of its path that lies in them,
  /// and notes the zones that may change the floor under it. The body pays for the work.
  void begin_frame(std::span<Articulation> bodies, StepCounters& counters) const;
  /// Of a car that went straight `from` one point `to` another. It is out if it crossed an out zone
  /// on the way, and is served by the zones that it ends in.
  ZoneVisit visit(Vec3 from, Vec3 to, StepCounters& counters) const;
  /// `among` has a bit for each zone to ask. Walls and ceilings are left as they are.
  Floor floor_at(Vec3 point, Vec3 normal, std::uint64_t among, int& tests) const;

 private:
  Vec3 acceleration_of(const Movement& movement, std::uint64_t among, int& tests) const;

  std::vector<Zone> zones_;
  std::vector<ZoneVolume> volumes_;
  std::uint64_t forcing_ = 0;   ///< Those that push or drag.
  std::uint64_t flooring_ = 0;  ///< Those that change the floor.
  std::uint64_t serving_ = 0;   ///< Those that recharge, repair or count as out.
};

}  // namespace pitwall

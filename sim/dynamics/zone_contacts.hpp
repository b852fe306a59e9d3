#pragma once

#include "sim/dynamics/contact_batch.hpp"
#include "sim/dynamics/zone_field.hpp"

namespace pitwall {

/// Changes the friction rows of the contacts that zones cover: their grip, and the slip that
/// friction seeks on a conveyor. It works on single lanes between the kernel's passes, so the
/// kernel knows nothing of zones.
class ZoneContacts {
 public:
  explicit ZoneContacts(const ZoneField& zones) : zones_(&zones) {}

  void reserve(std::size_t manifolds) { lanes_.reserve(zones_->changes_floor() ? manifolds : 0); }
  /// After a search.
  void list(std::span<ContactBatch> batches, std::span<Articulation> articulations);
  /// Before each substep: finds the floor under each lane, and sets its grip.
  void locate(StepCounters& counters);
  /// After each pass that begins half a substep, and so sets the slip anew.
  void convey() const;

 private:
  struct Lane {
    ContactBatch* batch;
    int lane;
    Articulation* owner;
    Vec3 floor_velocity;
  };

  const ZoneField* zones_;
  std::vector<Lane> lanes_;
};

}  // namespace pitwall

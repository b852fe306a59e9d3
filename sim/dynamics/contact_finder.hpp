#pragma once

#include <span>
#include <vector>

#include "pitwall/sim/world_spec.hpp"
#include "sim/collision/scenery_contacts.hpp"
#include "sim/dynamics/islands.hpp"
#include "sim/dynamics/mover.hpp"

namespace pitwall {

/// What the contacts of an island ask of the step.
struct Outlook {
  bool impact = false;
  bool tumbles = false;   ///< A body turns on a contact.
  int leaning_pairs = 0;  ///< Pairs of assemblies that touch.
  // How long the contacts can be trusted.
  double hit_horizon = 1e300;   ///< Until a violent hit.
  double turn_horizon = 1e300;  ///< Until a shape has turned far.

  /// Whether one sweep in each pass will do, for all of `time`.
  [[nodiscard]] bool is_calm(double time) const {
    return !impact && !tumbles && leaning_pairs == 0 && std::min(hit_horizon, turn_horizon) >= time;
  }
};

/// Finds an island's manifolds for one step, each with the forces that it inherits.
class ContactFinder {
 public:
  ContactFinder(const WorldConfig& config, ProbeKernel probe)
      : order_policy_(config.contact_normal_order_policy),
        gravity_(config.gravity),
        probe_(probe) {}

  /// Appends to `manifolds`.
  Outlook find(std::span<Assembly> assemblies, const Scenery& scenery, const Island& island,
               double step, std::vector<Manifold>& manifolds);

 private:
  struct Candidate {
    int collider = 0;
    Bounds swept;
  };

  // In find_with_scenery.cpp.
  void touch_scenery(int owner);
  /// False if it could not be tried.
  bool probe_scenery(int owner);
  void doubt_those_near(int owner, const Scenery::FixedConvex& fixed);
  void add_resting(int owner, int collider, Probe& probe);
  void look_for_the_unsure(int owner);
  void add_searched(int owner, int collider);

  // In find_between_bodies.cpp.
  void touch_pair(int a, int b);
  /// `other_frame` is in the owner's.
  void touch_colliders(int owner, ContactKey key, const Frame& other_frame);

  [[nodiscard]] bool are_cars(int a, int b) const {
    return !assemblies_[a].drives.empty() && !assemblies_[b].drives.empty();
  }
  Manifold& add_manifold(int owner, ContactKey key, const Material& material);
  /// `other` is in the owner's frame.
  Manifold& add_patch(int owner, ContactKey key, Patch& patch, const Material& material,
                      const Mover& mover, const Mover& other);
  void watch_for_impact(Manifold& manifold);
  void add_drives(int owner, const MemberManifolds& found);

  int order_policy_;
  Vec3 gravity_;
  ProbeKernel probe_;
  std::span<Assembly> assemblies_;
  const Scenery* scenery_ = nullptr;
  std::vector<Manifold>* manifolds_ = nullptr;
  double step_ = 0;
  Outlook outlook_;
  SceneryContacts scenery_contacts_;
  std::vector<BodyMotion> motions_;
  std::vector<ProbeFace> faces_;
  std::vector<Probe> probes_;
  std::array<std::vector<Candidate>, 2> candidates_;
};

}  // namespace pitwall

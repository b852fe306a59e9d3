#pragma once

#include <span>
#include <vector>

#include "sim/collision/scenery_contacts.hpp"
#include "sim/dynamics/islands.hpp"

namespace pitwall {

/// What the contacts of an island ask of the step.
struct Outlook {
  bool impact = false;
  bool tumbles = false;   ///< A body turns on a contact.
  int leaning_pairs = 0;  ///< Pairs of assemblies that touch.
  /// How long the contacts can be trusted: until a violent hit, or until a shape has turned far.
  double horizon = 0;
};

/// Finds an island's manifolds for one step, each with the forces that it inherits.
class ContactFinder {
 public:
  explicit ContactFinder(int order_policy) : order_policy_(order_policy) {}

  /// Appends to `manifolds`.
  Outlook find(std::span<Assembly> assemblies, const Scenery& scenery, const Island& island,
               double step, std::vector<Manifold>& manifolds);

 private:
  /// A collider during the step, in its assembly's frame.
  struct Mover {
    Frame frame;
    Vec3 velocity;  ///< Of its centre.
    Vec3 spin;
    double swing = 0;
    double turn_rate = 0;  ///< Leaves out spin that a round shape does not show.

    [[nodiscard]] Vec3 velocity_at(Vec3 point) const {
      return velocity + cross(spin, point - frame.origin);
    }
  };
  struct Candidate {
    int collider = 0;
    Bounds swept;
  };

  void place_colliders(int assembly);
  void touch_scenery(int owner, const Scenery& scenery);
  void touch_pair(int a, int b);
  void touch_colliders(int owner, ContactKey key);
  /// `other` is in the owner's frame.
  Manifold manifold_of(int owner, ContactKey key, const Patch& patch, const Material& material,
                       const Mover& other);
  void add_drives(int owner, std::size_t first_manifold);

  int order_policy_;
  std::span<Assembly> assemblies_;
  std::vector<Manifold>* manifolds_ = nullptr;
  double step_ = 0;
  Outlook outlook_;
  SceneryContacts scenery_contacts_;
  std::vector<std::vector<Mover>> movers_;
  std::vector<Bounds> swept_;
  std::array<std::vector<Manifold>, 2> twins_;
  std::array<std::vector<Candidate>, 2> candidates_;
};

}  // namespace pitwall

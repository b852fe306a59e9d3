#pragma once

#include <vector>

#include "sim/collision/static_contacts.hpp"
#include "sim/dynamics/manifold_list.hpp"

namespace pitwall {

/// Finds the manifolds between a body and the static geometry: by probes where it can, and else by
/// search.
class StaticCollider {
 public:
  StaticCollider(const StaticGeometry& statics, ProbeKernel probe);

  /// If the work is too much, the body turns coarse.
  void collide(int owner, const BodyMotion& motion, ManifoldList& list);

 private:
  /// False if it gave up, for the body to turn coarse.
  bool find_manifolds();
  /// False if it could not be tried.
  bool probe();
  void doubt_those_near(const StaticGeometry::FixedConvex& fixed);
  void add_probed(int collider, Probe& probe);
  [[nodiscard]] bool outruns_its_corners(int collider) const;
  void look_for_the_unsure();
  void add_searched(int collider);
  void spend(int work);

  const StaticGeometry* statics_;
  ProbeKernel probe_;
  NearbyStatics::Scratch scratch_;
  StaticContacts contacts_;
  std::vector<ProbeFace> faces_;
  std::vector<Probe> probes_;

  // Of the body in hand.
  ManifoldList* list_ = nullptr;
  int owner_ = 0;
  Articulation* articulation_ = nullptr;
  BodyMotion motion_;
};

}  // namespace pitwall

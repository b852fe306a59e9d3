#pragma once

#include <array>
#include <vector>

#include "sim/collision/shape_cast.hpp"
#include "sim/dynamics/manifold_list.hpp"

namespace pitwall {

/// Finds the manifolds between two bodies.
class PairCollider {
 public:
  PairCollider();

  /// The work is charged to the body with the costlier shapes. If it is too much, that one turns
  /// coarse.
  void collide(ArticulationPair pair, std::span<const BodyMotion> motions, ManifoldList& list);

 private:
  struct Candidate {
    int collider = 0;
    Bounds swept;  ///< In the other body's frame.
  };
  struct Touch {
    int owner = 0;
    ContactKey key;
    ContactPatch patch;
    Mover mover;
    Mover other;         ///< In the owner's frame.
    double urgency = 0;  ///< How deep it would be if nothing stopped it.
  };

  /// False if it gave up, with more than `most` spent.
  bool find_touches(ArticulationPair pair, int most, bool may_coarsen, int& spent);
  bool find_candidates(ArticulationPair pair);
  /// `side` is the owner's. Gives the work that it took.
  int test(int side, int owner, ContactKey key);
  /// Whether the two are so far inside each other that a timed body must let go.
  [[nodiscard]] bool is_crushed() const;
  void keep_most_urgent();
  void add_manifold(Touch& touch, const Frame& other_frame);

  ManifoldList* list_ = nullptr;
  std::span<const BodyMotion> motions_;
  std::array<Frame, 2> other_frames_;  ///< As each side sees the other.
  std::array<std::vector<Candidate>, 2> candidates_;
  std::vector<Touch> touches_;
};

}  // namespace pitwall

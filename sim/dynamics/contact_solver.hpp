#pragma once

#include <span>
#include <vector>

#include "sim/dynamics/constraint_graph.hpp"
#include "sim/dynamics/kernels.hpp"
#include "sim/dynamics/work.hpp"
#include "sim/dynamics/zone_contacts.hpp"

namespace pitwall {

/// Runs the kernel's passes over the manifolds of one search. Bodies are named by their
/// articulations.
///
/// An iteration solves only the manifolds of the bodies that are chosen for it, so a body that has
/// converged neither pays for another that has not, nor is changed by it.
class ContactSolver {
 public:
  ContactSolver(const Kernels& kernels, int order_policy, const ZoneField& zones)
      : kernels_(&kernels), order_policy_(order_policy), zones_(zones) {}

  void reserve(std::size_t articulations, std::size_t manifolds);
  /// Holds on to the articulations and the manifolds until every member has been stopped.
  void begin(std::span<Articulation> articulations, std::span<const int> members,
             std::span<const Manifold> manifolds);
  SolverBodies& bodies() { return bodies_; }
  [[nodiscard]] std::span<const ContactBatch> batches() { return graph_.batches(); }
  [[nodiscard]] int manifolds_of(int articulation) { return body(articulation).manifolds; }

  /// Applies the last substep's forces for half of this one.
  void warm_start(StepCounters& counters);
  /// After a drift: finds the rows anew, and applies those forces for the other half.
  void refresh();

  /// One iteration of a pass, over all running bodies or only the chosen ones. It then chooses
  /// those that it changed by more than their tolerance, and says whether there are any.
  bool iterate(ContactPass pass, bool all, StepCounters& counters);
  /// Chooses the bodies that were struck in this substep, and says whether there are any.
  bool choose_struck();
  [[nodiscard]] bool is_chosen(int articulation) const {
    return chosen_[bodies_.index_of(articulation)];
  }
  void choose(int articulation, bool chosen) { chosen_[bodies_.index_of(articulation)] = chosen; }

  /// Keeps this substep's forces for the next. If `struck`, none of a chosen body's may grow.
  void carry(bool struck);
  /// Its manifolds take no further part after the next `cache_stopped`.
  void stop(int articulation) {
    bodies_.store_wheels(articulation);
    body(articulation).running = false;
  }
  /// Writes the manifolds of the bodies that have been stopped to the contact cache.
  void cache_stopped();

 private:
  /// A side whose collider turns with a wheel, and so moves in its primary body's frame.
  struct TurningSide {
    ContactBatch* batch;
    int side, lane, wheel;
    double angle;
  };

  SolverBodies::Body& body(int articulation) { return bodies_[bodies_.index_of(articulation)]; }
  void begin_half(ContactPass pass);
  LaneBits run(ContactBatch& batch, ContactPass pass, LaneBits lanes, Four* added);
  [[nodiscard]] LaneBits chosen_lanes(const ContactBatch& batch) const;
  static void mark(const ContactBatch& batch, LaneBits lanes, std::vector<std::uint8_t>& bodies);
  void list_turning_sides();
  void turn(TurningSide& turning);

  const Kernels* kernels_;
  int order_policy_;
  ZoneContacts zones_;
  SolverBodies bodies_;
  ConstraintGraph graph_;
  std::vector<TurningSide> turning_;
  std::vector<Four> warm_;
  std::vector<std::uint8_t> chosen_;  ///< By solver body.
  std::vector<std::uint8_t> next_chosen_;
};

}  // namespace pitwall

#pragma once

#include <span>
#include <vector>

#include "sim/dynamics/articulation.hpp"
#include "sim/dynamics/contact_batch.hpp"

namespace pitwall {

/// The solver's copy of the velocities, as floats in unit coordinates. The articulations keep the
/// true ones, and take only the changes, so that free flight keeps double precision.
class SolverBodies {
 public:
  static constexpr std::uint32_t first_wheel = 3;
  /// Which of the four numbers in a wheel's place is its own.
  static constexpr int wheel_part = 2;

  struct Body {
    Articulation* articulation = nullptr;
    /// In the list of velocities: two places for the body, one for no wheel, then one for each
    /// wheel.
    std::uint32_t first = 0;
    int manifolds = 0;
    bool running = true;
    double heaviest = 0;  ///< The greatest mass that may lean on it, its own included.
    LaneBody motion;

    /// Nothing in the solver pushes it, so its velocities need no copying.
    [[nodiscard]] bool is_idle() const { return manifolds == 0 && !articulation->has_workings; }
  };

  void reserve(std::size_t articulations);
  /// After a search, whose paths the members hold.
  void begin(std::span<Articulation> articulations, std::span<const int> members,
             std::span<const Manifold> manifolds);

  [[nodiscard]] int index_of(int articulation) const { return index_of_[articulation]; }
  [[nodiscard]] std::size_t size() const { return bodies_.size(); }
  Body& operator[](std::size_t index) { return bodies_[index]; }
  [[nodiscard]] LaneSide side(int index, int collider) const;
  [[nodiscard]] std::span<Four> velocities() { return velocities_; }
  /// As they were at the last `load`.
  [[nodiscard]] std::span<const Four> loaded() const { return loaded_; }

  /// Notes how gyroscopic torque will turn its spin in the coming drift.
  void aim_at_drift(int articulation);
  /// Copies the velocities from the articulation.
  void load(int articulation);
  /// Adds to the articulation what has changed since `load`. Load it again before the next pass.
  void store(int articulation);
  /// Nothing outside the solver changes the spin of a balanced wheel, so those two leave it with
  /// the solver until this asks for it.
  void store_wheels(int articulation);
  /// Notes how far it has moved since the search.
  void locate(int articulation);

 private:
  void put(std::size_t place, Four value) { velocities_[place] = loaded_[place] = value; }
  void load_wheels(const Body& body);
  void find_heaviest(std::span<const Manifold> manifolds);

  std::vector<Body> bodies_;
  std::vector<int> index_of_;
  std::vector<Four> velocities_;
  std::vector<Four> loaded_;
};

}  // namespace pitwall

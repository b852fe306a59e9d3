#pragma once

#include <span>
#include <vector>

#include "sim/dynamics/assembly.hpp"
#include "sim/dynamics/contact_batch.hpp"

namespace pitwall {

/// Deals manifolds into lanes, and carries velocities between the assemblies and the kernel.
///
/// A colour is a set of batches in which no assembly appears twice, but for mirror twins, which
/// split its mass. Each assembly meets its manifolds in the order given, whatever else is solved.
class ContactSolver {
 public:
  ContactSolver(ContactKernel kernel, int order_policy, Vec3 gravity)
      : kernel_(kernel), gravity_(gravity), settings_{order_policy} {}

  /// Holds on to both lists until `finish`.
  void begin(std::span<Assembly> assemblies, std::span<Manifold> manifolds, double step);
  /// Copies velocities from the assemblies.
  void load();
  /// Adds to the assemblies what has changed since `load`.
  void store();
  /// Applies the last step's forces for half a step.
  void warm_start();
  void run(Pass pass);
  /// How hard the last pass worked: the sum of the squares of its changes.
  [[nodiscard]] double effort() const;
  /// Writes each manifold's forces and final gaps.
  void finish();

 private:
  struct Member {
    int assembly = 0;
    std::uint32_t first = 0;  ///< In `velocities_`: six numbers, then one for each wheel.
    std::size_t next_colour = 0;
  };
  struct Lane {
    Manifold* manifold = nullptr;
    std::array<std::uint32_t, 2> body{};  ///< For each side, in `velocities_`.
    std::array<std::uint32_t, 2> wheel{};
    std::array<Vec3, 2> tangents;
  };
  struct Batch {
    ContactBatch numbers;
    std::array<Lane, lane_count> lanes;
  };

  Member& member(int assembly);
  Batch& open_batch(std::size_t colour, bool two_sided);
  void add_lane(Manifold& manifold, std::size_t colour, int sharers);
  void gather(Batch& batch);
  void scatter(const Batch& batch, const LaneRow& change);

  ContactKernel kernel_;
  Vec3 gravity_;
  ContactSettings settings_;
  std::span<Assembly> assemblies_;
  std::vector<Member> members_;
  std::vector<int> member_of_;
  std::vector<float> velocities_;
  std::vector<float> loaded_;
  std::vector<Batch> batches_;
  std::size_t batches_used_ = 0;
  std::vector<std::vector<std::size_t>> colours_;
  std::size_t colours_used_ = 0;
};

}  // namespace pitwall

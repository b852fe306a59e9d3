#pragma once

#include <span>
#include <vector>

#include "sim/dynamics/assembly.hpp"
#include "sim/dynamics/kernels.hpp"

namespace pitwall {

/// Deals manifolds into lanes, and carries velocities between the assemblies and the kernel.
///
/// No assembly appears twice in a batch, but for mirror twins, which split its mass. Each assembly
/// meets other assemblies first and the scenery last, in an order that only its island decides.
class ContactSolver {
 public:
  ContactSolver(const Kernels& kernels, int order_policy)
      : kernels_(&kernels), settings_{order_policy} {}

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

  // A stride takes several steps after one `load`, and leaves the assemblies alone until it ends.

  /// What free flight adds to an assembly's velocity in each half step, in its own frame.
  void set_kick(int assembly, const Vec6& change);
  void stride(int steps, int sweeps);

  /// What the contacts added to an assembly's velocity, in unit coordinates.
  struct Push {
    Vec6 body{};
    const Four* wheels = nullptr;  ///< Null if it has no contacts.
    [[nodiscard]] double wheel(std::size_t index) const;
  };
  /// The mean over the stride's drifts, and the whole.
  [[nodiscard]] Push mean_push(int assembly) const { return push_in(mean_push_, assembly); }
  [[nodiscard]] Push whole_push(int assembly) const { return push_in(pushed_, assembly); }

 private:
  struct Member {
    int assembly = 0;
    /// In `velocities_`: two places for the body, one for no wheel, then one for each wheel.
    std::uint32_t first = 0;
    std::size_t next_batch = 0;
    std::uint64_t colours = 0;  ///< A bit for each that its pairs have taken.
  };

  void deal_pairs(std::span<Manifold> manifolds);
  void deal_scenery(std::span<Manifold> manifolds);
  [[nodiscard]] Push push_in(const std::vector<Four>& places, int assembly) const;
  std::size_t member(int assembly);
  std::size_t batch_with_room(std::size_t from, bool two_sided, int lanes);
  void add_lane(ContactBatch& batch, Manifold& manifold, int sharers);
  [[nodiscard]] std::span<ContactBatch> batches() { return {batches_.data(), batches_used_}; }

  const Kernels* kernels_;
  ContactSettings settings_;
  std::span<Assembly> assemblies_;
  std::vector<Member> members_;
  std::vector<int> member_of_;
  std::vector<std::pair<int, std::size_t>> by_colour_;
  std::vector<std::size_t> next_of_each_;
  std::uint32_t places_ = 0;
  std::vector<Four> velocities_;
  std::vector<Four> loaded_;
  std::vector<Four> warm_;  ///< The change of velocity that the last step's forces make.
  // For a stride.
  std::vector<Four> kicks_;
  std::vector<Four> pushed_;
  std::vector<Four> mean_push_;
  std::vector<ContactBatch> batches_;
  std::size_t batches_used_ = 0;
  std::size_t first_open_ = 0;  ///< Those before it are as good as full.
};

}  // namespace pitwall

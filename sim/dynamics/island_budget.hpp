#pragma once

#include "sim/dynamics/scene.hpp"

namespace pitwall {

/// The work that the bodies of one island have between them, and what it will pay for.
class IslandBudget {
 public:
  /// `frame` is the time that one allowance is for.
  IslandBudget(std::span<const int> members, std::span<Articulation> articulations, double frame);

  /// Of the allowance that has been paid out so far. It is negative in debt.
  [[nodiscard]] int balance() const;
  /// That, with what the `time_left` will bring and the overdraft.
  [[nodiscard]] double reserve(double time_left) const;
  /// What its last search took.
  [[nodiscard]] int search_work() const { return usual(&UsualWork::search); }

  /// How many it can pay for in `time_left`, beside that many `substeps`. At least 1.
  [[nodiscard]] double affordable_searches(double time_left, double substeps) const;
  [[nodiscard]] double affordable_substeps(double time_left) const;

  /// Leaves something for the substeps, whatever a frame's first search has cost.
  void forgive_first_search(double time_left);
  /// Takes some of what the other islands have left, once they are done. False if it got nothing.
  bool borrow();
  void note_search_begun();
  void note_search_ended();
  /// Also pays out the allowance for its length.
  void note_substep_ended(double length);

 private:
  [[nodiscard]] int usual(std::uint16_t UsualWork::* kind) const;

  std::span<const int> members_;
  std::span<Articulation> articulations_;
  double frame_;
  double allowance_ = 0;
  double credit_ = 0;  ///< Forgiven or borrowed.
};

}  // namespace pitwall

#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace pitwall {

/// Finds x within bounds for which each row of w = A x + q is 0, or has its x held at a bound that
/// w presses it against. A is symmetric and positive, and each row is stored from its first entry
/// that is not 0, so a chain costs time in proportion to its length.
class BoundedSystem {
 public:
  struct Row {
    double least = 0;
    double most = 0;
    double constant = 0;  ///< q
    double solution = 0;  ///< x
  };

  void set_shape(std::span<const std::size_t> first_columns);

  /// For `first_column(row) <= column <= row`.
  double& entry(std::size_t row, std::size_t column) { return matrix_[start_[row] + column]; }
  [[nodiscard]] std::size_t first_column(std::size_t row) const { return first_[row]; }
  Row& row(std::size_t index) { return rows_[index]; }

  /// Call after changing A or the bounds.
  void restart();
  /// Rows are released from their bounds only in the first `releasing_rounds`.
  void solve(int releasing_rounds);

  struct Tally {
    int solves = 0;
    std::size_t products = 0;
  };
  /// What it has done since the tally was cleared.
  [[nodiscard]] Tally tally() const { return tally_; }
  void clear_tally() { tally_ = {}; }

 private:
  Tally tally_;
  enum class Hold : std::uint8_t { free, at_least, at_most };

  void factor();
  void solve_free_rows();
  void find_residuals();
  /// True if any changed.
  bool update_holds(bool may_release);

  std::vector<std::size_t> first_;
  std::vector<std::size_t> start_;  ///< Where each row's column 0 would be.
  std::vector<double> matrix_;
  std::vector<double> lower_;  ///< L of L D L^T, with 1 / D on the diagonal.
  std::vector<Row> rows_;
  std::vector<Hold> holds_;
  std::vector<double> residuals_;
  std::vector<double> scaled_;
  bool factored_ = false;
};

}  // namespace pitwall

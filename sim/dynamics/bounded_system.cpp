#include "sim/dynamics/bounded_system.hpp"

namespace pitwall {

void BoundedSystem::set_shape(std::span<const std::size_t> first_columns) {
  first_.assign(first_columns.begin(), first_columns.end());
  start_.clear();
  std::size_t size = 0;
  for (std::size_t i = 0; i < first_.size(); ++i) {
    start_.push_back(size - first_[i]);
    size += i + 1 - first_[i];
  }
  matrix_.resize(size);
  lower_.resize(size);
  rows_.resize(first_.size());
  holds_.resize(first_.size());
  residuals_.resize(first_.size());
  scaled_.resize(first_.size());
}

void BoundedSystem::restart() {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    holds_[i] = rows_[i].least == 0  ? Hold::at_least
                : rows_[i].most == 0 ? Hold::at_most
                                     : Hold::free;
    rows_[i].solution = 0;
  }
  factored_ = false;
}

void BoundedSystem::factor() {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (holds_[i] != Hold::free) continue;
    double pivot = matrix_[start_[i] + i];
    for (std::size_t j = first_[i]; j < i; ++j) {
      scaled_[j] = 0;
      lower_[start_[i] + j] = 0;
      if (holds_[j] != Hold::free) continue;
      const std::size_t first = std::max(first_[i], first_[j]);
      tally_.products += j - first + 2;
      double rest = matrix_[start_[i] + j];
      for (std::size_t k = first; k < j; ++k) {
        rest -= scaled_[k] * lower_[start_[j] + k];
      }
      scaled_[j] = rest;
      lower_[start_[i] + j] = rest * lower_[start_[j] + j];
      pivot -= rest * lower_[start_[i] + j];
    }
    lower_[start_[i] + i] = pivot > 0 ? 1 / pivot : 0;
  }
  factored_ = true;
}

void BoundedSystem::find_residuals() {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    double sum = rows_[i].constant + matrix_[start_[i] + i] * rows_[i].solution;
    for (std::size_t j = first_[i]; j < i; ++j) {
      sum += matrix_[start_[i] + j] * rows_[j].solution;
      residuals_[j] += matrix_[start_[i] + j] * rows_[i].solution;
    }
    residuals_[i] = sum;
  }
}

void BoundedSystem::solve_free_rows() {
  bool held_rows_push = false;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    Row& row = rows_[i];
    row.solution = holds_[i] == Hold::free ? 0 : holds_[i] == Hold::at_least ? row.least : row.most;
    held_rows_push = held_rows_push || row.solution != 0;
    residuals_[i] = row.constant;
  }
  if (held_rows_push) find_residuals();
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    scaled_[i] = 0;
    if (holds_[i] != Hold::free) continue;
    double rest = -residuals_[i];
    for (std::size_t j = first_[i]; j < i; ++j) rest -= lower_[start_[i] + j] * scaled_[j];
    scaled_[i] = rest;
  }
  for (std::size_t i = 0; i < rows_.size(); ++i)
    scaled_[i] *= holds_[i] == Hold::free ? lower_[start_[i] + i] : 0;
  for (std::size_t i = rows_.size(); i-- > 0;) {
    if (holds_[i] != Hold::free) continue;
    const double solution = rows_[i].solution = scaled_[i];
    for (std::size_t j = first_[i]; j < i; ++j) scaled_[j] -= lower_[start_[i] + j] * solution;
  }
}

bool BoundedSystem::update_holds(bool may_release) {
  bool changed = false;
  bool have_residuals = false;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    const Hold before = holds_[i];
    if (before == Hold::free) {
      if (row.solution < row.least) holds_[i] = Hold::at_least;
      if (row.solution > row.most) holds_[i] = Hold::at_most;
    } else if (may_release && row.least < row.most) {
      if (!have_residuals) find_residuals();
      have_residuals = true;
      if ((before == Hold::at_least ? -residuals_[i] : residuals_[i]) > 1e-9)
        holds_[i] = Hold::free;
    }
    changed = changed || holds_[i] != before;
  }
  return changed;
}

void BoundedSystem::solve(int releasing_rounds) {
  for (int round = 0;; ++round) {
    ++tally_.solves;
    tally_.products += 3 * matrix_.size();
    if (!factored_) factor();
    solve_free_rows();
    if (!update_holds(round < releasing_rounds)) return;
    factored_ = false;
  }
}

}  // namespace pitwall

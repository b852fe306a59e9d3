#include "sim/dynamics/island_budget.hpp"

namespace pitwall {
namespace {

std::uint16_t take_spent(Articulation& articulation) {
  const int spent = articulation.work_before - articulation.work_left;
  articulation.work_before = articulation.work_left;
  return static_cast<std::uint16_t>(std::min(spent, 0xffff));
}

}  // namespace

IslandBudget::IslandBudget(std::span<const int> members, std::span<Articulation> articulations,
                           double frame)
    : members_(members), articulations_(articulations), frame_(frame) {
  for (const int member : members_) allowance_ += articulations_[member].allowance;
}

int IslandBudget::balance() const {
  int sum = 0;
  for (const int member : members_) sum += articulations_[member].work_left;
  return sum;
}

double IslandBudget::reserve(double time_left) const {
  return balance() + credit_ + allowance_ * (time_left / (2 * frame_) + physics.overdraft);
}

void IslandBudget::forgive_first_search(double time_left) {
  credit_ = std::max(allowance_ * physics.overdraft / 4 - reserve(time_left), 0.0);
}

bool IslandBudget::borrow() {
  const auto has_credit = [&](int member) {
    return articulations_[member].usual_work.loan_frames < physics.most_loans * physics.loan_frames;
  };
  double spare = -(balance() + allowance_ * physics.overdraft);
  for (const Articulation& body : articulations_) {
    if (body.active) spare += body.work_left + body.allowance * physics.overdraft;
  }
  if (spare < search_work() || !std::ranges::all_of(members_, has_credit)) return false;
  credit_ += std::min(spare, allowance_ * physics.greatest_loan);
  for (const int member : members_)
    articulations_[member].usual_work.loan_frames += physics.loan_frames;
  return true;
}

int IslandBudget::usual(std::uint16_t UsualWork::* kind) const {
  int sum = 1;
  for (const int member : members_) sum += articulations_[member].usual_work.*kind;
  return sum;
}

/// Substeps come first, since fewer searches lose less.
double IslandBudget::affordable_searches(double time_left, double substeps) const {
  const double planned = reserve(time_left) * physics.planned_share;
  const double rest = planned - substeps * usual(&UsualWork::substep);
  return std::max(std::floor(rest / search_work()), 1.0);
}

double IslandBudget::affordable_substeps(double time_left) const {
  const double planned = reserve(time_left) * physics.planned_share;
  return std::max(std::floor(planned / usual(&UsualWork::substep)), 1.0);
}

void IslandBudget::note_search_begun() {
  for (const int member : members_) take_spent(articulations_[member]);
}

void IslandBudget::note_search_ended() {
  for (const int member : members_) {
    articulations_[member].usual_work.search = take_spent(articulations_[member]);
  }
}

void IslandBudget::note_substep_ended(double length) {
  int balance_before = 0;
  for (const int member : members_) balance_before += articulations_[member].work_before;
  for (const int member : members_) {
    Articulation& articulation = articulations_[member];
    // With allowance in hand it may have bought iterations that it could do without.
    const bool was_in_debt = balance_before <= 0 && articulation.work_before <= 0;
    const std::uint16_t spent = take_spent(articulation);
    std::uint16_t& usual = articulation.usual_work.substep;
    usual = was_in_debt ? spent : std::min(usual, spent);
    articulation.work_left += static_cast<int>(articulation.allowance * length / (2 * frame_));
    articulation.work_before = articulation.work_left;
  }
}

}  // namespace pitwall

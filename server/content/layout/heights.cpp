#include <algorithm>

#include <fmt/core.h>

#include "server/content/layout/draft.hpp"
#include "server/content/pieces/overlaps.hpp"
#include "server/content/pieces/piece_course.hpp"

namespace pitwall {
namespace {

constexpr int colour_down = 2;  // Blue
constexpr int colour_up = 3;    // Red
/// The most pieces that one pair of banks holds up.
constexpr std::size_t longest_banked_run = 24;

// What counts against a choice of heights.
constexpr double cost_of_block = 100;
constexpr double cost_of_open_level =
    50;  ///< For each slope's height by which it misses its start.
constexpr double cost_against_hint = 10;
constexpr double cost_of_mean_level = 3;  ///< Most of a course lies on the floor.
constexpr double cost_of_swapped_colours = 4;
constexpr double cost_of_half_rise = 2;
constexpr double cost_of_equals = 0.01;

constexpr std::size_t max_slopes = 100;
constexpr std::size_t beam_width = 256;
constexpr std::size_t max_height_tests = 100'000'000;

/// The banks that start with `banks[0]` and level the course again: as many as face one way, and
/// then as many that face back. 0 if they do not.
std::size_t banks_in_turn(const Draft& draft, std::span<const std::size_t> banks) {
  const Vec3 way = draft.visits[banks[0]].exit().outward;
  const auto facing = [&](std::size_t i) {
    return i < banks.size() ? dot(draft.visits[banks[i]].exit().outward, way) : 0;
  };
  std::size_t count = 1;
  while (facing(count) > 0.99) ++count;
  for (std::size_t i = count; i < 2 * count; ++i) {
    if (facing(i) > -0.99) return 0;
  }
  return count <= 4 && banks[2 * count - 1] - banks[0] <= longest_banked_run ? 2 * count : 0;
}

/// Whether only straights lie between two banks, which then make a ramp.
bool make_ramp(const Draft& draft, std::size_t first, std::size_t second) {
  const auto between = std::span(draft.pieces).subspan(first + 1, second - first - 1);
  return between.size() <= 4 && std::ranges::all_of(between, [](const Piece& piece) {
           return piece.kind == Piece::Kind::straight;
         });
}

/// A choice for each of the first so many slopes.
struct HeightChoice {
  std::vector<double> factors;   ///< On each slope's standard rise.
  std::vector<double> lifts{0};  ///< What those choices add to the height before each, and after.
  double cost = 0;
};

/// A beam search along the course, which weighs each crossing as soon as it knows both heights.
class HeightSearch {
 public:
  HeightSearch(const Draft& draft, std::vector<Pose> starts, std::vector<PieceOverlap> overlaps)
      : draft_(draft), starts_(std::move(starts)), overlaps_(std::move(overlaps)) {
    for (std::size_t i = 0; i < draft.pieces.size(); ++i) {
      slopes_before_.push_back(slopes.size());
      if (is_slope(i)) slopes.push_back(i);
    }
  }

  [[nodiscard]] bool is_too_much() const {
    std::size_t heights = 0;
    for (const PieceOverlap& overlap : overlaps_) heights += overlap.heights.size();
    return slopes.size() > max_slopes || heights * 4 * beam_width > max_height_tests;
  }

  /// Best first. A hint is 1 for a slope that should climb, -1 for one that should not, or 0.
  [[nodiscard]] std::vector<HeightChoice> run(std::span<const int> hints, double cost) const {
    std::vector<HeightChoice> beam{{.cost = cost}};
    add_blocks(beam[0]);
    for (std::size_t slope = 0; slope < slopes.size(); ++slope) {
      const bool may_halve = draft_.visits[slopes[slope]].piece->kind->name == "Bri3";
      std::vector<HeightChoice> next;
      for (const HeightChoice& before : beam) {
        for (const double factor : {1.0, -1.0, 0.5, -0.5}) {
          if (std::abs(factor) < 1 && !may_halve) continue;
          HeightChoice& choice = next.emplace_back(before);
          choice.factors.push_back(factor);
          choice.lifts.push_back(before.lifts.back() + (factor - 1) * rise(slope));
          if (factor * hints[slope] < 0) choice.cost += cost_against_hint;
          if (std::abs(factor) < 1) choice.cost += cost_of_half_rise;
          add_blocks(choice);
        }
      }
      std::ranges::stable_sort(next, {}, [&](const HeightChoice& choice) {
        const double level = std::abs(height(choice, slopes[slope]) / level_height);
        return choice.cost + cost_of_open_level * least_miss(choice) + cost_of_equals * level;
      });
      next.resize(std::min(next.size(), beam_width));
      beam = std::move(next);
    }
    for (HeightChoice& choice : beam) {
      choice.cost +=
          cost_of_open_level * least_miss(choice) + cost_of_mean_level * mean_level(choice);
    }
    return beam;
  }

  [[nodiscard]] std::vector<const PieceOverlap*> blocked(const HeightChoice& choice) const {
    std::vector<const PieceOverlap*> found;
    for (const PieceOverlap& overlap : overlaps_) {
      if (blocks(choice, overlap)) found.push_back(&overlap);
    }
    return found;
  }

  std::vector<std::size_t> slopes;

 private:
  static constexpr double level_height = 0.11;

  [[nodiscard]] bool is_slope(std::size_t piece) const {
    return draft_.pieces[piece].kind == Piece::Kind::slope;
  }
  [[nodiscard]] double rise(std::size_t slope) const { return draft_.pieces[slopes[slope]].rise; }
  [[nodiscard]] double height(const HeightChoice& choice, std::size_t piece) const {
    return starts_[piece].position.y + choice.lifts[slopes_before_[piece]];
  }

  [[nodiscard]] bool blocks(const HeightChoice& choice, const PieceOverlap& overlap) const {
    const auto factor = [&](std::size_t piece) {
      return is_slope(piece) ? choice.factors[slopes_before_[piece]] : 1;
    };
    return overlap.blocks(height(choice, overlap.second) - height(choice, overlap.first),
                          factor(overlap.first), factor(overlap.second));
  }

  /// Of the overlaps that the latest choice has settled.
  void add_blocks(HeightChoice& choice) const {
    const auto choices_needed = [&](const PieceOverlap& overlap) {
      return slopes_before_[overlap.second] + (is_slope(overlap.second) ? 1 : 0);
    };
    for (const PieceOverlap& overlap :
         std::ranges::equal_range(overlaps_, choice.factors.size(), {}, choices_needed)) {
      if (blocks(choice, overlap)) choice.cost += cost_of_block;
    }
  }

  /// In slopes' heights: how far from its start's height it must end, whatever the other slopes do.
  [[nodiscard]] double least_miss(const HeightChoice& choice) const {
    const auto left = static_cast<double>(slopes.size() - choice.factors.size());
    const double highest = (starts_.back().position.y + choice.lifts.back()) / level_height;
    return std::max(std::abs(highest - left) - left, 0.0);
  }

  [[nodiscard]] double mean_level(const HeightChoice& choice) const {
    double sum = 0;
    double lowest = 0;
    for (std::size_t piece = 0; piece < draft_.pieces.size(); ++piece) {
      sum += height(choice, piece);
      lowest = std::min(lowest, height(choice, piece));
    }
    return (sum / static_cast<double>(draft_.pieces.size()) - lowest) / level_height;
  }

  const Draft& draft_;
  std::vector<Pose> starts_;  ///< With every slope climbing.
  std::vector<PieceOverlap> overlaps_;
  std::vector<std::size_t> slopes_before_;
};

int slope_hint(const Visit& visit, bool has_levels) {
  if (has_levels) return visit.reversed ? -1 : 1;
  if (visit.piece->colour == colour_up) return 1;
  return visit.piece->colour == colour_down ? -1 : 0;
}

/// `hints` are those that the choice was made with.
void explain_slopes(Draft& draft, std::span<const std::size_t> slopes, std::span<const int> hints,
                    const HeightChoice& choice) {
  std::string unmarked;
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    const LayoutPiece& piece = *draft.visits[slopes[i]].piece;
    const char* way = choice.factors[i] > 0 ? "up" : "down";
    if (hints[i] == 0) {
      unmarked += fmt::format("{}piece {} {}", unmarked.empty() ? "" : ", ", piece.number, way);
    } else if (hints[i] * choice.factors[i] < 0) {
      draft.doubts.push_back(
          {piece.label(), fmt::format("goes {}, against its marking, so that the "
                                      "course closes and clears itself",
                                      way)});
    }
    if (std::abs(choice.factors[i]) < 1) {
      draft.assumptions.push_back(piece.label() + " has half the height of a slope");
    }
  }
  if (!unmarked.empty()) draft.assumptions.push_back("unmarked slopes go this way: " + unmarked);
}

}  // namespace

void tilt_banks(Draft& draft) {
  std::vector<std::size_t> all;
  for (std::size_t i = 0; i < draft.pieces.size(); ++i) {
    if (draft.pieces[i].kind == Piece::Kind::bank) all.push_back(i);
  }
  for (std::span<const std::size_t> banks = all; !banks.empty();) {
    const LayoutPiece& first = *draft.visits[banks[0]].piece;
    std::size_t count = banks_in_turn(draft, banks);
    if (count > 0) {
      draft.assumptions.push_back(
          fmt::format("the turn from {} to piece {} is tilted up by {} deg", first.label(),
                      draft.visits[banks[count - 1]].piece->number, 10 * count));
    } else if (banks.size() > 1 && make_ramp(draft, banks[0], banks[1])) {
      count = 2;
      const bool descends = first.colour == colour_down;
      draft.pieces[banks[descends ? 0 : 1]].angle *= -1;
      draft.assumptions.push_back(fmt::format("{} and piece {} make a ramp that goes {}",
                                              first.label(), draft.visits[banks[1]].piece->number,
                                              descends ? "down" : "up"));
    } else {
      count = 1;
      draft.pieces[banks[0]] = {.length = draft.pieces[banks[0]].length};
      draft.cost += cost_against_hint;
      draft.doubts.push_back({first.label(),
                              "no other bank levels the course again, so this one "
                              "is laid flat"});
    }
    banks = banks.subspan(count);
  }
}

MaybeError choose_heights(Draft& draft, bool has_levels) {
  // Crossings are where the layout draws them, whatever its joins lack.
  std::vector<Pose> starts = place_pieces(draft.pieces, draft.lanes);
  Vec3 drift;
  for (std::size_t i = 0; i < draft.pieces.size(); ++i) {
    if (rotate(starts[i].rotation, {0, 1, 0}).y > 1 - 1e-9) {
      drift = draft.drawn_starts[i] - starts[i].position;
    }
    starts[i].position += {drift.x, 0, drift.z};
  }
  Result<std::vector<PieceOverlap>> overlaps =
      find_overlaps(draft.pieces, starts, draft.lanes, true);
  if (!overlaps) return overlaps.error();
  const HeightSearch search(draft, starts, *std::move(overlaps));
  if (search.is_too_much()) {
    return Error{"",
                 fmt::format("has more than {} slopes, or crosses itself too often", max_slopes)};
  }

  std::vector<int> hints;
  hints.reserve(search.slopes.size());
  for (const std::size_t i : search.slopes)
    hints.push_back(slope_hint(draft.visits[i], has_levels));
  const bool has_colours = !has_levels && std::ranges::count(hints, 0) < std::ssize(hints);
  std::vector<HeightChoice> choices = search.run(hints, 0);
  std::ranges::stable_sort(choices, {}, &HeightChoice::cost);
  bool swapped = false;
  if (has_colours) {
    // With no start piece, the direction of travel is a guess, and the colours turn with it.
    std::vector<int> opposite = hints;
    for (int& hint : opposite) hint = -hint;
    std::vector<HeightChoice> others =
        search.run(opposite, draft.visits[0].piece->is_start() ? cost_of_swapped_colours : 0);
    std::ranges::stable_sort(others, {}, &HeightChoice::cost);
    swapped = others[0].cost < choices[0].cost - cost_of_equals;
    if (swapped) std::tie(choices, hints) = std::pair(others, opposite);
  }

  const HeightChoice& best = choices[0];
  draft.cost += best.cost;
  if (!hints.empty()) {
    draft.assumptions.push_back(
        fmt::format("a slope is {:.0f} mm high{}", 1000 * draft.pieces[search.slopes[0]].rise,
                    has_levels     ? ", and goes the way that the layout's levels say"
                    : !has_colours ? ""
                    : swapped      ? "; blue ones go up and red ones down"
                                   : "; red ones go up and blue ones down"));
  }
  explain_slopes(draft, search.slopes, hints, best);
  if (choices.size() > 1 && choices[1].cost < best.cost + cost_of_swapped_colours / 2) {
    const auto slope = std::ranges::mismatch(best.factors, choices[1].factors).in1;
    draft.doubts.push_back(
        {draft.visits[search.slopes[slope - best.factors.begin()]].piece->label(),
         fmt::format("is ambiguous: it goes {} here, but other heights fit too; colour slopes red "
                     "for up and blue for down",
                     *slope > 0 ? "up" : "down")});
  }
  std::size_t quiet_until = 0;
  for (const PieceOverlap* at : search.blocked(best)) {
    if (at->second >= quiet_until) {
      draft.doubts.push_back({draft.visits[at->second].piece->label(),
                              fmt::format("runs into {}, and no choice of slopes lifts it clear",
                                          draft.visits[at->first].piece->label())});
    }
    quiet_until = at->second + 3;
  }
  for (std::size_t i = 0; i < search.slopes.size(); ++i) {
    draft.pieces[search.slopes[i]].rise *= best.factors[i];
  }
  return std::nullopt;
}

}  // namespace pitwall

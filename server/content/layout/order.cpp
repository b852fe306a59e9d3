#include "server/content/layout/order.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

namespace pitwall {
namespace {

// How untidy a join may be, in metres.
constexpr double most_join_overlap = 0.45;
constexpr double most_join_gap = 0.35;
constexpr double most_join_offset = 0.15;
constexpr double least_join_cosine = 0.9986;  // 3 degrees

constexpr std::size_t max_circuits = 16;
constexpr std::size_t max_joins_at_an_end = 8;
constexpr std::size_t max_search_steps = 500'000;
/// What an editor that writes levels gives a slope, in mm.
constexpr double editor_slope_rise = 75;

/// End `2 * i` is the first of piece `i`, and `2 * i + 1` its second.
struct Join {
  std::size_t end = 0;
  double cost = 0;
  bool is_snapped = false;
};

class CircuitSearch {
 public:
  explicit CircuitSearch(const Layout& layout)
      : layout_(layout), joins_(2 * layout.pieces.size()), used_(layout.pieces.size()) {
    for (std::size_t end = 0; end < joins_.size(); ++end)
      ends_.push_back(piece_at(end).end(end % 2));
    find_joins();
  }

  Result<std::vector<Circuit>> run() {
    for (std::size_t end = 0; end < joins_.size(); ++end) {
      if (joins_[end].size() < max_joins_at_an_end || !joins_[end].back().is_snapped) continue;
      return Error{piece_at(end).label(),
                   fmt::format("the layout is ambiguous: {} or more pieces join it at one end",
                               max_joins_at_an_end)};
    }
    constexpr int max_retries = 8;
    int retries = 0;
    std::vector<bool> tried(used_.size());
    for (const std::size_t first : first_pieces()) {
      // A search from a spare piece may run round the course, and never come back to that piece.
      if (tried[first] && (!best_.empty() || ++retries > max_retries)) continue;
      path_ = {2 * first};
      used_[first] = true;
      extend(0, tried);
      used_[first] = false;
      if (steps_ >= max_search_steps || most_visits() * 2 > used_.size()) break;
    }
    const bool has_longer_path =
        longest_.size() > most_visits() && most_visits() * 2 <= used_.size();
    if (best_.empty() || has_longer_path) return refusal();
    return best_;
  }

 private:
  [[nodiscard]] const LayoutPiece& piece_at(std::size_t end) const {
    return layout_.pieces[end / 2];
  }
  [[nodiscard]] std::size_t most_visits() const {
    return best_.empty() ? 0 : best_[0].visits.size();
  }

  [[nodiscard]] double level_at(std::size_t end) const {
    const bool is_top = end % 2 == 1 && piece_at(end).kind->kind == Piece::Kind::slope;
    return piece_at(end).level + (is_top ? editor_slope_rise : 0);
  }

  [[nodiscard]] std::optional<Join> join(std::size_t from, std::size_t to) const {
    if (from / 2 == to / 2 || dot(ends_[from].outward, ends_[to].outward) > -least_join_cosine ||
        piece_at(from).kind->lanes != piece_at(to).kind->lanes) {
      return std::nullopt;
    }
    const Vec3 apart = ends_[to].position - ends_[from].position;
    const double gap = dot(apart, ends_[from].outward);
    if (gap < -most_join_overlap || gap > most_join_gap ||
        length(cross(apart, ends_[from].outward)) > most_join_offset) {
      return std::nullopt;
    }
    const bool is_step = layout_.has_levels && std::abs(level_at(from) - level_at(to)) > 20;
    return Join{to, 10 * length(apart) + (is_step ? 5 : 0), length(apart) <= snapped_distance};
  }

  /// Two ends that have snapped to each other, and to nothing else, join nothing else.
  void find_joins() {
    std::vector<std::ptrdiff_t> snapped;
    for (std::size_t from = 0; from < joins_.size(); ++from) {
      std::vector<Join>& joins = joins_[from];
      for (std::size_t to = 0; to < joins_.size(); ++to) {
        if (const auto found = join(from, to)) joins.push_back(*found);
      }
      std::ranges::stable_sort(joins, {}, &Join::cost);
      joins.resize(std::min(joins.size(), max_joins_at_an_end));
      snapped.push_back(std::ranges::count(joins, true, &Join::is_snapped));
    }
    std::vector<bool> settled;
    settled.reserve(joins_.size());
    for (std::size_t end = 0; end < joins_.size(); ++end) {
      settled.push_back(snapped[end] == 1 &&
                        snapped[std::ranges::find(joins_[end], true, &Join::is_snapped)->end] == 1);
    }
    for (std::size_t end = 0; end < joins_.size(); ++end) {
      std::erase_if(joins_[end], [&](const Join& other) {
        return !other.is_snapped && (settled[end] || settled[other.end]);
      });
    }
  }

  /// Start pieces, then the straights that have most straight road ahead, then all others.
  [[nodiscard]] std::vector<std::size_t> first_pieces() const {
    std::vector<int> merit;
    for (std::size_t piece = 0; piece < used_.size(); ++piece) {
      int run = 0;
      for (std::size_t entry = 2 * piece; run < 20; entry = joins_[entry ^ 1][0].end) {
        if (piece_at(entry).kind->kind != Piece::Kind::straight) break;
        ++run;
        if (joins_[entry ^ 1].empty()) break;
      }
      merit.push_back(layout_.pieces[piece].is_start() ? 100 : run);
    }
    std::vector<std::size_t> order(used_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t piece) { return merit[piece]; });
    return order;
  }

  /// Whether entering at either end comes to the same, as with a straight that lies over another.
  [[nodiscard]] bool are_twins(std::size_t a, std::size_t b) const {
    const LayoutPiece& first = piece_at(a);
    const LayoutPiece& second = piece_at(b);
    return first.as_driven(a % 2 == 1) == second.as_driven(b % 2 == 1) &&
           first.colour == second.colour && first.level == second.level &&
           length(ends_[a].position - ends_[b].position) <= snapped_distance;
  }

  void extend(double cost, std::vector<bool>& tried) {
    tried[path_.back() / 2] = true;
    if (path_.size() > longest_.size()) longest_ = path_;
    const std::vector<Join>& joins = joins_[path_.back() ^ 1];
    for (auto next = joins.begin(); next != joins.end() && ++steps_ < max_search_steps; ++next) {
      if (next->end == path_.front()) keep(cost + next->cost);
      const auto is_free_twin = [&](const Join& other) {
        return !used_[other.end / 2] && are_twins(other.end, next->end);
      };
      if (used_[next->end / 2] || std::any_of(joins.begin(), next, is_free_twin)) continue;
      used_[next->end / 2] = true;
      path_.push_back(next->end);
      extend(cost + next->cost, tried);
      path_.pop_back();
      used_[next->end / 2] = false;
    }
  }

  void keep(double cost) {
    if (path_.size() < most_visits()) return;
    if (path_.size() > most_visits()) best_.clear();
    steps_ += path_.size();
    Circuit circuit{.cost = cost};
    for (const std::size_t entry : path_)
      circuit.visits.push_back({&piece_at(entry), entry % 2 == 1});
    best_.insert(std::ranges::upper_bound(best_, cost, {}, &Circuit::cost), circuit);
    best_.resize(std::min(best_.size(), max_circuits));
  }

  [[nodiscard]] Error refusal() const {
    const std::size_t stop = longest_.back() ^ 1;
    if (steps_ >= max_search_steps) {
      return {piece_at(stop).label(),
              "the layout is ambiguous: too many ends coincide to find a "
              "way round, and the longest one found stops here"};
    }
    std::string cause = "the layout is open: nothing joins this piece";
    std::optional<std::size_t> nearest;
    const auto distance = [&](std::size_t end) {
      return length(ends_[end].position - ends_[stop].position);
    };
    for (std::size_t end = 0; end < joins_.size(); ++end) {
      if (end / 2 == stop / 2 || !joins_[end].empty()) continue;
      if (!nearest || distance(end) < distance(*nearest)) nearest = end;
    }
    if (nearest) {
      const Vec3 out = ends_[stop].outward;
      const Vec3 in = -ends_[*nearest].outward;
      const double kink = degrees(arctangent(length(cross(out, in)), dot(out, in)));
      cause += fmt::format("; the nearest free end is {:.0f} cm away", 100 * distance(*nearest));
      if (dot(out, in) < least_join_cosine) cause += fmt::format(" and {:.0f} deg askew", kink);
      cause += ", on " + piece_at(*nearest).label();
      if (piece_at(*nearest).kind->lanes != piece_at(stop).kind->lanes) {
        cause += ", which has another number of lanes";
      }
    }
    return {piece_at(stop).label(), cause};
  }

  const Layout& layout_;
  std::vector<PieceEnd> ends_;
  std::vector<std::vector<Join>> joins_;  ///< By end, best first.
  std::vector<bool> used_;
  std::vector<std::size_t> path_;  ///< The end at which each piece is entered.
  std::vector<std::size_t> longest_;
  std::vector<Circuit> best_;
  std::size_t steps_ = 0;
};

}  // namespace

Result<std::vector<Circuit>> find_circuits(const Layout& layout) {
  return CircuitSearch(layout).run();
}

}  // namespace pitwall

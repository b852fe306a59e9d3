#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/math/bytes.hpp"
#include "sim/race/facet_tree.hpp"
#include "sim/race/places.hpp"

namespace pitwall {

/// How far one car has come.
struct Progress {
  /// The last checkpoint of the main route that is behind it, counted on through the laps. The
  /// start line is 0, and counts as passed from the outset, wherever the car stands.
  std::uint32_t checkpoint = 0;
  Vec3 place;
  double distance = 0;  ///< From the start line, through the laps, as the main route counts it.
  std::uint32_t way = 0;
  std::uint32_t branch_checkpoint = 0;  ///< The last one passed on a branch, whose fork is 0.
  std::int32_t facet = 0;  ///< Of its way. Negative while it is behind the start of its lap.

  template <class Io, class Self>
  static void transfer(Io& io, Self& progress) {
    PITWALL_FIELDS(io, progress.checkpoint, progress.place, progress.distance, progress.way,
                   progress.branch_checkpoint, progress.facet);
  }
};

/// What a car's move in one frame came to.
struct Passage {
  enum class Exit : std::uint8_t { none, below, beside };

  Section road;                        ///< Where it now is.
  std::optional<double> finish_share;  ///< The share of the move after which its race ended.
  Exit exit = Exit::none;              ///< How it left the course, if it did.
  bool is_over_road = false;
};

/// Windows across the road that must be passed in order. Only the next one counts, so going back
/// and crossing one again gains nothing. Each branch has its own, and a car follows those of the
/// road that it is on.
class Checkpoints {
 public:
  /// A way with no `declared` ones has them by distance and turn. `sky` is opposite to gravity.
  Checkpoints(Route route, std::uint32_t laps, std::span<const RoadPlace> declared = {},
              Vec3 sky = {0, 1, 0});

  [[nodiscard]] std::uint32_t per_lap() const {
    return static_cast<std::uint32_t>(windows_[0].size() - 1);
  }
  [[nodiscard]] std::uint32_t finish() const { return per_lap() * laps_; }
  [[nodiscard]] double distance_to(std::uint32_t checkpoint) const;
  /// Those of one way, from its start to its end.
  [[nodiscard]] std::span<const Section> windows(std::size_t way) const { return windows_[way]; }
  /// The distance to the last one that the car passed, on whichever way.
  [[nodiscard]] double last_passed(const Progress& progress) const;
  /// What a metre of the car's way adds to its distance.
  [[nodiscard]] double scale(const Progress& progress) const {
    return route_.way(progress.way).scale();
  }
  [[nodiscard]] bool valid(const Progress& progress) const;
  [[nodiscard]] bool is_in_race(double distance) const {
    return std::abs(distance) <= route_.length() * (laps_ + 1);
  }

  /// The progress of a car that is put down at `place`, which is on the road at `spot`.
  [[nodiscard]] Progress put_down(const RoadPlace& spot, Vec3 place) const;
  /// Moves the car in a straight line.
  Passage advance(Progress& progress, Vec3 to) const;

 private:
  /// The ends of a gap.
  struct Gap {
    double end = 0;     ///< Along its way.
    double lowest = 0;  ///< The height of the lower end.
  };

  [[nodiscard]] std::uint32_t lap_of(const Progress& progress) const {
    return progress.checkpoint / per_lap();
  }
  [[nodiscard]] const Section& next_window(const Progress& progress) const;
  [[nodiscard]] double headroom(const Section& road) const;
  /// Whether `place` is over the road, give or take `margin` of its width.
  [[nodiscard]] bool is_over(const Section& road, Vec3 place, double margin) const;
  [[nodiscard]] bool has_fallen(std::uint32_t way, const Section& road, Vec3 place) const;

  /// Finds the road beside the car. Its `distance` is from the start of the car's way and lap.
  Section follow(Progress& progress) const;
  /// Puts the car on a way, with the checkpoints behind that point as passed.
  void enter(Progress& progress, std::uint32_t lap, WayDistance at) const;
  void change_way(Progress& progress, const Section& road) const;
  void pass_window(Progress& progress) const;

  Route route_;
  std::uint32_t laps_;
  Vec3 sky_;
  std::vector<std::vector<Section>> windows_;  ///< By way.
  std::vector<std::vector<Gap>> gaps_;         ///< By way.
  std::optional<FacetTree> facets_;            ///< If there are branches.
};

}  // namespace pitwall

#include "sim/race/checkpoints.hpp"

#include <algorithm>

#include "sim/race/race_constants.hpp"

namespace pitwall {
namespace {

constexpr double window_margin = race_constant("CHECKPOINT_MARGIN");
/// A car that is put down just past a checkpoint must still have the next line in front of it.
constexpr double room_before_line = 0.4;
/// The most facets that are looked at for one car in one search.
constexpr int max_facet_steps = 512;

std::vector<Section> spaced_windows(const Route& way) {
  const double straight_enough = cosine(radians(race_constant("CHECKPOINT_TURN_DEG")));
  std::vector<Section> windows{way.sections().front()};
  for (const Section& section : way.sections()) {
    const Section& last = windows.back();
    const bool due = section.distance - last.distance >= race_constant("CHECKPOINT_SPACING") ||
                     dot(section.forward, last.forward) <= straight_enough;
    if (due && !section.gap && way.length() - section.distance > room_before_line) {
      windows.push_back(section);
    }
  }
  windows.push_back(way.sections().back());
  return windows;
}

std::vector<Section> declared_windows(const Route& route, std::uint32_t index,
                                      std::span<const RoadPlace> declared) {
  constexpr double same_place = 0.001;
  const Route& way = route.way(index);
  std::vector<Section> windows{way.sections().front()};
  for (const RoadPlace& place : declared) {
    const double distance = way.from_main(place.distance);
    if (place.way == index && distance > windows.back().distance + same_place &&
        distance < way.length() - same_place) {
      windows.push_back(way.at(distance));
    }
  }
  windows.push_back(way.sections().back());
  return windows;
}

double lower_edge_height(const Section& section, Vec3 sky) {
  return std::min(dot(section.across(-1), sky), dot(section.across(1), sky));
}

}  // namespace

Checkpoints::Checkpoints(Route route, std::uint32_t laps, std::span<const RoadPlace> declared,
                         Vec3 sky)
    : route_(std::move(route)), laps_(laps), sky_(sky), gaps_(route_.ways()) {
  for (std::uint32_t way = 0; way < route_.ways(); ++way) {
    windows_.push_back(declared_windows(route_, way, declared));
    if (windows_.back().size() == 2) windows_.back() = spaced_windows(route_.way(way));
    const std::span<const Section> sections = route_.way(way).sections();
    for (std::size_t i = 0; i + 1 < sections.size(); ++i) {
      if (!sections[i].gap) continue;
      if (i == 0 || !sections[i - 1].gap)
        gaps_[way].push_back({0, lower_edge_height(sections[i], sky)});
      Gap& gap = gaps_[way].back();
      gap = {sections[i + 1].distance,
             std::min(gap.lowest, lower_edge_height(sections[i + 1], sky))};
    }
  }
  if (route_.ways() > 1) facets_.emplace(route_, 1);
}

double Checkpoints::distance_to(std::uint32_t checkpoint) const {
  const std::uint32_t laps_done = checkpoint / per_lap();
  return laps_done * route_.length() + windows_[0][checkpoint % per_lap()].distance;
}

double Checkpoints::last_passed(const Progress& progress) const {
  if (progress.way == 0) return distance_to(progress.checkpoint);
  const Section& window = windows_[progress.way][progress.branch_checkpoint];
  return lap_of(progress) * route_.length() + route_.way(progress.way).to_main(window.distance);
}

bool Checkpoints::valid(const Progress& progress) const {
  if (progress.way >= route_.ways() || progress.checkpoint > finish()) return false;
  const Route& way = route_.way(progress.way);
  const auto facets = static_cast<std::int32_t>(way.facets());
  return progress.branch_checkpoint + std::size_t{1} < windows_[progress.way].size() &&
         progress.facet < facets && progress.facet >= (way.closed() ? -facets : 0) &&
         is_in_race(progress.distance);
}

const Section& Checkpoints::next_window(const Progress& progress) const {
  const std::uint32_t last =
      progress.way == 0 ? progress.checkpoint % per_lap() : progress.branch_checkpoint;
  return windows_[progress.way][last + 1];
}

/// Cars jump high over a road that faces the sky. One that is far from a wall or a ceiling has left
/// it.
double Checkpoints::headroom(const Section& road) const {
  return dot(road.up, sky_) > 0.5 ? race_constant("CHECKPOINT_HEIGHT") : road.width;
}

bool Checkpoints::is_over(const Section& road, Vec3 place, double margin) const {
  const double height = road.above(place);
  return std::abs(road.aside(place)) <= road.width * (0.5 + margin) &&
         height >= -road.width * margin && height <= headroom(road);
}

bool Checkpoints::has_fallen(std::uint32_t way, const Section& road, Vec3 place) const {
  const double depth = std::min(road.width, race_constant("RESPAWN_FALL_DEPTH"));
  if (!road.gap) {
    return !(dot(place, sky_) > lower_edge_height(road, sky_) - depth &&
             road.above(place) > -depth);
  }
  // The spline across a gap is no flight path, so only its lowest point counts.
  const std::vector<Gap>& gaps = gaps_[way];
  const auto gap =
      std::ranges::lower_bound(gaps.begin(), gaps.end() - 1, road.distance, {}, &Gap::end);
  return !(dot(place, sky_) > gap->lowest - depth);
}

Section Checkpoints::follow(Progress& progress) const {
  const Route& way = route_.way(progress.way);
  const auto count = static_cast<std::int32_t>(way.facets());
  const auto in_lap = [&] { return static_cast<std::size_t>((progress.facet + count) % count); };
  for (int step = 0; step < max_facet_steps; ++step) {
    const std::span<const Section> ends = way.sections().subspan(in_lap(), 2);
    if (ends[1].ahead(progress.place) >= 0) {
      if (progress.facet + 1 == count) break;
      ++progress.facet;
    } else if (ends[0].ahead(progress.place) < 0 && progress.facet > (way.closed() ? -count : 0)) {
      --progress.facet;
    } else {
      break;
    }
  }
  const Section road = way.abreast(in_lap(), progress.place);
  double along = road.distance - (progress.facet < 0 ? way.length() : 0);
  if (along == 0) along = std::min(road.ahead(progress.place), 0.0);
  along = std::clamp(along, -way.length(), next_window(progress).distance);
  progress.distance = lap_of(progress) * route_.length() + way.to_main(along);
  return road;
}

void Checkpoints::enter(Progress& progress, std::uint32_t lap, WayDistance at) const {
  const auto last_before = [&](std::uint32_t way, double distance) {
    const std::vector<Section>& all = windows_[way];
    const auto next =
        std::ranges::upper_bound(all.begin() + 1, all.end() - 1, distance, {}, &Section::distance);
    return static_cast<std::uint32_t>(next - all.begin()) - 1;
  };
  const Route& way = route_.way(at.way);
  progress.way = at.way;
  progress.checkpoint = lap * per_lap() + last_before(0, at.way == 0 ? at.distance : way.fork());
  progress.branch_checkpoint = at.way == 0 ? 0 : last_before(at.way, at.distance);
  progress.facet = static_cast<std::int32_t>(way.facet_at(at.distance));
}

Progress Checkpoints::put_down(const RoadPlace& spot, Vec3 place) const {
  Progress progress{.place = place};
  if (spot.distance < 0) {
    // Behind the start line, a car counts as on the main route.
    if (route_.closed()) {
      progress.facet = static_cast<std::int32_t>(route_.facet_at(spot.distance + route_.length())) -
                       static_cast<std::int32_t>(route_.facets());
    }
  } else {
    const auto lap = static_cast<std::uint32_t>(spot.distance / route_.length());
    enter(progress, std::min(lap, laps_ - 1), way_at(route_, spot.way, spot.distance));
  }
  // The distance picks the stretch of road, and the plane itself decides a close call.
  const Section& next = next_window(progress);
  const bool is_close = next.distance - follow(progress).distance < next.width;
  if (spot.distance >= 0 && is_close && next.ahead(place) >= 0) {
    Progress past = progress;
    pass_window(past);
    if (past.checkpoint < finish()) progress = past;
  }
  follow(progress);
  return progress;
}

/// A car that drives off its road and on to another way for the same stretch now follows that one.
void Checkpoints::change_way(Progress& progress, const Section& road) const {
  const Route& old_way = route_.way(progress.way);
  const double here = old_way.to_main(road.distance);
  const auto spans = [](const Route& way, double at) {
    return at >= way.fork() && at <= way.join();
  };
  std::optional<WayDistance> found;
  double lowest = 1e300;
  int steps = 0;
  // A car may turn off in the air, higher than a facet's box reaches.
  const double flight = std::max(road.above(progress.place), 0.0);
  const Bounds below = Bounds{progress.place, progress.place}.swept(road.up * -flight);
  facets_->for_each_near(below, [&](FacetTree::Facet facet) {
    const Route& way = route_.way(facet.way);
    if (facet.way == progress.way || !spans(way, here)) return ++steps < max_facet_steps;
    const Section other = way.abreast(facet.index, progress.place);
    const double height = other.above(progress.place);
    if (height < lowest && is_over(other, progress.place, 0) &&
        way.sections()[facet.index].ahead(progress.place) >= 0 &&
        way.sections()[facet.index + 1].ahead(progress.place) < 0 &&
        dot(other.forward, road.forward) > 0 && spans(old_way, way.to_main(other.distance))) {
      lowest = height;
      found = {facet.way, other.distance};
    }
    return ++steps < max_facet_steps;
  });
  if (found) enter(progress, lap_of(progress), *found);
}

void Checkpoints::pass_window(Progress& progress) const {
  const Route& way = route_.way(progress.way);
  const Section& window = next_window(progress);
  if (&window != &windows_[progress.way].back()) {
    ++(progress.way == 0 ? progress.checkpoint : progress.branch_checkpoint);
    progress.facet = static_cast<std::int32_t>(way.facet_at(window.distance));
  } else if (way.join() < route_.length()) {
    enter(progress, lap_of(progress), {0, way.join()});
  } else {
    enter(progress, lap_of(progress) + 1, {});
  }
}

Passage Checkpoints::advance(Progress& progress, Vec3 to) const {
  const Vec3 from = progress.place;
  const bool may_turn_off =
      facets_ && progress.facet >= 0 && is_over(follow(progress), from, window_margin);
  progress.place = to;
  Section road = follow(progress);
  if (may_turn_off && progress.facet >= 0 && !is_over(road, to, 0)) {
    change_way(progress, road);
    road = follow(progress);
  }

  // Each pass takes the car one window on, so the finish ends them.
  for (double done = 0; progress.facet >= 0;) {
    const Section& window = next_window(progress);
    const double before = window.ahead(from + (to - from) * done);
    const double after = window.ahead(to);
    if (!(after >= 0)) break;
    const double share = done + (before < 0 ? (1 - done) * before / (before - after) : 0);
    const Vec3 crossing = from + (to - from) * share;
    // The plane may also cut the road elsewhere, where being past it means nothing.
    const bool is_abreast = road.distance >= window.distance - window_margin * window.width;
    // Where a road crosses itself, a car on the earlier stretch may run through a later window.
    if (window.distance - road.distance > pi * window.width && road.above(to) <= road.width &&
        is_over(road, to, window_margin)) {
      break;
    }
    // Over a sharp dip two windows cut each other, so a car may meet the second one first.
    const bool is_through =
        before < 0 || (is_abreast && before <= std::max(window.width, window.above(crossing)));
    if (!is_through || !is_over(window, crossing, window_margin)) {
      if (!is_abreast) break;
      const bool is_below = window.above(crossing) < -window_margin * window.width;
      return {road, {}, is_below ? Passage::Exit::below : Passage::Exit::beside};
    }
    done = share;
    pass_window(progress);
    if (progress.checkpoint == finish()) {
      progress.distance = distance_to(finish());
      return {road, share};
    }
    road = follow(progress);
  }
  if (has_fallen(progress.way, road, to)) return {road, {}, Passage::Exit::below};
  return {.road = road, .is_over_road = is_over(road, to, window_margin)};
}

}  // namespace pitwall

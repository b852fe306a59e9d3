#include "sim/race/route.hpp"

#include <algorithm>
#include <array>

#include "sim/math/checks.hpp"
#include "sim/math/number_text.hpp"
#include "sim/race/lanes.hpp"
#include "sim/race/race_constants.hpp"
#include "sim/race/spline.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_route_points = 20'000;
constexpr std::size_t max_route_sections = 100'000;
constexpr std::size_t max_branches = 32;
constexpr double max_route_reach = 10'000;
constexpr double min_route_step = 1e-4;

/// The directions whose turning makes a crease: along the road, its two edges, and its normal.
std::array<Vec3, 4> crease_directions(const SplineSpan& span, double u) {
  constexpr double nudge = 1e-4;
  const Section here = span.at(u);
  const Section behind = span.at(u - nudge);
  const Section ahead = span.at(u + nudge);
  const auto along_edge = [&](double side) {
    const Vec3 way = ahead.across(side) - behind.across(side);
    return dot(way, here.forward) > 0 ? normalized(way) : here.forward;
  };
  return {here.forward, along_edge(-1), along_edge(1), here.up};
}

/// Adds the span's sections, but for the one at its end, so that each facet turns equally.
MaybeError cut_span(const SplineSpan& span, const PointNames& field, std::size_t most_sections,
                    std::vector<Section>& sections) {
  constexpr std::size_t samples = race_count("ROAD_SAMPLES_PER_SPAN");
  std::array<double, samples + 1> facets_to{};
  Section last = span.at(0);
  std::array<Vec3, 4> last_directions = crease_directions(span, 0);
  for (std::size_t i = 1; i <= samples; ++i) {
    const double u = static_cast<double>(i) / samples;
    const Section here = span.at(u);
    const double onward = dot(last.forward, here.forward);
    if (!(onward - (span.up ? 0 : last.forward.y * here.forward.y) > 1e-4)) {
      return Error{field(here.point),
                   onward > 1e-4 ? "the route runs vertically after this point, so give `up`"
                                 : "the route doubles back after this point"};
    }
    const std::array<Vec3, 4> directions = crease_directions(span, u);
    const double run = length(here.centre - last.centre);
    double facets = run / race_constant("ROAD_FACET_LENGTH");
    for (std::size_t k = 0; k < directions.size(); ++k) {
      const double turn = length(directions[k] - last_directions[k]);
      const double for_sag = std::sqrt(turn * run / (8 * race_constant("ROAD_FACET_SAG")));
      facets = std::max(facets, facets_for_turn(turn, for_sag));
    }
    facets_to[i] = facets_to[i - 1] + facets;
    last = here;
    last_directions = directions;
  }

  const auto count = static_cast<std::size_t>(facets_to.back() * (1 - 1e-9)) + 1;
  if (sections.size() + count > most_sections) {
    return Error{"route", "is too long or winding: it needs more than " +
                              std::to_string(max_route_sections) + " sections"};
  }
  std::size_t sample = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double goal = facets_to.back() * static_cast<double>(i) / static_cast<double>(count);
    while (facets_to[sample + 1] <= goal) ++sample;
    const double within = (goal - facets_to[sample]) / (facets_to[sample + 1] - facets_to[sample]);
    sections.push_back(span.at((static_cast<double>(sample) + within) / samples));
  }
  return std::nullopt;
}

MaybeError check_route_point(const RoutePoint& point) {
  struct Bound {
    const char* field;
    double value, least, most;
  };
  for (const Bound& bound :
       {Bound{"position", length(point.position), 0, max_route_reach},
        Bound{"width", point.width, 0.01, 100}, Bound{"bank_deg", degrees(point.bank), -90, 90},
        Bound{"wall_height", point.wall_height, 0, 10}}) {
    if (bound.value >= bound.least && bound.value <= bound.most) continue;
    return Error{bound.field, "its size is " + number_text(bound.value) + ", but must be from " +
                                  number_text(bound.least) + " to " + number_text(bound.most)};
  }
  if (point.forward && !(length(*point.forward) > 1e-6 && length(*point.forward) < 1e6)) {
    return Error{"forward", "is not a direction"};
  }
  return std::nullopt;
}

MaybeError check_route_points(std::span<const RoutePoint> points, bool closed,
                              const PointNames& field) {
  const std::size_t count = points.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (auto error = check_route_point(points[i])) return error->within(field(i));
  }
  for (std::size_t i = closed ? 0 : 1; i < count; ++i) {
    const std::size_t before = (i + count - 1) % count;
    if (length(points[i].position - points[before].position) < min_route_step) {
      return Error{field(i) + ".position", "is within 0.1 mm of " + field(before)};
    }
  }
  return std::nullopt;
}

MaybeError check_route_counts(const TrackSpec& track) {
  std::size_t count = track.route.size();
  if (count < (track.closed ? 3 : 2)) {
    return Error{"route", "needs at least 3 points if the track is closed, and 2 if it is open"};
  }
  if (track.branches.size() > max_branches) {
    return Error{"branches", "has more than " + std::to_string(max_branches)};
  }
  for (const BranchSpec& branch : track.branches) count += branch.route.size();
  for (const std::vector<RoutePoint>& lane : track.lane_routes) count += lane.size();
  if (count > max_route_points) {
    return Error{"route", "has more than " + std::to_string(max_route_points) + " points"};
  }
  return std::nullopt;
}

MaybeError check_branch(const TrackSpec& track, const BranchSpec& branch) {
  if (branch.name.empty()) return Error{"name", "is empty"};
  if (std::ranges::count(track.branches, branch.name, &BranchSpec::name) > 1) {
    return Error{"name", "is that of another branch"};
  }
  const std::string points =
      "the route's points go from 0 to " + std::to_string(track.route.size() - 1);
  if (branch.from >= track.route.size()) return Error{"from", points};
  if (branch.to >= track.route.size()) return Error{"to", points};
  if (branch.to <= branch.from && !(track.closed && branch.to == 0 && branch.from > 0)) {
    return Error{"to", "must come after `from`: a branch may end at the line, but not cross it"};
  }
  return std::nullopt;
}

void measure_sections(std::span<Section> sections) {
  sections.front().distance = 0;
  for (std::size_t i = 1; i < sections.size(); ++i) {
    sections[i].distance =
        sections[i - 1].distance + length(sections[i].centre - sections[i - 1].centre);
  }
}

Result<std::vector<Section>> cut_spline(std::span<const SplineSpan> spans, bool closed,
                                        const PointNames& field, std::size_t most_sections) {
  std::vector<Section> sections;
  for (const SplineSpan& span : spans) {
    if (auto error = cut_span(span, field, most_sections, sections)) return *error;
  }
  sections.push_back(closed ? sections.front() : spans.back().at(1));
  measure_sections(sections);
  sections.shrink_to_fit();
  return sections;
}

/// The point of the main route at which a branch starts or ends, facing as the main route does.
RoutePoint junction(RoutePoint point, const Section& section, const SplineSpan& span) {
  point.gap = false;
  point.forward.reset();
  if (span.up) point.up = section.up * cosine(point.bank) + section.right * sine(point.bank);
  return point;
}

}  // namespace

double facets_for_turn(double turn, double for_sag) {
  return std::clamp(for_sag, turn / radians(race_constant("ROAD_TIGHT_TURN_DEG")),
                    turn / radians(race_constant("ROAD_FACET_TURN_DEG")));
}

std::string PointNames::operator()(std::size_t point) const {
  if (branch.empty()) return "route[" + std::to_string(point) + "]";
  if (is_lane) return branch + "[" + std::to_string(point) + "]";
  const std::string path = item_path("branches", branch);
  if (point == 0) return path + ".from";
  return point + 1 == count ? path + ".to" : path + ".route[" + std::to_string(point - 1) + "]";
}

Result<Route> Route::build(const TrackSpec& track) {
  if (auto error = check_route_counts(track)) return *error;
  if (auto error = check_lanes(track)) return *error;
  std::size_t sections_left = max_route_sections;
  const auto lay = [&](Data& data,
                       const std::optional<SplineEnds>& ends) -> Result<std::vector<SplineSpan>> {
    const PointNames field{data.name, data.points.size(), data.has_lanes};
    if (auto error = check_route_points(data.points, data.closed, field)) return *error;
    Result<std::vector<SplineSpan>> spans = fit_spline(data.points, data.closed, ends, field);
    if (!spans) return spans;
    Result<std::vector<Section>> sections = cut_spline(*spans, data.closed, field, sections_left);
    if (!sections) return sections.error();
    data.sections = *std::move(sections);
    sections_left -= std::min(sections_left, data.sections.size());
    return spans;
  };

  Data main{.closed = track.closed, .has_lanes = !track.lanes.empty(), .points = track.route};
  const Result<std::vector<SplineSpan>> spans = lay(main, std::nullopt);
  if (!spans) return spans.error();
  main.join = main.sections.back().distance;

  for (const BranchSpec& spec : track.branches) {
    if (auto error = check_branch(track, spec))
      return error->within(item_path("branches", spec.name));
    const auto section_at = [&](std::size_t point) -> const Section& {
      return *std::ranges::lower_bound(main.sections.begin(), main.sections.end() - 1, point, {},
                                       &Section::point);
    };
    const std::size_t end = spec.to == 0 ? track.route.size() : spec.to;
    const Section& fork = section_at(spec.from);
    const Section& join = section_at(end);
    Data branch{.name = spec.name, .fork = fork.distance, .join = join.distance};
    branch.points.push_back(junction(track.route[spec.from], fork, (*spans)[spec.from]));
    branch.points.insert(branch.points.end(), spec.route.begin(), spec.route.end());
    branch.points.push_back(junction(track.route[spec.to], join, (*spans)[end - 1]));
    if (const auto laid = lay(branch, SplineEnds{fork.forward, join.forward}); !laid)
      return laid.error();
    main.branches.push_back(Route(std::move(branch)));
  }
  for (const std::vector<RoutePoint>& points : track.lane_routes) {
    Data lane{.name = "lane_routes[" + std::to_string(main.branches.size()) + "]",
              .closed = track.closed,
              .has_lanes = true,
              .join = main.join,
              .points = points};
    if (const auto laid = lay(lane, std::nullopt); !laid) return laid.error();
    main.branches.push_back(Route(std::move(lane)));
  }
  return Route(std::move(main));
}

Route Route::lane(const LaneSpec& start) const {
  const Route& whole = way(start.route);
  const std::span<const Section> all = whole.sections();
  Data data{.name = whole.name(), .closed = closed(), .has_lanes = true};
  data.points = whole.data_->points;
  const double line =
      std::ranges::lower_bound(all.begin(), all.end() - 1, start.point, {}, &Section::point)
          ->distance +
      start.ahead;
  if (line == 0) {
    data.sections.assign(all.begin(), all.end());
  } else {
    const std::size_t facet = whole.facet_at(line);
    const Section first = line == all[facet].distance ? all[facet] : whole.at(line);
    data.sections.push_back(first);
    for (std::size_t i = 1; i <= whole.facets(); ++i) {
      const Section& next = all[(facet + i) % whole.facets()];
      if (pitwall::length(next.centre - first.centre) > min_route_step)
        data.sections.push_back(next);
    }
    data.sections.push_back(first);
    measure_sections(data.sections);
  }
  data.join = data.sections.back().distance;
  return Route(std::move(data));
}

std::size_t Route::facet_at(double distance) const {
  const std::span<const Section> all = sections();
  const auto next =
      std::ranges::upper_bound(all.begin() + 1, all.end() - 1, distance, {}, &Section::distance);
  return static_cast<std::size_t>(next - all.begin()) - 1;
}

Section Route::at(double distance) const {
  distance = std::clamp(distance, 0.0, length());
  return on_facet(facet_at(distance), distance);
}

Section Route::on_facet(std::size_t facet, double distance) const {
  const Section& from = sections()[facet];
  const Section& to = sections()[facet + 1];
  const double share = (distance - from.distance) / (to.distance - from.distance);
  const auto blend = [&](auto Section::* value) {
    return from.*value + (to.*value - from.*value) * share;
  };
  const Vec3 forward = normalized(to.centre - from.centre);
  const Vec3 up = normalized(cross(blend(&Section::right), forward));
  return {
      blend(&Section::centre),      forward,  cross(forward, up), up,      blend(&Section::width),
      blend(&Section::wall_height), distance, from.point,         from.gap};
}

Section Route::abreast(std::size_t facet, Vec3 place) const {
  const Section& from = sections()[facet];
  const Section& to = sections()[facet + 1];
  const double behind = std::max(from.ahead(place), 0.0);
  const double share = behind > 0 ? behind / (behind + std::max(-to.ahead(place), 0.0)) : 0;
  return on_facet(facet, from.distance + (to.distance - from.distance) * share);
}

}  // namespace pitwall

#include "sim/race/route.hpp"

#include <algorithm>
#include <array>

#include "sim/math/number_text.hpp"
#include "sim/race/race_constants.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_route_points = 20'000;
constexpr std::size_t max_route_sections = 100'000;
constexpr double max_route_reach = 10'000;
constexpr double min_route_step = 1e-4;

/// From `start` to `end` as u goes from 0 to 1, with the given rates at each end.
template <class T>
struct Hermite {
  T start, start_rate, end, end_rate;

  // Written as offsets from `start`, so that a constant stays exactly constant.
  [[nodiscard]] T at(double u) const {
    return start + (end - start) * (u * u * (3 - 2 * u)) + start_rate * (u * (1 - u) * (1 - u)) +
           end_rate * (u * u * (u - 1));
  }
  [[nodiscard]] T rate(double u) const {
    return (end - start) * (6 * u * (1 - u)) + start_rate * ((1 - u) * (1 - 3 * u)) +
           end_rate * (u * (3 * u - 2));
  }
};

/// The spline from one route point to the next.
class SplineSpan {
 public:
  SplineSpan(const TrackSpec& track, std::size_t point) : point_(point) {
    const std::size_t count = track.route.size();
    const auto step_from = [&](std::size_t from) {
      return Step{&track.route[from % count], &track.route[(from + 1) % count]};
    };
    // An open route runs straight on past its ends.
    const Step here = step_from(point);
    const Step before = track.closed || point > 0 ? step_from(point + count - 1) : here;
    const Step after = track.closed || point + 2 < count ? step_from(point + 1) : here;

    const double knot = here.knot();
    centre_ = {here.from->position, catmull_rom_rate(before, here) * knot, here.to->position,
               catmull_rom_rate(here, after) * knot};
    const auto curve_of = [&](double RoutePoint::* value) {
      return Hermite<double>{
          here.from->*value, monotone_rate(before.rate(value), here.rate(value)) * knot,
          here.to->*value, monotone_rate(here.rate(value), after.rate(value)) * knot};
    };
    width_ = curve_of(&RoutePoint::width);
    bank_ = curve_of(&RoutePoint::bank);
    wall_height_ = curve_of(&RoutePoint::wall_height);
  }

  [[nodiscard]] Section at(double u) const {
    const Vec3 forward = normalized(centre_.rate(u));
    const Vec3 level_right = normalized(cross(forward, {0, 1, 0}), {});
    const double bank = bank_.at(u);
    const Vec3 right = level_right * cosine(bank) + cross(level_right, forward) * sine(bank);
    return {centre_.at(u),      forward, right, cross(right, forward), width_.at(u),
            wall_height_.at(u), 0,       point_};
  }

 private:
  struct Step {
    const RoutePoint* from;
    const RoutePoint* to;

    /// The square root is what makes the spline centripetal.
    [[nodiscard]] double knot() const { return std::sqrt(length(to->position - from->position)); }
    template <class T>
    [[nodiscard]] T rate(T RoutePoint::* value) const {
      return (to->*value - from->*value) / knot();
    }
  };

  static Vec3 catmull_rom_rate(const Step& in, const Step& out) {
    return (in.rate(&RoutePoint::position) * out.knot() +
            out.rate(&RoutePoint::position) * in.knot()) /
           (in.knot() + out.knot());
  }

  /// The harmonic mean, which never overshoots: a width stays between its neighbours'.
  static double monotone_rate(double in, double out) {
    return in * out > 0 ? 2 * in * out / (in + out) : 0;
  }

  std::size_t point_;
  Hermite<Vec3> centre_{};
  Hermite<double> width_{}, bank_{}, wall_height_{};
};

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
MaybeError cut_span(const SplineSpan& span, std::vector<Section>& sections) {
  constexpr std::size_t samples = race_count("ROAD_SAMPLES_PER_SPAN");
  std::array<double, samples + 1> facets_to{};
  Section last = span.at(0);
  std::array<Vec3, 4> last_directions = crease_directions(span, 0);
  for (std::size_t i = 1; i <= samples; ++i) {
    const double u = static_cast<double>(i) / samples;
    const Section here = span.at(u);
    if (!(last.forward.x * here.forward.x + last.forward.z * here.forward.z > 1e-4)) {
      return Error{route_field(here.point),
                   "the route doubles back or runs vertically after this point"};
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
  if (sections.size() + count > max_route_sections) {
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
  return std::nullopt;
}

MaybeError check_route_points(const TrackSpec& track) {
  const std::size_t count = track.route.size();
  if (count < (track.closed ? 3 : 2)) {
    return Error{"route", "needs at least 3 points if the track is closed, and 2 if it is open"};
  }
  if (count > max_route_points) {
    return Error{"route", "has more than " + std::to_string(max_route_points) + " points"};
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (auto error = check_route_point(track.route[i])) return error->within(route_field(i));
  }
  for (std::size_t i = track.closed ? 0 : 1; i < count; ++i) {
    const std::size_t before = (i + count - 1) % count;
    if (length(track.route[i].position - track.route[before].position) < min_route_step) {
      return Error{route_field(i) + ".position", "is within 0.1 mm of " + route_field(before)};
    }
  }
  return std::nullopt;
}

}  // namespace

double facets_for_turn(double turn, double for_sag) {
  return std::clamp(for_sag, turn / radians(race_constant("ROAD_TIGHT_TURN_DEG")),
                    turn / radians(race_constant("ROAD_FACET_TURN_DEG")));
}

Result<Route> Route::build(const TrackSpec& track) {
  if (auto error = check_route_points(track)) return *error;
  Route route;
  route.closed_ = track.closed;
  std::vector<Section>& sections = route.sections_;
  const std::size_t spans = track.route.size() - (track.closed ? 0 : 1);
  for (std::size_t point = 0; point < spans; ++point) {
    if (auto error = cut_span(SplineSpan(track, point), sections)) return *error;
  }
  sections.push_back(track.closed ? sections.front() : SplineSpan(track, spans - 1).at(1));
  for (std::size_t i = 1; i < sections.size(); ++i) {
    sections[i].distance =
        sections[i - 1].distance + pitwall::length(sections[i].centre - sections[i - 1].centre);
  }
  sections.shrink_to_fit();
  return route;
}

Section Route::at(double distance) const {
  distance = std::clamp(distance, 0.0, length());
  const auto next = std::ranges::upper_bound(sections_.begin() + 1, sections_.end() - 1, distance,
                                             {}, &Section::distance);
  const Section& from = *(next - 1);
  const double share = (distance - from.distance) / (next->distance - from.distance);
  const auto blend = [&](auto Section::* value) {
    return from.*value + ((*next).*value - from.*value) * share;
  };
  const Vec3 forward = normalized(next->centre - from.centre);
  const Vec3 up = normalized(cross(blend(&Section::right), forward));
  return {blend(&Section::centre),      forward,  cross(forward, up), up, blend(&Section::width),
          blend(&Section::wall_height), distance, from.point};
}

}  // namespace pitwall

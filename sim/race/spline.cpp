#include "sim/race/spline.hpp"

#include <algorithm>

#include "sim/math/matrix.hpp"

namespace pitwall {
namespace {

/// The sine of the slope past which "level" no longer tells which way a road faces.
constexpr double steep_sine = 0.866;

struct SplineStep {
  const RoutePoint* from;
  const RoutePoint* to;

  /// The square root is what makes the spline centripetal.
  [[nodiscard]] double knot() const { return std::sqrt(length(to->position - from->position)); }
  template <class T>
  [[nodiscard]] T rate(T RoutePoint::* value) const {
    return (to->*value - from->*value) / knot();
  }
};

Vec3 catmull_rom_rate(const SplineStep& in, const SplineStep& out) {
  return (in.rate(&RoutePoint::position) * out.knot() +
          out.rate(&RoutePoint::position) * in.knot()) /
         (in.knot() + out.knot());
}

/// The harmonic mean, which never overshoots: a width stays between its neighbours'.
double monotone_rate(double in, double out) { return in * out > 0 ? 2 * in * out / (in + out) : 0; }

/// All of a span but the way that it faces.
SplineSpan shape_span(std::span<const RoutePoint> points, bool closed, std::size_t point) {
  const std::size_t count = points.size();
  const auto step_from = [&](std::size_t from) {
    return SplineStep{&points[from % count], &points[(from + 1) % count]};
  };
  // An open route runs straight on past its ends.
  const SplineStep here = step_from(point);
  const SplineStep before = closed || point > 0 ? step_from(point + count - 1) : here;
  const SplineStep after = closed || point + 2 < count ? step_from(point + 1) : here;

  const double knot = here.knot();
  const auto curve_of = [&](double RoutePoint::* value) {
    return Hermite<double>{
        here.from->*value, monotone_rate(before.rate(value), here.rate(value)) * knot,
        here.to->*value, monotone_rate(here.rate(value), after.rate(value)) * knot};
  };
  return {.point = point,
          .gap = here.from->gap,
          .centre = {here.from->position, catmull_rom_rate(before, here) * knot, here.to->position,
                     catmull_rom_rate(here, after) * knot},
          .width = curve_of(&RoutePoint::width),
          .bank = curve_of(&RoutePoint::bank),
          .wall_height = curve_of(&RoutePoint::wall_height)};
}

/// The road runs straight on at a gap's edges, so that a ramp keeps the slope that its points give.
void straighten_at_gaps(std::span<SplineSpan> spans, bool closed) {
  const auto chord = [](const SplineSpan& span) { return span.centre.end - span.centre.start; };
  for (std::size_t i = closed ? 0 : 1; i < spans.size(); ++i) {
    SplineSpan& in = spans[(i + spans.size() - 1) % spans.size()];
    SplineSpan& out = spans[i];
    if (in.gap == out.gap) continue;
    const Vec3 direction = normalized(chord(in.gap ? out : in));
    const auto rate = [&](const SplineSpan& span) {
      return direction * std::max(dot(chord(span), direction), 0.1 * length(chord(span)));
    };
    in.centre.end_rate = rate(in);
    out.centre.start_rate = rate(out);
  }
}

void follow_given_directions(std::span<SplineSpan> spans, std::span<const RoutePoint> points) {
  for (SplineSpan& span : spans) {
    const double chord = length(span.centre.end - span.centre.start);
    if (const auto& way = points[span.point].forward)
      span.centre.start_rate = normalized(*way) * chord;
    if (const auto& way = points[(span.point + 1) % points.size()].forward) {
      span.centre.end_rate = normalized(*way) * chord;
    }
  }
}

/// Parallel transport: `up` after the least rotation that takes `from` to `to`.
Vec3 transported(Vec3 up, Vec3 from, Vec3 to) {
  return normalized(up - (from + to) * (dot(up, to) / std::max(1 + dot(from, to), 1e-9)));
}

Vec3 twisted(Vec3 up, Vec3 forward, double angle) {
  return up * cosine(angle) + cross(forward, up) * sine(angle);
}

double twist_between(Vec3 from, Vec3 to, Vec3 forward) {
  return arctangent(dot(cross(forward, from), to), dot(from, to));
}

/// Which way the road faces at a point, before any bank.
struct Facing {
  /// A `carried` normal comes from the point before, as it must on the way round a loop.
  enum class Source { level, given, carried };

  Vec3 forward;
  Vec3 up;
  Source source = Source::level;
};

Result<Facing> facing_at(const RoutePoint& point, Vec3 forward, const Facing* before) {
  if (point.up) {
    const Vec3 up = across(normalized(*point.up, {}), forward);
    if (!(length(up) > 0.1)) return Error{"up", "must point away from the road, not along it"};
    return Facing{forward, normalized(up), Facing::Source::given};
  }
  const Vec3 level = across({0, 1, 0}, forward);
  if (before == nullptr) {
    if (!(length(level) > 0.01)) return Error{"", "the route runs vertically here, so give `up`"};
    return Facing{forward, normalized(level)};
  }
  const Vec3 carried = transported(before->up, before->forward, forward);
  if (std::abs(forward.y) < steep_sine && dot(carried, normalized(level)) > -0.5) {
    return Facing{forward, normalized(level)};
  }
  return Facing{forward, carried, Facing::Source::carried};
}

/// Carrying a normal round a loop leaves it a little askew. This spreads the correction evenly.
void spread_twist(std::span<Facing> facings, std::span<const SplineSpan> spans) {
  const auto chord = [&](std::size_t i) {
    return length(spans[i].centre.end - spans[i].centre.start);
  };
  for (std::size_t first = 0, last = 1; last < facings.size(); ++last) {
    if (facings[last].source == Facing::Source::carried) continue;
    const Facing& before = facings[last - 1];
    const Facing& end = facings[last];
    const double twist =
        twist_between(transported(before.up, before.forward, end.forward), end.up, end.forward);
    double whole = 0;
    for (std::size_t i = first; i < last; ++i) whole += chord(i);
    double run = 0;
    for (std::size_t i = first + 1; i < last; ++i) {
      run += chord(i - 1);
      facings[i].up = twisted(facings[i].up, facings[i].forward, twist * run / whole);
    }
    first = last;
  }
}

/// One for the start of each span, and one for the end of the last.
Result<std::vector<Facing>> face_points(std::span<const RoutePoint> points,
                                        std::span<const SplineSpan> spans,
                                        const PointNames& field) {
  std::vector<Facing> facings;
  for (std::size_t i = 0; i <= spans.size(); ++i) {
    const Vec3 rate = i < spans.size() ? spans[i].centre.start_rate : spans.back().centre.end_rate;
    const std::size_t point = i % points.size();
    const Result<Facing> facing =
        facing_at(points[point], normalized(rate, {0, 0, -1}), i == 0 ? nullptr : &facings.back());
    if (!facing) return facing.error().within(field(point));
    facings.push_back(*facing);
  }
  if (facings.back().source == Facing::Source::carried && facings.back().up.y < -0.1) {
    const auto upright = std::ranges::find_if(facings.rbegin(), facings.rend(), [](const auto& at) {
      return at.source != Facing::Source::carried;
    });
    return Error{field(static_cast<std::size_t>(facings.rend() - upright) % points.size()),
                 "the road is upside down from here to the end, so give `up` where it turns over"};
  }
  if (spans.size() == points.size()) facings.back() = facings.front();
  spread_twist(facings, spans);
  return facings;
}

void face_spans(std::span<SplineSpan> spans, std::span<const Facing> facings, bool closed) {
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const Facing& from = facings[i];
    const Facing& to = facings[i + 1];
    if (from.source == Facing::Source::level && to.source == Facing::Source::level) continue;
    spans[i].up = from.up;
    spans[i].twist.end =
        twist_between(transported(from.up, from.forward, to.forward), to.up, to.forward);
  }
  const auto knot = [](const SplineSpan& span) {
    return std::sqrt(length(span.centre.end - span.centre.start));
  };
  for (std::size_t i = closed ? 0 : 1; i < spans.size(); ++i) {
    SplineSpan& in = spans[(i + spans.size() - 1) % spans.size()];
    SplineSpan& out = spans[i];
    const double rate = monotone_rate(in.twist.end / knot(in), out.twist.end / knot(out));
    in.twist.end_rate = rate * knot(in);
    out.twist.start_rate = rate * knot(out);
  }
}

}  // namespace

Section SplineSpan::at(double u) const {
  const Vec3 forward = normalized(centre.rate(u));
  Vec3 normal{0, 1, 0};
  if (up) {
    normal =
        twisted(transported(*up, normalized(centre.start_rate), forward), forward, twist.at(u));
  }
  const Vec3 unbanked = normalized(cross(forward, normal), {});
  const double angle = bank.at(u);
  const Vec3 right = unbanked * cosine(angle) + cross(unbanked, forward) * sine(angle);
  return {centre.at(u), forward, right, cross(right, forward), width.at(u), wall_height.at(u), 0,
          point,        gap};
}

Result<std::vector<SplineSpan>> fit_spline(std::span<const RoutePoint> points, bool closed,
                                           const std::optional<SplineEnds>& ends,
                                           const PointNames& field) {
  std::vector<SplineSpan> spans;
  for (std::size_t point = 0; point + (closed ? 0 : 1) < points.size(); ++point) {
    spans.push_back(shape_span(points, closed, point));
  }
  straighten_at_gaps(spans, closed);
  follow_given_directions(spans, points);
  if (ends) {
    spans.front().centre.start_rate = ends->first * length(spans.front().centre.start_rate);
    spans.back().centre.end_rate = ends->last * length(spans.back().centre.end_rate);
  }
  const Result<std::vector<Facing>> facings = face_points(points, spans, field);
  if (!facings) return facings.error();
  face_spans(spans, *facings, closed);
  return spans;
}

}  // namespace pitwall

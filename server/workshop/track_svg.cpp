#include "server/workshop/track_svg.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "server/workshop/plan_canvas.hpp"
#include "server/workshop/relief.hpp"
#include "server/workshop/svg.hpp"
#include "sim/collision/zone_volume.hpp"
#include "sim/math/bounds.hpp"
#include "sim/race/checkpoints.hpp"
#include "sim/race/junctions.hpp"
#include "sim/race/zones.hpp"

namespace pitwall::cli {
namespace {

std::string_view surface_colour(const Material& surface) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> colours{
      {{"concrete", "#c9c5bb"},
       {"dirt", "#b98a5a"},
       {"grass", "#7fb069"},
       {"snow", "#e4e9f0"},
       {"ice", "#9fd8ef"}}};
  for (const auto& [name, colour] : colours) {
    if (find_material(name) == surface) return colour;
  }
  return "#8d9199";
}

/// By the effect that matters most to a car.
std::string_view zone_colour(const ZoneEffects& does) {
  if (does.out) return "#d61f1f";
  if (does.recharge > 0 || does.repair > 0) return "#12a150";
  if (does.conveyor != Vec3{}) return "#3a3f4a";
  if (does.push.x != 0 || does.push.z != 0) return "#ffc400";
  if (does.magnet != 0 || does.push.y != 0) return "#8a4dff";
  return does.drag > 0 ? "#2b8fe0" : "#1b1433";
}

class TrackDrawing : PlanCanvas {
 public:
  explicit TrackDrawing(const TrackSpec& track)
      : track_(track), route_(*Route::build(track)), places_(*Places::locate(track, route_)) {
    for (std::size_t way = 0; way < route_.ways(); ++way) {
      for (const Section& section : route_.way(way).sections()) {
        frame_.add(section.across(-1));
        frame_.add(section.across(1));
        lowest = std::min(lowest, section.centre.y);
        highest = std::max(highest, section.centre.y);
      }
    }
    em = std::max(frame_.half().x, frame_.half().z) / 40;
  }

  std::string draw(std::span<const Mishap> mishaps) {
    for (std::size_t way = 0; track_.road && way < route_.ways(); ++way) draw_road(route_.way(way));
    if (track_.road) {
      draw_walls();
      draw_relief();
    }
    for (const BodySpec& body : track_.bodies) {
      if (body.fixed) draw_body_at(body, body.pose, "fixed");
    }
    if (!track_.road) draw_relief();
    draw_zones();
    for (const BodySpec& body : track_.bodies) {
      if (!body.fixed) draw_moving_body(body);
    }
    for (std::size_t way = 0; way < route_.ways(); ++way) draw_route(route_.way(way));
    draw_checkpoints();
    draw_places();
    route_.has_lanes() ? draw_distances() : draw_route_points();
    for (const Mishap& mishap : mishaps) {
      dot_at(mishap.position, em / 2, "mishap");
      const Section road = route_.at(mishap.distance);
      label_beside(mishap.position, road.right, 0, mishap.kind, "mishap");
    }
    return document();
  }

 private:
  /// Calls `draw` with each longest run of sections over which `key` stays the same.
  template <class Key, class Draw>
  static void for_each_run(const Route& way, Key key, Draw draw) {
    const std::span<const Section> sections = way.sections();
    for (std::size_t first = 0, last = 1; last < sections.size(); ++last) {
      if (last + 1 < sections.size() && key(sections[last]) == key(sections[first])) continue;
      draw(sections.subspan(first, last - first + 1), key(sections[first]));
      first = last;
    }
  }

  void draw_road(const Route& way) {
    for_each_run(
        way,
        [&](const Section& s) {
          return s.gap ? "" : surface_colour(way.points()[s.point].surface);
        },
        [&](std::span<const Section> run, std::string_view colour) {
          if (colour.empty()) return;
          elements += fmt::format("<path class=\"road\" fill=\"{}\" d=\"{}\"/>\n", colour,
                                  path_of_road(run));
        });
  }

  /// Each bridge is drawn again, with a shadow, over the road and the walls that pass beneath it.
  void draw_relief() {
    for (std::size_t way = 0; way < route_.ways(); ++way) draw_heights(route_.way(way).sections());
    for (const Bridge& bridge : find_bridges(route_)) {
      const Route& way = route_.way(bridge.way);
      const std::vector<Section> deck = sections_between(way, bridge.from, bridge.to);
      for (const double side : {-1.0, 1.0}) line(edge_of(deck, side), "shadow");
      elements += fmt::format(
          "<path class=\"bridge\" fill=\"{}\" d=\"{}\"><title>a bridge from {}, {:.0f} mm above "
          "the road below</title></path>\n",
          surface_colour(way.points()[deck[0].point].surface), path_of_road(deck),
          xml_text(way.field(deck[0].point)), 1000 * bridge.clearance);
      for (const double side : {-1.0, 1.0}) line(edge_of(deck, side), "parapet");
      draw_heights(deck);
    }
  }

  /// The middle of the road, where none is built.
  void draw_route(const Route& way) {
    for_each_run(
        way, [](const Section& s) { return s.gap; },
        [&](std::span<const Section> run, bool gap) {
          if (gap || !track_.road) line(edge_of(run, 0), gap ? "gap" : "route");
        });
    if (way.name().empty() || way.has_lanes()) return;
    const Section middle = way.at(way.length() / 2);
    label(middle.centre, way.name(), "branch");
  }

  void draw_walls() {
    Junctions junctions(route_);
    for (std::uint32_t way = 0; way < route_.ways(); ++way) {
      for (const double side : {-1.0, 1.0}) draw_wall(junctions, way, side);
    }
  }

  void draw_wall(Junctions& junctions, std::uint32_t way, double side) {
    const Outline edge = edge_of(route_.way(way).sections(), side);
    Outline wall;
    for (std::uint32_t facet = 0; facet + 1 < edge.size(); ++facet) {
      const Result<std::vector<Interval>> standing = junctions.standing_wall({way, facet}, side);
      if (!standing) break;
      const auto at = [&](double share) {
        return edge[facet] + (edge[facet + 1] - edge[facet]) * share;
      };
      for (const Interval part : *standing) {
        if (!wall.empty() && length(wall.back() - at(part.from)) > 1e-6)
          line(std::exchange(wall, {}), "wall");
        if (wall.empty()) wall.push_back(at(part.from));
        wall.push_back(at(part.to));
      }
    }
    if (!wall.empty()) line(wall, "wall");
  }

  /// All faces go one way round, or those that overlap would cancel.
  static std::string path_of_face(Outline face) {
    if (cross(face[1] - face[0], face[2] - face[0]).y < 0) std::ranges::reverse(face);
    return path_of(face) + 'Z';
  }

  void draw_body_at(const BodySpec& body, const Pose& pose, std::string_view style) {
    std::string steps;
    for (Outline& face : faces_of(body, pose)) steps += path_of_face(std::move(face));
    elements += fmt::format("<path class=\"{}\" d=\"{}\"><title>{}</title></path>\n", style, steps,
                            xml_text(body.name));
  }

  /// A timed body also has the line that its origin follows, and a faint copy at steps along it.
  void draw_moving_body(const BodySpec& body) {
    if (!body.path) return draw_body_at(body, body.pose, "moving");
    constexpr int copies = 8;
    BodyPath once{body.path->keys, Repeat::once};
    Outline way{body.pose.position};
    for (const PathKey& key : once.keys) way.push_back(body.pose.position + key.move);
    for (int copy = 0; copy <= copies; ++copy) {
      once.phase = once.keys.back().time * copy / copies;
      draw_body_at(body, pose_on_path(body.pose, once, 0), "timed");
    }
    draw_body_at(body, pose_on_path(body.pose, *body.path, 0), "moving");
    line(way, "way");
  }

  void draw_zones() {
    WorldSpec world;
    if (place_zones(track_.zones, &route_, world)) return;
    for (std::size_t zone = 0; zone < world.zones.size(); ++zone) {
      const auto* stretch = std::get_if<RouteStretch>(&track_.zones[zone].place);
      draw_zone(world.zones[zone],
                stretch != nullptr && stretch->left + stretch->right > 0 ? 1 : -1);
    }
  }

  /// At the nearest clear place that is `reach` or more to either side, and first towards `side`,
  /// with a line back to `middle`.
  void label_beside(Vec3 middle, Vec3 side, double reach, std::string_view text,
                    std::string_view style) {
    const Vec3 aside = normalized(across(side, {0, 1, 0}), {1, 0, 0});
    Vec3 at = middle + aside * (reach + 2 * em);
    for (int step = 4; step < 24; ++step) {
      const Vec3 tried = middle + aside * ((step % 2 == 0 ? 1 : -1) * (reach + step * em / 2));
      if (!has_room(tried, text, route_)) continue;
      at = tried;
      break;
    }
    line({middle, at}, "leader");
    label(at, text, style);
    // The page has a margin of 4 em round the frame.
    const double overhang = std::max(box_of(at, text).half.x - 3.5 * em, 0.0);
    for (const double way : {-1.0, 1.0}) frame_.add(at + Vec3{way * overhang, 0, 0});
  }

  /// With its name on one `side`, and an arrow the way that it pushes, blows or conveys.
  void draw_zone(const Zone& zone, double side) {
    std::string steps;
    for (std::size_t cut = 0; cut + 1 < zone.cuts.size(); ++cut) {
      const std::array<Vec3, 4> a = corners_of(zone.cuts[cut]);
      const std::array<Vec3, 4> b = corners_of(zone.cuts[cut + 1]);
      for (std::size_t i = 0; i < 4; ++i) {
        steps += path_of_face({a[i], a[(i + 1) % 4], b[(i + 1) % 4], b[i]});
      }
      for (const auto& end : {a, b}) steps += path_of_face({end.begin(), end.end()});
    }
    const ZoneEffects& does = zone.effects;
    elements += fmt::format("<path class=\"zone\" fill=\"{}\" d=\"{}\"><title>{}</title></path>\n",
                            zone_colour(does), steps, xml_text(zone.name));

    const ZoneCut& before = zone.cuts[(zone.cuts.size() - 1) / 2];
    const Vec3 middle = (before.pose.position + zone.cuts[zone.cuts.size() / 2].pose.position) / 2;
    label_beside(middle, rotate(before.pose.rotation, {side, 0, 0}), before.width / 2, zone.name,
                 "name");
    for (const Vec3 effect : {does.push, does.wind, does.conveyor}) {
      const Vec3 level = across(rotate(before.pose.rotation, normalized(effect, {})), {0, 1, 0});
      if (length(level) < 0.3) continue;
      const Vec3 ahead = normalized(level) * (0.6 * em);
      const Vec3 barb = cross(ahead, {0, 0.5, 0});
      line({middle - ahead, middle + ahead, middle + barb, middle + ahead, middle - barb}, "way");
    }
  }

  void draw_checkpoints() {
    const Checkpoints checkpoints(route_, 1, places_.checkpoints);
    for (std::size_t way = 0; way < route_.ways(); ++way) {
      const std::span<const Section> windows = checkpoints.windows(way);
      for (const Section& window : windows) {
        const bool is_end = &window == &windows.front() || &window == &windows.back();
        if (is_end && way > 0) continue;
        line({window.across(-1), window.across(1)}, is_end ? "line" : "checkpoint");
      }
    }
    const Section& start = route_.sections().front();
    const Vec3 tail = start.across(-1) - start.right * em;
    const Vec3 tip = tail + start.forward * (3 * em);
    const Vec3 barb = tip - start.forward * em;
    line({tail, tip, barb - start.right * (em / 2), barb + start.right * (em / 2), tip}, "line");
  }

  void draw_places() {
    for (const Vec3 slot : track_.grid) dot_at(slot, em / 5, "grid");
    for (const Vec3 place : track_.respawns) dot_at(place, em / 3, "respawn");
  }

  /// Along the first lane, once round: the lap passes each place again in the other lanes.
  void draw_distances() {
    double once_round = route_.length();
    for (const LaneSpec& lane : track_.lanes) {
      if (lane.route != 0 || lane.point == 0) continue;
      const auto start = std::ranges::find(route_.sections(), lane.point, &Section::point);
      if (start != route_.sections().end()) once_round = std::min(once_round, start->distance);
    }
    const double step = round_axis_limit(once_round / 16);
    for (int mark = 1; (mark + 0.5) * step < once_round; ++mark) {
      const Section road = route_.at(mark * step);
      dot_at(road.centre, em / 6, "distance");
      label_beside(road.centre, -road.right, 0, fmt::format("{:g} m", mark * step), "point");
    }
  }

  /// Numbers as many as there is room for, since messages go by them.
  void draw_route_points() {
    double room_from = 0;
    std::size_t next = 0;
    for (const Section& section : route_.sections()) {
      if (section.point != next) continue;
      ++next;
      dot_at(section.centre, em / 12, "point");
      if (section.distance < room_from) continue;
      const std::string number = std::to_string(section.point);
      for (const double side : {1.0, -1.0}) {
        const Vec3 at = section.across(side) + section.right * (side * 1.4 * em);
        if (!has_room(at, number, route_)) continue;
        label(at, number, "point");
        room_from = section.distance + 5 * em;
        break;
      }
    }
  }

  std::string document() {
    Vec3 size = frame_.half() * 2 + Vec3{8, 0, 10} * em;
    const double width = std::max(size.x, 40 * em);
    const Vec3 corner = frame_.centre() - Vec3{width, 0, size.z} / 2;
    if (!is_level()) {
      draw_profile(route_, corner + Vec3{6 * em, 0, size.z}, {width - 9 * em, 0, 7 * em});
      size.z += 10 * em;
    }
    const std::string title = fmt::format("{}: {:.1f} m", track_.name, route_.length());
    label(corner + Vec3{width / 2, 0, 1.5 * em}, title, "title");
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="{0:.3f} {1:.3f} {2:.3f} {3:.3f}" width="{4:.0f}" height="{5:.0f}">
<title>{6}</title>
<style>
path {{ stroke-width: {7:.4f}px; stroke-linejoin: round }}
text {{ font: 12px sans-serif; text-anchor: middle; stroke: #fff; stroke-width: 6px; paint-order: stroke }}
.wall, .parapet, .shadow, .line, .checkpoint, .route, .gap, .leader {{ fill: none; stroke: #222 }}
.shadow {{ stroke-opacity: 0.35; stroke-width: {10:.4f}px }}
.height {{ fill: none }}
.checkpoint, .leader {{ stroke-opacity: 0.2 }}
.distance {{ fill: #fff }}
.line, .route {{ stroke: #1558d6 }}
.gap {{ stroke: #d61f1f; stroke-dasharray: {8:.4f} }}
.grid, .branch {{ fill: #1558d6 }}
.respawn {{ fill: #1e9e4a }}
.fixed {{ fill: #d8d2c4; stroke: #8a8272; opacity: 0.7 }}
.moving {{ fill: #f28c00; stroke: #f28c00; stroke-width: {8:.4f}px }}
.timed {{ fill: #f28c00; opacity: 0.2 }}
.zone {{ opacity: 0.55 }}
.way {{ fill: none; stroke: #222 }}
.point, .name {{ fill: #444 }}
.mishap {{ fill: #d61f1f }}
</style>
<rect x="{0:.3f}" y="{1:.3f}" width="{2:.3f}" height="{3:.3f}" fill="#fff"/>
{9}</svg>
)",
        corner.x, corner.z, width, size.z, width / em * 12, size.z / em * 12, xml_text(title),
        em / 14, em / 4, elements, 0.7 * em);
  }

  const TrackSpec& track_;
  Route route_;
  Places places_;
  Bounds frame_;
};

}  // namespace

std::string track_svg(const TrackSpec& track, std::span<const Mishap> mishaps) {
  return TrackDrawing(track).draw(mishaps);
}

}  // namespace pitwall::cli

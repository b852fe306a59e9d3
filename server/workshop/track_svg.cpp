#include "server/workshop/track_svg.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "sim/math/bounds.hpp"
#include "sim/race/checkpoints.hpp"
#include "sim/race/junctions.hpp"

namespace pitwall::cli {
namespace {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
  }
  return escaped;
}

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

using Outline = std::vector<Vec3>;

/// The faces of a shape in its own frame. A round shape is drawn as the box round it.
struct ShapeFaces {
  std::vector<Outline> operator()(const Box& box) const {
    const Vec3 half = box.size / 2;
    const std::array<Vec3, 3> axes{{{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
    std::vector<Outline> faces;
    for (std::size_t i = 0; i < 6; ++i) {
      const Vec3 middle = i < 3 ? axes[i] : -axes[i % 3];
      const Vec3 u = axes[(i + 1) % 3];
      const Vec3 v = axes[(i + 2) % 3];
      faces.push_back({middle - u - v, middle + u - v, middle + u + v, middle - u + v});
    }
    return faces;
  }
  auto operator()(const Sphere& s) const { return (*this)(Box{Vec3{2, 2, 2} * s.radius}); }
  auto operator()(const Cylinder& c) const {
    return (*this)(Box{{c.width, 2 * c.radius, 2 * c.radius}});
  }
  auto operator()(const Capsule& c) const {
    return (*this)(Cylinder{c.radius, c.length + 2 * c.radius});
  }
  auto operator()(const Hull& hull) const { return indexed(hull.vertices, hull.faces); }
  auto operator()(const Mesh& mesh) const { return indexed(mesh.vertices(), mesh.triangles()); }

  template <class Faces>
  static std::vector<Outline> indexed(std::span<const Vec3> vertices, const Faces& corners) {
    std::vector<Outline> faces;
    for (const auto& face : corners) {
      Outline& outline = faces.emplace_back();
      for (const std::uint32_t corner : face) outline.push_back(vertices[corner]);
    }
    return faces;
  }
};

class TrackDrawing {
 public:
  explicit TrackDrawing(const TrackSpec& track)
      : track_(track), route_(*Route::build(track)), places_(*Places::locate(track, route_)) {
    for (std::size_t way = 0; way < route_.ways(); ++way) {
      for (const Section& section : route_.way(way).sections()) {
        frame_.add(section.across(-1));
        frame_.add(section.across(1));
      }
    }
    em_ = std::max(frame_.half().x, frame_.half().z) / 40;
  }

  std::string draw(std::span<const Mishap> mishaps) {
    for (std::size_t way = 0; track_.road && way < route_.ways(); ++way) draw_road(route_.way(way));
    for (const BodySpec& body : track_.bodies) draw_body(body);
    for (std::size_t way = 0; way < route_.ways(); ++way) draw_route(route_.way(way));
    if (track_.road) draw_walls();
    draw_checkpoints();
    draw_places();
    draw_route_points();
    for (const Mishap& mishap : mishaps) {
      dot_at(mishap.position, em_ / 2, "mishap");
      label(mishap.position + Vec3{0, 0, -em_}, mishap.kind, "mishap");
    }
    return document();
  }

 private:
  static std::string path_of(const Outline& points) {
    std::string steps;
    for (const Vec3 p : points) {
      steps += fmt::format("{}{:.3f} {:.3f}", steps.empty() ? 'M' : 'L', p.x, p.z);
    }
    return steps;
  }

  void line(const Outline& points, std::string_view style) {
    body_ += fmt::format("<path class=\"{}\" d=\"{}\"/>\n", style, path_of(points));
  }
  void dot_at(Vec3 at, double radius, std::string_view style) {
    body_ += fmt::format("<circle class=\"{}\" cx=\"{:.3f}\" cy=\"{:.3f}\" r=\"{:.3f}\"/>\n", style,
                         at.x, at.z, radius);
  }
  // Renderers round a font's size, so text is laid out large and scaled down.
  void label(Vec3 at, std::string_view text, std::string_view style) {
    body_ += fmt::format(
        "<text class=\"{}\" transform=\"translate({:.3f} {:.3f}) scale({:.5f})\" "
        "y=\"4\">{}</text>\n",
        style, at.x, at.z, em_ / 12, xml_text(text));
  }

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

  static Outline edge_of(std::span<const Section> run, double side) {
    Outline edge;
    for (const Section& section : run) edge.push_back(section.across(side));
    return edge;
  }

  void draw_road(const Route& way) {
    for_each_run(
        way,
        [&](const Section& s) {
          return s.gap ? "" : surface_colour(way.points()[s.point].surface);
        },
        [&](std::span<const Section> run, std::string_view colour) {
          if (colour.empty()) return;
          Outline outline = edge_of(run, -1);
          const Outline right = edge_of(run, 1);
          outline.insert(outline.end(), right.rbegin(), right.rend());
          body_ += fmt::format("<path class=\"road\" fill=\"{}\" d=\"{}Z\"/>\n", colour,
                               path_of(outline));
        });
  }

  /// The middle of the road, where none is built.
  void draw_route(const Route& way) {
    for_each_run(
        way, [](const Section& s) { return s.gap; },
        [&](std::span<const Section> run, bool gap) {
          if (gap || !track_.road) line(edge_of(run, 0), gap ? "gap" : "route");
        });
    if (way.name().empty()) return;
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

  void draw_body(const BodySpec& body) {
    std::string steps;
    for (const Shape& shape : body.shapes) {
      for (Outline& face : std::visit(ShapeFaces{}, shape.geometry)) {
        for (Vec3& corner : face) corner = body.pose * (shape.pose * corner);
        // All one way round, or overlapping faces would cancel.
        if (cross(face[1] - face[0], face[2] - face[0]).y < 0) std::ranges::reverse(face);
        steps += path_of(face) + 'Z';
      }
    }
    body_ += fmt::format("<path class=\"{}\" d=\"{}\"><title>{}</title></path>\n",
                         body.fixed ? "fixed" : "moving", steps, xml_text(body.name));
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
    const Vec3 tail = start.across(-1) - start.right * em_;
    const Vec3 tip = tail + start.forward * (3 * em_);
    const Vec3 barb = tip - start.forward * em_;
    line({tail, tip, barb - start.right * (em_ / 2), barb + start.right * (em_ / 2), tip}, "line");
  }

  void draw_places() {
    for (const Vec3 slot : track_.grid) dot_at(slot, em_ / 5, "grid");
    for (const Vec3 place : track_.respawns) dot_at(place, em_ / 3, "respawn");
  }

  /// Numbers as many as there is room for, since messages go by them.
  void draw_route_points() {
    double room_from = 0;
    std::size_t next = 0;
    for (const Section& section : route_.sections()) {
      if (section.point != next) continue;
      ++next;
      dot_at(section.centre, em_ / 12, "point");
      if (section.distance < room_from) continue;
      room_from = section.distance + 5 * em_;
      label(section.across(1) + section.right * (1.4 * em_), std::to_string(section.point),
            "point");
    }
  }

  std::string document() {
    const Vec3 size = frame_.half() * 2 + Vec3{8, 0, 10} * em_;
    const double width = std::max(size.x, 40 * em_);
    const Vec3 corner = frame_.centre() - Vec3{width, 0, size.z} / 2;
    const std::string title = fmt::format("{}: {:.1f} m", track_.name, route_.length());
    label(corner + Vec3{width / 2, 0, 1.5 * em_}, title, "title");
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="{0:.3f} {1:.3f} {2:.3f} {3:.3f}" width="{4:.0f}" height="{5:.0f}">
<title>{6}</title>
<style>
path {{ stroke-width: {7:.4f}px; stroke-linejoin: round }}
text {{ font: 12px sans-serif; text-anchor: middle }}
.wall, .line, .checkpoint, .route, .gap {{ fill: none; stroke: #222 }}
.checkpoint {{ stroke-opacity: 0.2 }}
.line, .route {{ stroke: #1558d6 }}
.gap {{ stroke: #d61f1f; stroke-dasharray: {8:.4f} }}
.grid, .branch {{ fill: #1558d6 }}
.respawn {{ fill: #1e9e4a }}
.fixed {{ fill: #d8d2c4; stroke: #8a8272; opacity: 0.7 }}
.moving {{ fill: #f28c00; stroke: #f28c00; stroke-width: {8:.4f}px }}
.point {{ fill: #444 }}
.mishap {{ fill: #d61f1f }}
</style>
<rect x="{0:.3f}" y="{1:.3f}" width="{2:.3f}" height="{3:.3f}" fill="#fff"/>
{9}</svg>
)",
        corner.x, corner.z, width, size.z, width / em_ * 12, size.z / em_ * 12, xml_text(title),
        em_ / 14, em_ / 4, body_);
  }

  const TrackSpec& track_;
  Route route_;
  Places places_;
  Bounds frame_;
  double em_ = 0;  ///< The height of text, in metres.
  std::string body_;
};

}  // namespace

std::string track_svg(const TrackSpec& track, std::span<const Mishap> mishaps) {
  return TrackDrawing(track).draw(mishaps);
}

}  // namespace pitwall::cli

#include "server/content/pieces/piece_course.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace pitwall {
namespace {

constexpr double closing_angle_deg = 0.05;
constexpr std::size_t max_course_points = 20'000;

/// In words: where the last piece ends, as a car on the start line sees it.
MaybeError check_closed(const Pose& end) {
  const Vec3 forward = rotate(end.rotation, {0, 0, -1});
  const Vec3 up = rotate(end.rotation, {0, 1, 0});
  const double turn = degrees(arctangent(forward.x, -forward.z));
  const double tilt = degrees(arctangent(length(cross(up, {0, 1, 0})), up.y));
  if (length(end.position) <= closing_tolerance && std::abs(turn) <= closing_angle_deg &&
      tilt <= closing_angle_deg) {
    return std::nullopt;
  }
  std::string gap;
  const auto tell = [&](double amount, double least, std::string_view unit, const char* positive,
                        const char* negative) {
    if (std::abs(amount) < least) return;
    gap += fmt::format("{}{:.{}f} {} {}", gap.empty() ? "" : ", ", std::abs(amount),
                       unit == "mm" ? 0 : 1, unit, amount > 0 ? positive : negative);
  };
  tell(1000 * end.position.z, 0.5, "mm", "short", "too far");
  tell(1000 * end.position.x, 0.5, "mm", "to the right", "to the left");
  tell(1000 * end.position.y, 0.5, "mm", "too high", "too low");
  tell(turn, closing_angle_deg, "deg", "turned to the right", "turned to the left");
  tell(tilt, closing_angle_deg, "deg", "from level", "");
  return Error{"pieces", fmt::format("do not close: there is a gap of {:.0f} mm, and seen from the "
                                     "start line the last piece ends {}; set \"closed\" to false "
                                     "for a course from point to point",
                                     1000 * length(end.position), gap)};
}

class LaneLayer {
 public:
  LaneLayer(std::span<const Piece> pieces, std::span<const RoutePoint> finishes,
            const LaneLayout& lanes, bool closed)
      : finishes_(finishes), lanes_(lanes), closed_(closed), starts_(place_pieces(pieces, lanes)) {
    for (const Piece& piece : pieces) shapes_.push_back(shape_piece(piece, lanes));
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      runs_.push_back(runs_.back() + length(shapes_[i].end.position));
    }
  }

  [[nodiscard]] const Pose& end() const { return starts_.back(); }

  [[nodiscard]] std::size_t points() const {
    std::size_t count = 0;
    for (const PieceShape& shape : shapes_) {
      for (const std::vector<StrandPoint>& lane : shape.lanes) count += lane.size() - 1;
    }
    return count;
  }

  /// Adds the way from the start line to the end of the last piece. Gives the lane that it ends in.
  std::uint32_t follow(std::uint32_t lane, std::vector<RoutePoint>& route,
                       std::vector<std::size_t>& pieces) const {
    for (std::size_t piece = 0; piece < shapes_.size(); ++piece) {
      const std::vector<StrandPoint>& points = shapes_[piece].lanes[lane];
      const bool is_finish = !closed_ && piece + 1 == shapes_.size();
      for (std::size_t i = 0; i + (is_finish ? 0 : 1) < points.size(); ++i) {
        route.push_back(placed(piece, points[i]));
      }
      pieces.resize(route.size(), piece);
      if (shapes_[piece].changes_lanes) lane = (lane + 1) % lanes_.count;
    }
    return lane;
  }

 private:
  [[nodiscard]] RoutePoint placed(std::size_t piece, const StrandPoint& local) const {
    const Pose& start = starts_[piece];
    RoutePoint point = finishes_[piece];
    point.position = start * local.position;
    point.width = lanes_.width;
    point.forward = rotate(start.rotation, local.forward);
    point.gap = local.gap;
    if (const Vec3 up = rotate(start.rotation, local.up); up.y < 1 - 1e-12) point.up = up;
    if (closed_) {
      const Vec3 chord = shapes_[piece].end.position;
      const double run = runs_[piece] + dot(local.position, normalized(chord));
      point.position -= end().position * (run / runs_.back());
    }
    return point;
  }

  std::span<const RoutePoint> finishes_;
  LaneLayout lanes_;
  bool closed_;
  std::vector<Pose> starts_;
  std::vector<PieceShape> shapes_;
  std::vector<double> runs_{0};  ///< To the start of each piece, along their chords.
};

}  // namespace

std::vector<Pose> place_pieces(std::span<const Piece> pieces, const LaneLayout& lanes) {
  std::vector<Pose> starts{Pose{}};
  for (const Piece& piece : pieces) {
    const Pose end = starts.back() * shape_piece(piece, lanes).end;
    starts.push_back({end.position, normalized(end.rotation)});
  }
  return starts;
}

Result<PiecesOfPoints> lay_pieces(std::span<const Piece> pieces,
                                  std::span<const RoutePoint> finishes, const LaneLayout& lanes,
                                  TrackSpec& track) {
  const LaneLayer layer(pieces, finishes, lanes, track.closed);
  if (auto error = track.closed ? check_closed(layer.end()) : std::nullopt) return *error;
  if (layer.points() > max_course_points) {
    return Error{"pieces", fmt::format("are too many: their lanes need {} route points, and the "
                                       "most is {}",
                                       layer.points(), max_course_points)};
  }

  track.lanes.resize(lanes.count);
  std::vector<std::vector<RoutePoint>> routes;
  PiecesOfPoints owners;
  std::vector<bool> laid(lanes.count);
  for (std::uint32_t first = 0; first < lanes.count; ++first) {
    if (laid[first]) continue;
    std::vector<RoutePoint>& route = routes.emplace_back();
    owners.emplace_back();
    std::uint32_t lane = first;
    do {
      laid[lane] = true;
      track.lanes[lane] = {static_cast<std::uint32_t>(routes.size() - 1),
                           static_cast<std::uint32_t>(route.size())};
      lane = layer.follow(lane, route, owners.back());
    } while (track.closed && lane != first);
  }
  track.route = routes.front();
  track.lane_routes.assign(routes.begin() + 1, routes.end());
  return owners;
}

}  // namespace pitwall

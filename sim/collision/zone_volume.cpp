#include "sim/collision/zone_volume.hpp"

#include "sim/math/assert.hpp"

namespace pitwall {
namespace {

ZoneVolume::Cell cell_between(const ZoneCut& from, const ZoneCut& to) {
  const Mat3 first = matrix_of(normalized(from.pose.rotation));
  const Mat3 last = matrix_of(normalized(to.pose.rotation));
  ZoneVolume::Cell cell;
  const Vec3 back = normalized(from.pose.position - to.pose.position, first.z);
  const Vec3 up = normalized(across(first.y + last.y, back), first.y);
  cell.axes = {cross(up, back), up, back};
  // Neighbours share these two exactly, so that a path meets no crack between them.
  cell.planes[4] = {first.z, dot(first.z, from.pose.position)};
  cell.planes[5] = {-last.z, -dot(last.z, to.pose.position)};
  const std::array<Vec3, 4> behind = corners_of(from);
  const std::array<Vec3, 4> ahead = corners_of(to);
  const std::array<Vec3, 4> outside{-up, cell.axes.x, up, -cell.axes.x};
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t j = (i + 1) % 4;
    Vec3 outward = normalized(cross(ahead[i] - behind[j], ahead[j] - behind[i]), outside[i]);
    if (dot(outward, outside[i]) < 0) outward = -outward;
    cell.planes[i] = {outward, dot(outward, behind[i] + behind[j] + ahead[i] + ahead[j]) / 4};
  }
  return cell;
}

}  // namespace

std::array<Vec3, 4> corners_of(const ZoneCut& cut) {
  const Frame frame = frame_of({cut.pose.position, normalized(cut.pose.rotation)});
  const double x = cut.width / 2;
  const double y = cut.height / 2;
  return {frame * Vec3{-x, -y, 0}, frame * Vec3{x, -y, 0}, frame * Vec3{x, y, 0},
          frame * Vec3{-x, y, 0}};
}

double ZoneVolume::Cell::share_of(Vec3 from, Vec3 travel) const {
  double enters = 0;
  double leaves = 1;
  for (const auto& [outward, offset] : planes) {
    const double start = dot(outward, from) - offset;
    const double end = start + dot(outward, travel);
    if (start > 0 && end > 0) return 0;
    if (start > 0) enters = std::max(enters, start / (start - end));
    if (end > 0) leaves = std::min(leaves, start / (start - end));
  }
  return std::max(leaves - enters, 0.0);
}

ZoneVolume::ZoneVolume(std::span<const ZoneCut> cuts) {
  PITWALL_ASSERT(cuts.size() >= 2);
  const std::size_t count = cuts.size() - 1;
  tree_.resize(2 * count);
  for (std::size_t i = 0; i < count; ++i) {
    cells_.push_back(cell_between(cuts[i], cuts[i + 1]));
    for (const ZoneCut& cut : cuts.subspan(i, 2)) {
      for (const Vec3 corner : corners_of(cut)) tree_[count + i].add(corner);
    }
  }
  for (std::size_t node = count - 1; node > 0; --node) {
    tree_[node] = tree_[2 * node];
    tree_[node].add(tree_[2 * node + 1]);
  }
}

bool ZoneVolume::meets(Vec3 from, Vec3 travel, int& tests) const {
  bool met = false;
  trace(from, travel, tests, [&](const Cell& /*cell*/, double /*share*/) { met = true; });
  return met;
}

}  // namespace pitwall

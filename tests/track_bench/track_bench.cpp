// Models built-in tracks as GLB meshes of nearly 500,000 triangles, and times baking them and
// racing on them against the same shape in few triangles.
#include <algorithm>
#include <ctime>

#include "pitwall/protocol/content.hpp"
#include "pitwall/sim/race.hpp"
#include "server/base/files.hpp"
#include "server/base/json_writer.hpp"
#include "server/content/content.hpp"
#include "sim/race/route.hpp"
#include "tests/server/content/glb_writer.hpp"

namespace pitwall::testing {
namespace {

constexpr double most_bake_s = 5;
constexpr double most_frame_ratio = 1.5;
constexpr int timed_frames = 1500;

template <class T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message());
  return *std::move(result);
}

/// Processor time, so that other work on the machine does not count.
double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// The road and walls, with each of the route's facets cut into cells of about `cell` metres.
std::array<SubMesh, 2> model_course(const Route& route, double cell) {
  const std::span<const Section> sections = route.sections();
  const auto cuts = [&](double size) { return static_cast<std::uint32_t>(size / cell) + 1; };
  std::vector<std::pair<std::size_t, double>> rows{{0, 0}};
  for (std::size_t i = 0; i + 1 < sections.size(); ++i) {
    const std::uint32_t count = cuts(sections[i + 1].distance - sections[i].distance);
    for (std::uint32_t k = 1; k <= count; ++k) rows.emplace_back(i, 1.0 * k / count);
  }
  const auto point = [&](std::uint32_t row, double side, double height) {
    const auto on = [&](const Section& s) {
      return s.across(side) + s.up * (s.wall_height * height);
    };
    const auto [facet, share] = rows[row];
    return on(sections[facet]) * (1 - share) + on(sections[facet + 1]) * share;
  };
  const auto row_count = static_cast<std::uint32_t>(rows.size() - 1);
  const std::uint32_t strips = cuts(sections[0].width);
  const std::uint32_t courses = cuts(sections[0].wall_height);
  std::array<SubMesh, 2> meshes;
  add_sheet(meshes[0], row_count, strips,
            [&](auto row, auto column) { return point(row, 2.0 * column / strips - 1, 0); });
  for (const double side : {-1.0, 1.0}) {
    add_sheet(meshes[1], row_count, courses,
              [&](auto row, auto column) { return point(row, side, 1.0 * column / courses); });
  }
  return meshes;
}

std::size_t triangles_in(const std::array<SubMesh, 2>& meshes) {
  return meshes[0].triangles.size() + meshes[1].triangles.size();
}

std::array<SubMesh, 2> finest_course(const Route& route) {
  double cell = std::sqrt(2 * route.length() * route.sections()[0].width / Mesh::max_triangles);
  while (triangles_in(model_course(route, cell)) > Mesh::max_triangles) cell *= 1.005;
  return model_course(route, cell);
}

std::string write_track(const std::filesystem::path& folder, const TrackSpec& track,
                        const std::array<SubMesh, 2>& meshes) {
  JsonArray route;
  for (const RoutePoint& point : track.route) {
    route.add(JsonObject().add("position", point.position).add("width", point.width));
  }
  const std::string json = fmt::format(
      R"({{"road": false, "closed": {}, "route": {}, "bodies": [
      {{"name": "road", "fixed": true, "material": "asphalt", "shapes": [{{"mesh": "road.glb"}}]}},
      {{"name": "wall", "fixed": true, "material": "pe", "shapes": [{{"mesh": "wall.glb"}}]}}]}})",
      track.closed, route.text());
  for (const auto& [name, bytes] :
       {std::pair("road.glb", GlbWriter::glb_of(meshes[0])),
        std::pair("wall.glb", GlbWriter::glb_of(meshes[1])), std::pair("fine.track.json", json)}) {
    if (const auto error = write_file(folder / name, bytes))
      throw std::runtime_error(error->message());
  }
  return folder / "fine.track.json";
}

/// The mean frame of 8 cars on each track, in ms. The races take turns, so that both meet the same
/// state of the machine.
std::array<double, 2> frame_ms(const std::array<TrackSpec, 2>& tracks) {
  const std::vector<CarSpec> cars(8, or_throw(load_car("control")));
  std::array races{or_throw(Race::create({.track = tracks[0], .cars = cars})),
                   or_throw(Race::create({.track = tracks[1], .cars = cars}))};
  std::array<double, 2> spent{};
  for (int frames = 0; frames < timed_frames; frames += 10) {
    for (std::size_t i = 0; i < 2; ++i) {
      while (!races[i].started()) races[i].step({});
      const double start = cpu_seconds();
      for (int frame = 0; frame < 10; ++frame) races[i].step({});
      spent[i] += (cpu_seconds() - start) * 1000 / timed_frames;
    }
  }
  return spent;
}

bool measure(const std::filesystem::path& folder, const std::string& name) {
  TrackSpec coarse =
      or_throw(load_track(PITWALL_SOURCE_DIR "/tests/scenes/inputs/" + name + ".track.json"));
  coarse.bodies.clear();
  coarse.joints.clear();
  for (RoutePoint& point : coarse.route) {
    point.surface = *find_material("asphalt");
    point.wall = *find_material("pe");
  }
  const auto meshes = finest_course(or_throw(Route::build(coarse)));
  const std::string path = write_track(folder, coarse, meshes);

  const double start = cpu_seconds();
  const TrackSpec fine = or_throw(load_track(path));
  const Content baked = bake_track(fine);
  const double bake_s = cpu_seconds() - start;

  std::size_t kept = 0;
  for (const BodySpec& body : fine.bodies) {
    kept += std::get<Mesh>(body.shapes[0].geometry).triangles().size();
  }
  const auto [coarse_ms, fine_ms] = frame_ms({coarse, fine});
  fmt::print(
      "{}: {} triangles bake to {} in {:.2f} s; a frame takes {:.3f} ms, {:.2f} times the "
      "coarse track's {:.3f} ms\n",
      name, triangles_in(meshes), kept, bake_s, fine_ms, fine_ms / coarse_ms, coarse_ms);
  return bake_s < most_bake_s && fine_ms <= most_frame_ratio * coarse_ms;
}

}  // namespace
}  // namespace pitwall::testing

int main(int count, char** arguments) try {
  if (count != 2) throw std::runtime_error("usage: track_bench FOLDER_FOR_ITS_FILES");
  bool met = true;
  for (const char* name : {"ring", "pass", "hills"}) {
    met = pitwall::testing::measure(arguments[1], name) && met;
  }
  return met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

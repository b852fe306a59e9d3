// Races on seeded tracks, watched by an oracle that knows only how each track was drawn.
#include <random>

#include "tests/scenes/races.hpp"

namespace pitwall::test {
namespace {

class Draws {
 public:
  explicit Draws(std::uint64_t seed) : bits_(seed) {}
  double between(double least, double most) {
    return least + (most - least) * static_cast<double>(bits_() >> 11) * 0x1p-53;
  }
  bool chance(double share) { return between(0, 1) < share; }

 private:
  std::mt19937_64 bits_;
};

struct Block {
  Vec3 middle;
  Vec3 size;

  [[nodiscard]] bool holds(Vec3 point) const {
    const Vec3 off = point - middle;
    return std::abs(off.x) < size.x / 2 && std::abs(off.y) < size.y / 2 &&
           std::abs(off.z) < size.z / 2;
  }
};

Mesh hollow_box(Vec3 size) {
  std::vector<Vec3> corners;
  for (const double z : {-0.5, 0.5}) {
    for (const double y : {-0.5, 0.5}) {
      for (const double x : {-0.5, 0.5}) corners.push_back({x * size.x, y * size.y, z * size.z});
    }
  }
  const std::vector<Mesh::Triangle> faces{{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6},
                                          {0, 1, 4}, {1, 5, 4}, {2, 6, 3}, {3, 6, 7},
                                          {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};
  return required(Mesh::build(corners, faces));
}

/// A straight, or a figure of eight that crosses itself on the level or on a bridge. It has holes,
/// missing walls, obstacles, and a floor a little way below.
struct DrawnTrack {
  explicit DrawnTrack(std::uint64_t seed) {
    Draws draw(seed);
    width = draw.between(0.3, 0.6);
    const bool eight = spec.closed = seed % 2 == 0;
    const double bridge = eight && draw.chance(0.5) ? 0.15 : 0;
    const int points = eight ? 128 : 48;
    for (int i = 0; i < points; ++i) {
      const double turn = 2 * pi * i / points + 1;
      const Vec3 on_eight{6 * std::cos(turn), bridge * (1 + std::sin(turn)),
                          2.5 * std::sin(2 * turn)};
      spec.route.push_back({eight ? on_eight : Vec3{0, 0, -0.3 * i}, width, 0, 0.08,
                            *find_material("asphalt"), *find_material("pe")});
    }
    const auto anywhere = [&] { return static_cast<std::size_t>(draw.between(10, points - 8)); };
    const std::size_t hole = anywhere();
    for (std::size_t i = hole; i < hole + 1 + seed % 3; ++i) spec.route[i].gap = true;
    const std::size_t ledge = anywhere();
    for (std::size_t i = ledge; i < ledge + 6; ++i) spec.route[i].wall_height = 0;

    add_block({{0, -draw.between(0.3, 0.9) * width - 0.05, -5}, {30, 0.1, 30}}, false);
    for (int i = 0; i < 4; ++i) {
      const Vec3 aside{draw.between(-0.5, 0.5) * width, 0.05, draw.between(-0.5, 0.5) * width};
      const Vec3 size{draw.between(0.05, 0.3), 0.2, draw.between(0.05, 0.4)};
      // The first is on the grid.
      add_block({spec.route[i == 0 ? 3 : anywhere()].position + aside, i == 0 ? size * 0.5 : size},
                draw.chance(0.5));
    }
    spec.bodies.push_back({.name = "crate",
                           .pose = {spec.route[anywhere()].position + Vec3{0, 0.06, 0}},
                           .shapes = {{{}, Box{{crate, crate, crate}}}},
                           .mass = 2});
    for (std::size_t i = 0; i < segments(); ++i) starts.push_back(starts.back() + length(step(i)));
  }

  void add_block(const Block& block, bool as_mesh) {
    blocks.push_back(block);
    spec.bodies.push_back(
        {.name = "block" + std::to_string(blocks.size()),
         .pose = {block.middle},
         .shapes = {as_mesh ? Shape{{}, hollow_box(block.size)} : Shape{{}, Box{block.size}}},
         .fixed = true});
  }

  [[nodiscard]] std::size_t segments() const { return spec.route.size() - (spec.closed ? 0 : 1); }
  [[nodiscard]] Vec3 step(std::size_t i) const {
    return spec.route[(i + 1) % spec.route.size()].position - spec.route[i].position;
  }
  /// From the nearest point on the chord of a segment.
  [[nodiscard]] Vec3 offset(std::size_t i, Vec3 point) const {
    const Vec3 from = point - spec.route[i].position;
    return from - step(i) * std::clamp(dot(from, step(i)) / dot(step(i), step(i)), 0.0, 1.0);
  }
  [[nodiscard]] bool has_road_under(Vec3 tire) const {
    for (std::size_t i = 0; i < segments(); ++i) {
      const Vec3 off = offset(i, tire);
      const double along = dot(off, normalized(step(i)));
      const std::size_t beyond = (i + (along > 0 ? 1 : segments() - 1)) % segments();
      if (spec.route[i].gap || (std::abs(along) > 0.005 && spec.route[beyond].gap)) continue;
      if (std::hypot(off.x, off.z) < width / 2 + 0.01 && off.y > 0.005 && off.y < 0.025)
        return true;
    }
    return false;
  }

  static constexpr double crate = 0.1;
  TrackSpec spec{"drawn"};
  double width = 0;
  std::vector<Block> blocks;
  std::vector<double> starts{0};  ///< The distance to each segment.
};

/// Follows one car, and remembers which segments it has been over.
class Oracle {
 public:
  explicit Oracle(const DrawnTrack& track) : track_(track), driven_(track.segments()) {}

  void see(Vec3 place) {
    for (std::size_t i = 0; i < driven_.size(); ++i) {
      const Vec3 off = track_.offset(i, place);
      if (std::hypot(off.x, off.z) < 0.7 * track_.width && off.y > -0.15 * track_.width)
        driven_[i] = true;
    }
  }

  /// The longest stretch before `distance` that the car was never over, leaving out holes.
  [[nodiscard]] double longest_undriven(double distance) const {
    double longest = 0;
    double run = 0;
    for (std::size_t i = 0; i < driven_.size() && track_.starts[i + 1] < distance; ++i) {
      if (track_.spec.route[i].gap) continue;
      run = driven_[i] ? 0 : run + length(track_.step(i));
      longest = std::max(longest, run);
    }
    return longest;
  }

  void check_placement(const World& world, std::size_t car) const {
    const std::vector<BodyState> bodies = world.bodies();
    const Pose crate = std::ranges::find(bodies, "crate", &BodyState::name)->pose;
    const std::vector<PartSpec>& parts = world.car_spec(car).parts;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (parts[part].shapes.empty() || world.is_broken(car, part)) continue;
      const Vec3 at = world.part_pose(car, part).position;
      INFO(parts[part].name << " at " << at.x << ", " << at.y << ", " << at.z);
      CHECK(
          std::ranges::none_of(track_.blocks, [&](const Block& block) { return block.holds(at); }));
      CHECK_FALSE(Block{{}, Vec3{1, 1, 1} * DrawnTrack::crate}.holds(inverse(crate) * at));
      if (parts[part].type == PartType::tire) CHECK(track_.has_road_under(at));
    }
  }

 private:
  const DrawnTrack& track_;
  std::vector<bool> driven_;
};

struct Tallies {
  int respawns = 0;
  int on_the_floor = 0;
  int past_a_hole = 0;
};

void watch_race(std::uint64_t seed, const std::vector<CarSpec>& cars, Tallies& tallies) {
  INFO("seed " << seed);
  const DrawnTrack track(seed);
  Race race = race_of(track.spec, cars, 1, seed);
  std::vector oracles(cars.size(), Oracle(track));
  std::vector waiting(cars.size(), true);
  Draws draw(~seed);
  while (!race.over() && race.clock_frames() < 20 * frames_per_second) {
    for (const Standing& standing : race.standings()) {
      const std::size_t car = race.grid_slot(standing.seat);
      Oracle& oracle = oracles[standing.seat];
      const bool is_put_down = race.on_course(standing.seat) && waiting[standing.seat];
      const Vec3 place = race.world().car(car).pose.position;
      if (race.on_course(standing.seat)) oracle.see(place);
      // Progress may run on to the next checkpoint, but a car is put down only on what it has
      // earned.
      const double undriven = oracle.longest_undriven(standing.progress * track.starts.back());
      if (undriven > (is_put_down ? 1.3 : 2.4))
        FAIL("credited with " << undriven << " m at frame " << race.frame());
      if (place.y < -0.05 && race.world().on_ground(car)) ++tallies.on_the_floor;
      if (!is_put_down) continue;
      INFO("frame " << race.frame());
      oracle.check_placement(race.world(), car);
      waiting[standing.seat] = false;
      if (race.started()) ++tallies.respawns;
    }
    std::vector<Input> inputs;
    for (std::uint8_t seat = 0; seat < static_cast<std::uint8_t>(race.seats()); ++seat) {
      if (draw.chance(0.01))
        inputs.push_back({seat, Action::press, draw.chance(0.5) ? Skill::jump : Skill::boost});
    }
    race.step(inputs);
    for (const RaceEvent& event : race.events()) {
      if (is_mishap(event.kind)) waiting[event.seat] = true;
    }
  }
  const auto hole =
      std::ranges::find(track.spec.route, true, &RoutePoint::gap) - track.spec.route.begin();
  for (const Standing& standing : race.standings()) {
    if (standing.progress * track.starts.back() > track.starts[hole] + 3) ++tallies.past_a_hole;
  }
}

TEST_CASE(
    "On seeded tracks no car is put inside anything or on nothing, or credited for a course that "
    "it did not drive") {
  const std::vector cars{required(load_car("control")), required(load_car("speed")),
                         required(load_car("heavy"))};
  Tallies tallies;
  for (std::uint64_t seed = 0; seed < 24; ++seed) watch_race(seed, cars, tallies);
  // The tracks must be hard enough to show something.
  CHECK(tallies.respawns > 100);
  CHECK(tallies.on_the_floor > 100);
  CHECK(tallies.past_a_hole > 12);
}

}  // namespace
}  // namespace pitwall::test

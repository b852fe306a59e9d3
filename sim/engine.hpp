#pragma once

#include "pitwall/sim/lab.hpp"

// All that is known of a physics version outside its own sources. The tree's simulation and each
// released one stand behind it, and `Race` and `Lab` over it, whose members these mirror.
namespace pitwall {

/// What a race and a scene have in common.
class Run {
 public:
  Run() = default;
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  virtual ~Run() = default;

  virtual std::uint32_t frame() const = 0;
  virtual const World& world() const = 0;
  virtual void set_workers(Workers workers) = 0;
  virtual std::uint64_t hash() const = 0;
  virtual Snapshot snapshot() const = 0;
  virtual Snapshot labelled_snapshot() const = 0;
  virtual MaybeError restore(const Snapshot& snapshot) = 0;
};

class LabRun : public Run {
 public:
  virtual void step() = 0;
};

class RaceRun : public Run {
 public:
  virtual void step(std::span<const Input> inputs) = 0;
  virtual const Rules& rules() const = 0;
  virtual std::size_t seats() const = 0;
  virtual std::uint32_t round() const = 0;
  virtual bool started() const = 0;
  virtual std::int32_t clock_frames() const = 0;
  virtual bool on_course(std::uint8_t seat) const = 0;
  virtual bool over() const = 0;
  virtual bool can_use(std::uint8_t seat, Skill skill) const = 0;
  virtual SkillState skills(std::uint8_t seat) const = 0;
  virtual std::optional<RoadView> road_ahead(std::uint8_t /*seat*/, double /*distance*/) const {
    return std::nullopt;
  }
  virtual std::vector<Standing> standings() const = 0;
  virtual std::span<const RaceEvent> events() const = 0;
  virtual std::span<const Effect> effects() const = 0;
  virtual std::size_t grid_slot(std::uint8_t seat) const = 0;
};

/// Answers the const members of a `World` for a released simulation.
class ReleasedWorld {
 public:
  ReleasedWorld() = default;
  ReleasedWorld(const ReleasedWorld&) = delete;
  ReleasedWorld& operator=(const ReleasedWorld&) = delete;
  virtual ~ReleasedWorld() = default;

  const World& as_world() const { return world_; }

  virtual const WorldConfig& config() const = 0;
  virtual std::vector<BodyState> bodies() const = 0;
  virtual std::vector<Contact> contacts() const = 0;
  virtual std::size_t contact_count() const = 0;
  virtual std::span<const Blow> blows() const = 0;
  virtual BodyState car(std::size_t car) const = 0;
  virtual const CarSpec& car_spec(std::size_t car) const = 0;
  virtual bool on_ground(std::size_t car) const = 0;
  virtual Pose part_pose(std::size_t car, std::size_t part) const = 0;
  virtual bool is_broken(std::size_t car, std::size_t part) const = 0;
  virtual double damage(std::size_t car, std::size_t part) const = 0;
  virtual void save_state(std::vector<std::uint8_t>& out, StateLegend* legend) const = 0;

 private:
  World world_{*this};
};

/// A track as a physics version builds it, for drawing.
struct TrackGeometry {
  /// A straight cut across the road.
  struct Section {
    Vec3 centre;
    Vec3 right;
    Vec3 up;
    double width = 0;
    double wall_height = 0;
    double distance = 0;    ///< From the start line.
    std::size_t point = 0;  ///< The last route point at or before it.
    bool gap = false;       ///< These three hold up to the next section.
    bool open_left = false;
    bool open_right = false;
  };

  std::vector<Section> sections;
  std::vector<BodySpec> bodies;                ///< The track's own, then its road and walls.
  std::vector<std::vector<Section>> branches;  ///< Each counts its fork as point 0.
  std::vector<TrackMark> marks;
};

/// One simulation. It may run several physics versions, which then differ in their constants.
struct Engine {
  std::span<const PinnedConstant> (*constants)(std::uint32_t physics_version);
  std::optional<Material> (*find_material)(std::string_view name);
  Result<TrackGeometry> (*track_geometry)(const TrackSpec& track);
  Result<std::unique_ptr<RaceRun>> (*create_race)(const RaceSetup& setup, Simd simd);
  Result<std::unique_ptr<LabRun>> (*create_lab)(const SceneSpec& scene, Simd simd);
};

/// Null if this build lacks the version.
const Engine* find_engine(std::uint32_t physics_version);

}  // namespace pitwall

#pragma once

#include "pitwall/sim/world_spec.hpp"
#include "sim/dynamics/articulation.hpp"

namespace pitwall {

/// Moves the kinematic bodies. To the solver each is a free body so heavy that no contact changes
/// its velocity. After every frame it is put where its path says, with the velocity that takes it
/// to the next place, so it keeps time even if its island was halted.
class Timetable {
 public:
  struct Clock {
    std::uint32_t wait_frames = 0;
    std::uint32_t frame = 0;
  };

  void add(int articulation, const Pose& start, const BodyPath& path) {
    bodies_.push_back({articulation, start, path});
  }
  void restart(std::uint32_t wait_frames, std::span<Articulation> articulations);
  void end_frame(std::span<Articulation> articulations);
  /// Where one of its bodies will be after so many more frames.
  [[nodiscard]] Pose pose_ahead(int articulation, std::uint32_t frames) const;
  [[nodiscard]] bool is_empty() const { return bodies_.empty(); }

  Clock clock;

 private:
  struct Body {
    int articulation = 0;
    Pose start;
    BodyPath path;
  };

  [[nodiscard]] Pose pose_of(const Body& body, std::uint32_t frames_ahead) const;
  void place(std::span<Articulation> articulations) const;

  std::vector<Body> bodies_;
};

/// Checks a body that has a path. The model's origin is that of its design, which it turns about.
Result<Model> timed_model(const BodySpec& body);

/// The most that a path reaches on the way to one of its keys, in m/s and rad/s.
struct PathSpeeds {
  double speed = 0;
  double spin = 0;
};
PathSpeeds speeds_to_key(const BodyPath& path, std::size_t key);

}  // namespace pitwall

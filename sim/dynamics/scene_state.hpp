#pragma once

#include "sim/dynamics/scene.hpp"
#include "sim/math/bytes.hpp"

namespace pitwall {

void write_scene(ByteWriter& write, const Scene& scene);

/// What `write_scene` wrote, read and checked but not yet in force.
class SceneState {
 public:
  /// Names what is wrong if the bytes cannot be a state of `scene`.
  MaybeError read(ByteReader& reader, const Scene& scene);
  [[nodiscard]] bool is_active(std::size_t articulation) const {
    return bodies_[articulation].active;
  }
  /// The models must by now be those that the state was written with.
  void apply(Scene& scene);

 private:
  struct Body {
    Movement movement;
    std::vector<ContactRecord> contacts;
    bool frozen = false;
    bool active = true;
    std::uint8_t coarse_frames = 0;
    UsualWork usual_work;
  };

  std::vector<Body> bodies_;
  Timetable::Clock paths_;
  std::span<const std::uint8_t> mechanisms_;
};

}  // namespace pitwall

#pragma once

#include "sim/dynamics/stage.hpp"
#include "sim/math/bytes.hpp"

namespace pitwall {

void write_stage(ByteWriter& write, const Stage& stage);

/// What `write_stage` wrote, read and checked but not yet in force.
class StageState {
 public:
  /// Names what is wrong if the bytes cannot be a state of `stage`.
  MaybeError read(ByteReader& reader, const Stage& stage);
  /// The models must by now be those that the state was written with.
  void apply(Stage& stage);

 private:
  struct Body {
    Movement movement;
    std::vector<ContactRecord> contacts;
    bool frozen = false;
    bool active = true;
    std::uint8_t coarse_frames = 0;
  };

  std::vector<Body> bodies_;
  std::span<const std::uint8_t> mechanisms_;
};

}  // namespace pitwall

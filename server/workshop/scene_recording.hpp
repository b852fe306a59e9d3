#pragma once

#include <string>
#include <vector>

#include "server/base/json_writer.hpp"
#include "server/workshop/scenes.hpp"

namespace pitwall::cli {

/// A scene's run, for the viewer of this same build: `client/web/viewer/scene_source.ts` reads it.
struct SceneRecording {
  /// Ends early, at the frame that takes `numbers` past `most_bytes`. Throws `Failure`.
  static SceneRecording of(const NamedScene& scene, std::size_t most_bytes);

  JsonObject outline;          ///< What never changes, and where in `numbers` the rest is.
  std::vector<float> numbers;  ///< Each piece's triangles, then each frame.
  std::uint32_t frames = 0;    ///< How many ran.
};

}  // namespace pitwall::cli

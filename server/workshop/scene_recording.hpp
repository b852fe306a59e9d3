#pragma once

#include <string>

#include "server/base/json_writer.hpp"
#include "server/workshop/scenes.hpp"

namespace pitwall::cli {

/// A scene's run, for the viewer of this same build: `client/web/viewer/scene_source.ts` reads it.
struct SceneRecording {
  /// Ends early, at the frame that takes `data` past `most_bytes`. Throws `Failure`.
  static SceneRecording of(const NamedScene& scene, std::size_t most_bytes);

  JsonObject outline;  ///< Names, and where in `data` the rest is.
  std::string data;    ///< What never changes, as structs of the C ABI, then each frame as floats.
  std::uint32_t frames = 0;  ///< How many ran.
};

}  // namespace pitwall::cli

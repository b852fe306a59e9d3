#include "server/content/released_scene.hpp"

#include <v1/server/content/content.hpp>

#include "sim/released/physics_1.hpp"
#include "sim/released/physics_1_types.hpp"

namespace pitwall {

Result<SceneSpec> load_scene_as_of(std::uint32_t physics_version, std::string_view name,
                                   Warnings* warnings) {
  if (find_engine(physics_version) != &physics_1::engine) return load_scene(name, {}, warnings);
  pitwall_v1::Warnings archived_warnings;
  pitwall_v1::Result<pitwall_v1::SceneSpec> scene =
      pitwall_v1::load_scene(name, {}, &archived_warnings);
  if (!scene) return physics_1::convert<Error>(scene.error());
  if (warnings != nullptr) *warnings = physics_1::convert<Warnings>(archived_warnings);
  scene->world.config.physics_version = physics_version;
  return physics_1::convert_spec<SceneSpec>(*scene);
}

}  // namespace pitwall

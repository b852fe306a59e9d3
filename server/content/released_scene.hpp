#pragma once

#include "server/content/content.hpp"

namespace pitwall {

/// A scene as the release of that physics version read it, with that release's built-in content,
/// materials, defaults and limits, so that its snapshots restore. A version that is not a released
/// one gives `load_scene`'s.
Result<SceneSpec> load_scene_as_of(std::uint32_t physics_version, std::string_view name,
                                   Warnings* warnings = nullptr);

}  // namespace pitwall

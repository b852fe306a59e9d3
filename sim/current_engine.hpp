#pragma once

#include "sim/engine.hpp"

// The tree's own simulation, as the members of an `Engine`.
namespace pitwall {

std::span<const PinnedConstant> current_constants(std::uint32_t physics_version);
Result<TrackGeometry> current_track_geometry(const TrackSpec& track);
Result<std::unique_ptr<RaceRun>> create_current_race(const RaceSetup& setup, Simd simd);
Result<std::unique_ptr<LabRun>> create_current_lab(const SceneSpec& scene, Simd simd);

}  // namespace pitwall

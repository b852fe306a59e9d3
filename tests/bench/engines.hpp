#pragma once

#include <functional>
#include <span>
#include <string>

#include "tests/bench/flat_world.hpp"

namespace pitwall::bench {

/// Takes a frame's CPU time and the pose of each of the world's bodies. False ends the run.
using FrameSink = std::function<bool(double milliseconds, std::span<const Pose> poses)>;

void run_pitwall(const FlatWorld& flat, const FrameSink& sink);

/// Runs a shell command with the world's JSON on its stdin. For each frame it answers with native
/// doubles: the milliseconds, then each body's position and rotation. Throws if it fails.
void run_peer(const std::string& command, const FlatWorld& world, const FrameSink& sink);

}  // namespace pitwall::bench

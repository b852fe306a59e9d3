#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace pitwall::bench {

/// Holds the benchmark's own cars and tracks, so that no change to a built-in moves a figure.
inline std::filesystem::path scene_folder() { return PITWALL_SOURCE_DIR "/tests/bench/scenes"; }

/// Prints Pitwall's longest frame on the real course, and in each of the costliest scenes known,
/// over Jolt's median frame on the pack if Jolt ran.
void print_longest_frames(std::optional<double> jolt_pack_ms, std::uint32_t most_frames);

}  // namespace pitwall::bench

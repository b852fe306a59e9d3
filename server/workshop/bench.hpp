#pragma once

#include "server/base/console.hpp"
#include "server/base/failure.hpp"

// Each reports every frame's least time over `runs` runs.
namespace pitwall::cli {

/// A whole race of 8 bots.
Exit bench_race(Console& console, const std::string& track, std::uint64_t seed, std::size_t runs,
                std::size_t threads);
/// With the scalar solver and the vector one, whose hashes must agree.
Exit bench_scene(Console& console, const std::string& name, std::size_t runs, std::size_t threads);

}  // namespace pitwall::cli

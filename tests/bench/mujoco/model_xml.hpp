#pragma once

#include <string>

#include "tests/bench/peer_program.hpp"

namespace pitwall::bench {

/// The world in MJCF. Its last bodies are the world's `bodies`, in their order. The key frame holds
/// their first velocities.
std::string model_xml(const PeerJson& world, const PeerSettings& settings);

}  // namespace pitwall::bench

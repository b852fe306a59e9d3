// What the native peers' programs share. They answer `run_peer` in engines.hpp.
#pragma once

#include <cstdio>
#include <iostream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "server/workshop/frame_times.hpp"

namespace pitwall::bench {

using PeerJson = nlohmann::json;
using PeerSettings = std::map<std::string, double>;

/// `changes` is KEY=VALUE,...
inline PeerSettings with_changes(PeerSettings settings, const std::string& changes) {
  std::istringstream list(changes);
  for (std::string key, value; std::getline(list, key, '=');) {
    if (!std::getline(list, value, ',') || !settings.contains(key)) {
      throw std::runtime_error("\"" + key + "\" is no setting, or lacks its value");
    }
    settings[key] = std::stod(value);
  }
  if (settings["steps"] < 1) throw std::runtime_error("steps must be 1 or more");
  return settings;
}

/// Reads the world from stdin, and writes its frames to stdout. Only `step` is timed.
template <class World>
void run_frames(const PeerSettings& settings) {
  const PeerJson spec = PeerJson::parse(std::cin);
  World world(spec, settings);
  std::vector<double> record;
  for (int frame = 0; frame < spec["frames"]; ++frame) {
    record = {cli::milliseconds_of([&] { world.step(); })};
    world.end_frame(record);
    if (std::fwrite(record.data(), sizeof(double), record.size(), stdout) != record.size()) break;
  }
}

}  // namespace pitwall::bench

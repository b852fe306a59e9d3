#pragma once

#include <filesystem>

namespace pitwall {

/// Settings of replays and their keys. evidence_settings.cpp says what each means.
struct EvidenceConfig {
  std::filesystem::path replays = "replays";
};

}  // namespace pitwall

#pragma once

#include <cstdint>
#include <filesystem>

namespace pitwall {

/// Settings of replays and their keys. setting_table.cpp says what each means.
struct EvidenceConfig {
  std::filesystem::path replays = "replays";
  std::filesystem::path signing_key;
  double disk_timeout_s = 5;
  std::uint64_t journal_buffer_bytes = 64U << 20;
  double keep_replays_days = 0;
  std::uint64_t keep_replays_bytes = 0;
};

}  // namespace pitwall

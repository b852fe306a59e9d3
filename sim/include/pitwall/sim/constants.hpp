#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace pitwall {

/// What every new race runs.
inline constexpr std::uint32_t current_physics_version = 2;
inline constexpr int frames_per_second = 60;

/// Every version that this build can run. The current one is last; the others open stored races.
std::span<const std::uint32_t> physics_versions();

/// One row of the table that a physics version pins.
struct PinnedConstant {
  std::string_view name;
  double value;
  std::string_view meaning;
};

/// Every number that a physics version pins; empty if this build lacks the version.
std::span<const PinnedConstant> pinned_constants(std::uint32_t physics_version);

/// A constant as somebody else claims it: a client, a snapshot or a replay.
struct OfferedConstant {
  std::string name;
  double value = 0;
};

struct ConstantMismatch {
  std::string name;
  std::string ours;    ///< The exact value, or "absent".
  std::string theirs;  ///< The exact value, "absent" or "repeated".
};

}  // namespace pitwall

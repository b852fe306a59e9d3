#include "sim/dynamics/config_fields.hpp"

#include <bit>

#include "sim/math/number_text.hpp"
#include "sim/offered_constants.hpp"

namespace pitwall {
namespace {

Error difference(const std::string& field, const std::string& theirs, const std::string& ours) {
  return {field, "the snapshot has " + theirs + ", this world has " + ours};
}

}  // namespace

std::string ConfigField::text() const {
  if (kind == Kind::real) return number_text(std::bit_cast<double>(bits));
  if (kind == Kind::integer) return std::to_string(static_cast<std::int64_t>(bits));
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[(bits >> shift) & 15];
  return digits;
}

Snapshot empty_snapshot(std::uint32_t physics_version, const SnapshotConfig& config) {
  Snapshot snapshot{physics_version, offer_constants(physics_version)};
  snapshot.config.reserve(config.size());
  for (std::size_t i = 0; i < config.size(); ++i) snapshot.config.push_back(config[i].bits);
  return snapshot;
}

MaybeError check_snapshot_config(const Snapshot& snapshot, std::uint32_t physics_version,
                                 const SnapshotConfig& config) {
  if (snapshot.physics_version != physics_version) {
    return difference("physics_version", std::to_string(snapshot.physics_version),
                      std::to_string(physics_version));
  }
  const auto mismatches = compare_constants(physics_version, snapshot.constants);
  if (!mismatches.empty()) {
    return difference(mismatches[0].name, mismatches[0].theirs, mismatches[0].ours);
  }
  for (std::size_t i = 0; i < config.size(); ++i) {
    const ConfigField& ours = config[i];
    if (i == snapshot.config.size()) return difference(ours.name, "no value", ours.text());
    if (snapshot.config[i] != ours.bits) {
      return difference(ours.name, ConfigField{{}, ours.kind, snapshot.config[i]}.text(),
                        ours.text());
    }
  }
  if (snapshot.config.size() != config.size()) {
    return difference("config", std::to_string(snapshot.config.size()) + " fields",
                      std::to_string(config.size()));
  }
  return std::nullopt;
}

}  // namespace pitwall

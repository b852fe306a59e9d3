#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "pitwall/protocol/content.hpp"

namespace pitwall {

/// A track with its road already made of triangles. Every race built from it shares its meshes.
struct PavedTrack {
  Content baked;
  TrackSpec spec;
};

using LineupKey = std::array<std::uint8_t, 16>;
inline constexpr std::size_t max_cached_lineups = 4096;

/// Hands out one copy of each track, and keeps none that nobody holds. Thread-safe.
class TrackCache {
 public:
  /// Slow for a large track that is not in the cache.
  Result<std::shared_ptr<const PavedTrack>> take(const Content& baked);

  /// Which lineups have lately been built, and so need no trial.
  [[nodiscard]] bool has_built(const LineupKey& key);
  void note_built(const LineupKey& key);

 private:
  std::shared_ptr<const PavedTrack> find(const ContentRef& ref);

  std::mutex mutex_;
  std::vector<std::weak_ptr<const PavedTrack>> tracks_;
  std::set<LineupKey> built_;
};

}  // namespace pitwall

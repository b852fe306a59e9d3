#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "pitwall/protocol/content.hpp"

namespace pitwall {

/// A track with its road already made of triangles. Every race built from it shares its meshes.
struct PavedTrack {
  Content baked;
  TrackSpec spec;
};

/// Hands out one copy of each track, and keeps none that nobody holds. Thread-safe.
class TrackCache {
 public:
  /// Slow for a large track that is not in the cache.
  Result<std::shared_ptr<const PavedTrack>> take(const Content& baked);

 private:
  std::shared_ptr<const PavedTrack> find(const ContentRef& ref);

  std::mutex mutex_;
  std::vector<std::weak_ptr<const PavedTrack>> tracks_;
};

}  // namespace pitwall

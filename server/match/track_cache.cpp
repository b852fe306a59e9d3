#include "server/match/track_cache.hpp"

#include "sim/race/road.hpp"

namespace pitwall {

Result<std::shared_ptr<const PavedTrack>> TrackCache::take(const Content& baked) {
  if (auto known = find(baked.ref())) return known;
  const Result<TrackSpec> track = unbake_track(baked.bytes());
  if (!track) return track.error();
  Result<TrackSpec> spec = with_road_paved(*track);
  if (!spec) return spec.error();
  auto made = std::make_shared<const PavedTrack>(PavedTrack{baked, *std::move(spec)});
  const std::lock_guard lock(mutex_);
  std::erase_if(tracks_, [](const auto& cached) { return cached.expired(); });
  tracks_.push_back(made);
  return made;
}

bool TrackCache::has_built(const LineupKey& key) {
  const std::lock_guard lock(mutex_);
  return built_.contains(key);
}

void TrackCache::note_built(const LineupKey& key) {
  const std::lock_guard lock(mutex_);
  if (built_.size() == max_cached_lineups) built_.clear();
  built_.insert(key);
}

std::shared_ptr<const PavedTrack> TrackCache::find(const ContentRef& ref) {
  const std::lock_guard lock(mutex_);
  for (const auto& cached : tracks_) {
    if (auto track = cached.lock(); track && track->baked.ref() == ref) return track;
  }
  return nullptr;
}

}  // namespace pitwall

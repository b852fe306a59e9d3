#pragma once

#include <memory>

#include "pitwall/protocol/bytes.hpp"
#include "pitwall/sim/rules.hpp"
#include "pitwall/sim/track.hpp"

// Cars, tracks and rules as they travel and are stored: baked, and named by their hash.
namespace pitwall {

struct ContentRef {
  Digest id{};  ///< SHA-256 of the baked bytes.
  std::uint32_t size = 0;
  bool operator==(const ContentRef&) const = default;
};

/// Immutable, so copies share the bytes, across threads too.
class Content {
 public:
  Content() : Content(Bytes{}) {}
  explicit Content(Bytes baked);

  [[nodiscard]] const ContentRef& ref() const { return ref_; }
  [[nodiscard]] ByteView bytes() const { return *bytes_; }

 private:
  std::shared_ptr<const Bytes> bytes_;
  ContentRef ref_;
};

/// Baking loses nothing: every number comes back with the same bits.
Content bake_car(const CarSpec& car);
Content bake_track(const TrackSpec& track);
Content bake_rules(const Rules& rules);
Result<CarSpec> unbake_car(ByteView baked);
Result<TrackSpec> unbake_track(ByteView baked);
Result<Rules> unbake_rules(ByteView baked);

}  // namespace pitwall

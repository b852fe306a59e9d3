#pragma once

#include <memory>

#include "pitwall/protocol/bytes.hpp"
#include "pitwall/sim/race.hpp"

// Cars and tracks as they travel and are stored: baked, and named by their hash.
namespace pitwall {

inline constexpr std::uint32_t max_content_bytes = 48U << 20;
inline constexpr std::size_t max_seats = 64;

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
Result<CarSpec> unbake_car(ByteView baked);
Result<TrackSpec> unbake_track(ByteView baked);

struct SeatSetup {
  ContentRef car;
  std::string player_id;    ///< Opaque; may be empty.
  bool server_bot = false;  ///< Played by the server.
  bool no_show = false;     ///< Its player never came: a bot plays, or it quits on frame 0.
  bool operator==(const SeatSetup&) const = default;
};

/// A `RaceSetup` with its content named by hash, and who played.
struct MatchSetup {
  std::string match_id;
  std::uint32_t physics_version = current_physics_version;
  std::uint64_t seed = 0;
  std::uint32_t laps = 1;
  ContentRef track;
  std::vector<SeatSetup> seats;
  std::uint32_t rounds = 1;
  bool operator==(const MatchSetup&) const = default;
};

/// The track, then each different car in the order of its first seat.
std::vector<ContentRef> content_of(const MatchSetup& setup);

/// Unbakes what `setup` names out of `content`.
Result<RaceSetup> unbake_setup(const MatchSetup& setup, std::span<const Content> content);

/// One of the inputs that a frame ran with.
struct AppliedInput {
  std::uint32_t frame = 0;
  std::uint32_t asked_frame = 0;  ///< Earlier than `frame` if it came late.
  Input input;
  std::uint32_t sequence = 0;  ///< Its player's number for it; 0 for the server's own inputs.
  bool operator==(const AppliedInput&) const = default;
};

enum class Outcome : std::uint8_t { finished, aborted };

/// How a match ended.
struct MatchEnd {
  Outcome outcome = Outcome::finished;
  std::string reason;  ///< Why it was aborted.
  std::uint32_t frames = 0;
  std::uint64_t hash = 0;
  std::vector<Standing> standings;
  bool operator==(const MatchEnd&) const = default;
};

}  // namespace pitwall

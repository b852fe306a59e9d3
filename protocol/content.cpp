#include "pitwall/protocol/content.hpp"

#include <algorithm>

#include "protocol/match_content.hpp"
#include "protocol/sha256.hpp"

namespace pitwall {

Content::Content(Bytes baked)
    : bytes_(std::make_shared<const Bytes>(std::move(baked))),
      ref_{sha256(*bytes_), static_cast<std::uint32_t>(bytes_->size())} {}

std::vector<ContentRef> content_of(const MatchSetup& setup) {
  std::vector<ContentRef> refs{setup.track};
  for (const SeatSetup& seat : setup.seats) {
    if (std::ranges::find(refs, seat.car) == refs.end()) refs.push_back(seat.car);
  }
  if (setup.rules) refs.push_back(*setup.rules);
  return refs;
}

Result<RaceSetup> unbake_setup(const MatchSetup& setup, std::span<const Content> content,
                               const TrackSpec* known_track) {
  const auto bytes_of = [&](const ContentRef& ref) {
    const auto found = std::ranges::find(content, ref, &Content::ref);
    return found == content.end() ? ByteView() : found->bytes();
  };
  Result<TrackSpec> track =
      known_track != nullptr ? *known_track : unbake_track(bytes_of(setup.track));
  if (!track) return track.error().within("track");
  RaceSetup race{.physics_version = setup.physics_version,
                 .track = *std::move(track),
                 .seed = setup.seed,
                 .laps = setup.laps,
                 .rounds = setup.rounds,
                 .grid = setup.grid};
  if (std::optional<Rules> fixed = fixed_rules(setup.physics_version)) {
    if (setup.rules || !setup.grid.empty()) {
      return Error{"physics_version", "this one takes neither rules nor a grid"};
    }
    race.rules = *std::move(fixed);
  } else if (setup.rules) {
    Result<Rules> rules = unbake_rules(bytes_of(*setup.rules));
    if (!rules) return rules.error().within("rules");
    race.rules = *std::move(rules);
  }
  for (const SeatSetup& seat : setup.seats) {
    Result<CarSpec> car = unbake_car(bytes_of(seat.car));
    if (!car) return car.error().within("cars[" + std::to_string(race.cars.size()) + "]");
    race.cars.push_back(*std::move(car));
  }
  return race;
}

}  // namespace pitwall

#pragma once

#include "client/offline_drivers.hpp"

namespace pitwall {

struct LocalSetup {
  struct Seat {
    Content car;
    Driver driver = Driver::idle;  ///< The host plays an idle seat.
  };

  Content track;
  std::vector<Seat> seats;
  std::optional<Content> rules;  ///< If there are none, `default_local_rules()`.
  std::uint64_t seed = 1;
  std::uint32_t laps = 1;
  std::uint32_t rounds = 1;
  std::vector<std::uint8_t> grid;
};

/// The built-in rules `battle`, for a library that reads no JSON.
Rules default_local_rules();

/// A race that its host steps, with no server. It keeps every input, and so can always be recorded.
class LocalRace {
 public:
  static constexpr std::size_t max_inputs_per_step = 128;

  static Result<LocalRace> create(const LocalSetup& given);

  /// Runs a frame with the players' inputs and the bots'. It does nothing once the race is over, or
  /// on an error.
  MaybeError step(std::span<const Input> inputs);

  /// The race, the bots' inputs that have yet to land, and every input so far.
  [[nodiscard]] Bytes save() const;
  /// Takes a save of any race with the same setup. On an error the race is untouched.
  MaybeError restore(ByteView saved);

  /// Runs the race again from its inputs, so that a step pays nothing for recording and a restore
  /// leaves no trace. The replay is unsigned, and names no match and no player.
  [[nodiscard]] Result<Bytes> replay() const;

  [[nodiscard]] const Race& race() const { return race_; }
  [[nodiscard]] const RaceSetup& setup() const { return setup_; }
  [[nodiscard]] const MatchSetup& match() const { return match_; }
  /// Those that `race().effects()` speaks of.
  [[nodiscard]] std::span<const AppliedInput> last_inputs() const {
    return std::span(log_).last(race_.effects().size());
  }

 private:
  LocalRace(const LocalSetup& given, MatchSetup match, std::vector<Content> content,
            RaceSetup setup, Race race);

  MatchSetup match_;
  std::vector<Content> content_;
  RaceSetup setup_;
  Race race_;
  std::vector<Driver> drivers_;
  OfflineDrivers others_;
  /// What a save begins with: equal only for equal setups.
  Bytes identity_;
  /// The identity vouches for all of a snapshot but its state, so a save holds only that.
  Snapshot restored_;
  std::vector<AppliedInput> log_;
};

}  // namespace pitwall

#pragma once

#include <algorithm>

#include "client/bot_driver.hpp"
#include "pitwall/client/bot_policy.hpp"

namespace pitwall {

/// Who plays a seat of a race that has no server. The first three are as in `BotStrength`.
enum class Driver : std::uint8_t { novice, amateur, expert, idle, random };
inline constexpr std::array<std::string_view, 5> driver_names{"novice", "amateur", "expert", "idle",
                                                              "random"};

class OfflineDrivers {
 public:
  /// `drivers` are by seat.
  OfflineDrivers(std::span<const Driver> drivers, std::uint64_t seed) : bots_(seed), seed_(seed) {
    for (std::size_t index = 0; index < drivers.size(); ++index) {
      const auto seat = static_cast<std::uint8_t>(index);
      if (drivers[seat] <= Driver::expert) bots_.add(seat, static_cast<BotStrength>(drivers[seat]));
      if (drivers[seat] == Driver::random) random_seats_.push_back(seat);
    }
  }

  /// Call it once before each step, for that step's inputs.
  std::vector<Input> inputs(const Race& race) {
    std::vector<Input> all = bots_.inputs(race);
    for (const std::uint8_t seat : random_seats_) {
      std::ranges::copy(random_inputs(race, seat, seed_), std::back_inserter(all));
    }
    return all;
  }

  [[nodiscard]] OfflineBots& bots() { return bots_; }
  [[nodiscard]] const OfflineBots& bots() const { return bots_; }

 private:
  OfflineBots bots_;
  std::vector<std::uint8_t> random_seats_;
  std::uint64_t seed_;
};

}  // namespace pitwall

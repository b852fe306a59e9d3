#pragma once

#include <deque>
#include <map>
#include <random>

#include "server/match/link.hpp"
#include "server/match/plan.hpp"

// One direction of a network that delays, drops, reorders and repeats, all from a seed.
namespace pitwall::netsim {

/// The standard's distributions differ between libraries, and a failure must come back from its
/// seed.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}
  double fraction() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  bool chance(double odds) { return fraction() < odds; }
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
  Duration up_to(Duration most) { return from_seconds(to_seconds(most) * fraction()); }

 private:
  std::mt19937_64 random_;
};

struct Weather {
  Duration delay{};   ///< At least, each way,
  Duration jitter{};  ///< and up to this much more, which reorders.
  double loss = 0;
  double duplicates = 0;
  double damage = 0;
};

template <class Item>
class DatagramWay {
 public:
  void send(const Item& item, const Weather& weather, Instant now, Dice& dice) {
    for (int copies = dice.chance(weather.duplicates) ? 2 : 1; copies > 0; --copies) {
      if (dice.chance(weather.loss)) continue;
      Item& sent = flying_.emplace(now + weather.delay + dice.up_to(weather.jitter), item)->second;
      if (dice.chance(weather.damage)) sent.bytes[dice.below(sent.bytes.size())] ^= 1;
    }
  }

  std::optional<Item> receive(Instant now) {
    if (flying_.empty() || flying_.begin()->first > now) return std::nullopt;
    return std::move(flying_.extract(flying_.begin()).mapped());
  }

 private:
  std::multimap<Instant, Item> flying_;
};

/// As TCP: a lost segment is sent again a round trip later, and holds up all behind it.
class StreamWay {
 public:
  void send(ByteView bytes, const Weather& weather, Instant now, Dice& dice) {
    constexpr std::size_t segment_bytes = 1400;
    while (!bytes.empty()) {
      const ByteView segment = bytes.first(std::min(bytes.size(), segment_bytes));
      Instant arrival = now + weather.delay + dice.up_to(weather.jitter);
      while (dice.chance(weather.loss))
        arrival += 2 * weather.delay + std::chrono::milliseconds(50);
      flying_.emplace_back(arrival, Bytes(segment.begin(), segment.end()));
      bytes = bytes.subspan(segment.size());
    }
  }

  Bytes receive(Instant now) {
    Bytes bytes;
    for (; !flying_.empty() && flying_.front().first <= now; flying_.pop_front()) {
      bytes.insert(bytes.end(), flying_.front().second.begin(), flying_.front().second.end());
    }
    return bytes;
  }

  [[nodiscard]] bool empty() const { return flying_.empty(); }

 private:
  std::deque<std::pair<Instant, Bytes>> flying_;
};

}  // namespace pitwall::netsim

#pragma once

#include <array>
#include <optional>
#include <vector>

#include "pitwall/sim/constants.hpp"

// What the server says that a client passes on to its host.
namespace pitwall {

/// Why the server turned a client away.
struct Rejection {
  std::string reason;                        ///< For programs, as in `update_required`.
  std::string detail;                        ///< For people.
  std::vector<ConstantMismatch> mismatches;  ///< `ours` is the server's value.
};

enum class Pace : std::uint8_t { real, fast };

using DatagramKey = std::array<std::uint8_t, 32>;

struct DatagramOffer {
  std::string host;               ///< Empty for the one that was dialled.
  std::uint16_t port = 0;         ///< 0 for the one that was dialled, if that was the TCP port;
  std::uint16_t listen_port = 0;  ///< if it was the web port, this one.
  std::uint64_t connection = 0;
  DatagramKey key{};
};

struct Welcome {
  std::string match_id;
  std::uint8_t seat = 0;  ///< Means nothing for a spectator.
  Pace pace = Pace::real;
  std::string ticket;  ///< A secret with which a new client takes this seat again.
  std::uint32_t next_sequence = 0;
  bool spectator = false;
  std::uint32_t delay_frames = 0;  ///< How far behind the players a spectator is kept.
  std::optional<DatagramOffer> datagrams;
  std::uint32_t keep_alive_ms = 0;  ///< How long the client lets the stream lie idle; 0 for ever.
};

/// Where a match has moved to.
struct Redirect {
  std::string listen_url;  ///< `tcp://` or `tls://`,
  std::string host;        ///< and its parts.
  std::uint16_t port = 0;
  std::string web_url;  ///< `ws://` or `wss://`.
  bool operator==(const Redirect&) const = default;
};

struct RosterSeat {
  std::string player_id;
  std::string car_name;  ///< The player's choice, or else the car that the seat would be given.
  std::string team;      ///< Empty if the rules have no teams.
  bool present = false;
  bool bot = false;  ///< Played by the server.
  bool operator==(const RosterSeat&) const = default;
};

/// Who is in a lobby, and what they will race.
struct Roster {
  std::string track_name;
  std::string rules_name;
  std::vector<RosterSeat> seats;
  bool operator==(const Roster&) const = default;
};

/// A player came or went while `frame` was open.
struct SeatChange {
  std::uint32_t frame = 0;
  std::uint8_t seat = 0;
  bool present = false;
  bool operator==(const SeatChange&) const = default;
};

enum class RefusalReason : std::uint8_t { too_far_ahead, other_seat, too_fast };
std::string_view refusal_name(RefusalReason refusal);

struct InputRefused {
  std::uint32_t sequence = 0;
  RefusalReason reason = RefusalReason::too_far_ahead;
  bool operator==(const InputRefused&) const = default;
};

}  // namespace pitwall

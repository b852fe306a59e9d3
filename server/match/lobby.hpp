#pragma once

#include "server/match/datagram_path.hpp"
#include "server/match/link.hpp"
#include "server/match/plan.hpp"

namespace pitwall {

/// A client that has passed the handshake.
struct Entrant {
  std::shared_ptr<Link> link;
  /// What brings it back after a drop. Without `walk_in` or `seat`, it is doing so now.
  std::string ticket;
  bool walk_in = false;  ///< Wants any free seat.
  std::optional<NamedContent> car;
  std::optional<std::uint8_t> seat;  ///< One that a signed ticket has proved.
  bool spectator = false;
  bool light = false;
  bool predicts = false;
  std::optional<DatagramGrant> datagrams;
};

inline Rejection unknown_ticket() { return {"ticket", "no seat of a live match has this ticket"}; }
inline Rejection match_is_over() { return {"ticket", "this ticket's match is over"}; }

/// Who sits where. A player who drops keeps the seat and its car, except that an open lobby gives
/// the seat to the next who comes.
class Lobby {
 public:
  struct Place {
    std::optional<NamedContent> car;  ///< The one that its player brought.
    bool came = false;
    bool expected = false;
    bool left = false;
  };

  explicit Lobby(MatchPlan plan);

  /// As an earlier process left it, with nobody connected.
  void restore(std::vector<Place> places, bool closed) {
    places_ = std::move(places);
    closed_ = closed;
  }

  /// Why it may not have a seat with that car, if it may not.
  [[nodiscard]] std::optional<Rejection> screen(const Entrant& entrant,
                                                const std::optional<ContentRef>& car) const;
  /// For one that `screen` lets pass. Gives its seat, even if that is taken: the newer connection
  /// has it.
  std::uint8_t admit(const Entrant& entrant);
  /// `for_good` bars the seat, once the lobby has closed.
  void vacate(std::uint8_t seat, bool for_good);
  /// Marks the seats whose players never came, and gives the first.
  std::optional<std::uint8_t> mark_no_shows();
  /// Fixes each seat's car, and deals with the empty seats as the plan says.
  void close();

  [[nodiscard]] std::optional<std::uint8_t> seat_for(const Entrant& entrant) const;
  /// Empty once the lobby has closed.
  [[nodiscard]] std::optional<Roster> roster() const;
  [[nodiscard]] const MatchPlan& plan() const { return plan_; }
  [[nodiscard]] std::uint8_t size() const { return static_cast<std::uint8_t>(places_.size()); }
  [[nodiscard]] const Place& place(std::uint8_t seat) const { return places_[seat]; }
  [[nodiscard]] bool closed() const { return closed_; }
  [[nodiscard]] bool has_left(std::uint8_t seat) const { return places_[seat].left; }
  /// Whether the start should wait for this seat to load.
  [[nodiscard]] bool expects(std::uint8_t seat) const { return places_[seat].expected; }
  /// A bit for each seat whose player is connected.
  [[nodiscard]] std::uint64_t present() const { return present_; }
  [[nodiscard]] bool taken(std::uint8_t seat) const { return (present_ >> seat & 1) != 0; }
  [[nodiscard]] std::uint32_t connected() const;
  [[nodiscard]] std::optional<std::uint8_t> first_free_seat() const;

 private:
  MatchPlan plan_;
  std::vector<Place> places_;
  std::uint64_t present_ = 0;
  bool closed_ = false;
};

}  // namespace pitwall

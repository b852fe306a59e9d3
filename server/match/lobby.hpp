#pragma once

#include "server/match/link.hpp"
#include "server/match/plan.hpp"

namespace pitwall {

/// A client that has passed the handshake.
struct Entrant {
  std::shared_ptr<Link> link;
  std::string ticket;
  bool walk_in = false;  ///< Wants any free seat, which `ticket` then stands for.
  std::optional<NamedContent> car;
  std::optional<std::uint8_t> seat;  ///< One that a signed ticket has proved.
  bool spectator = false;
};

inline Rejection unknown_ticket() { return {"ticket", "no seat of a live match has this ticket"}; }

/// Who sits where. Until it closes, a seat is free again when its player goes. Afterwards the seat
/// and its car stay, for the ticket's holder to come back to.
class Lobby {
 public:
  explicit Lobby(MatchPlan plan);

  /// Gives the seat. An earlier link to that seat is refused in favour of this one.
  std::variant<std::uint8_t, Rejection> admit(const Entrant& entrant);
  /// `for_good` bars the ticket, once the lobby has closed.
  void vacate(std::uint8_t seat, bool for_good);
  /// Fixes each seat's car, and gives the free seats to bots.
  void close();

  [[nodiscard]] const MatchPlan& plan() const { return plan_; }
  [[nodiscard]] std::uint8_t size() const { return static_cast<std::uint8_t>(places_.size()); }
  [[nodiscard]] std::optional<std::uint8_t> seat_of(const Link& link) const;
  /// Null if nobody is connected.
  [[nodiscard]] Link* link(std::uint8_t seat) const { return places_[seat].link.get(); }
  [[nodiscard]] bool has_left(std::uint8_t seat) const { return places_[seat].left; }
  [[nodiscard]] std::uint32_t connected() const;
  [[nodiscard]] std::optional<std::uint8_t> first_free_seat() const;

 private:
  struct Place {
    std::shared_ptr<Link> link;
    std::optional<NamedContent> car;
    bool left = false;
  };

  [[nodiscard]] std::optional<std::uint8_t> seat_for(const Entrant& entrant) const;

  MatchPlan plan_;
  std::vector<Place> places_;
  bool closed_ = false;
};

}  // namespace pitwall

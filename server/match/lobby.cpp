#include "server/match/lobby.hpp"

#include <bit>

#include "server/config/secrets.hpp"

namespace pitwall {

Lobby::Lobby(MatchPlan plan) : plan_(std::move(plan)), places_(plan_.seats.size()) {}

std::optional<std::uint8_t> Lobby::seat_for(const Entrant& entrant) const {
  if (entrant.walk_in) return plan_.open && !closed_ ? first_free_seat() : std::nullopt;
  if (entrant.seat) return *entrant.seat < size() ? entrant.seat : std::nullopt;
  for (std::uint8_t seat = 0; seat < size(); ++seat) {
    if (same_secret(plan_.seats[seat].ticket, entrant.ticket)) return seat;
  }
  return std::nullopt;
}

std::optional<Rejection> Lobby::screen(const Entrant& entrant,
                                       const std::optional<ContentRef>& car) const {
  const std::optional<std::uint8_t> seat = seat_for(entrant);
  if (!seat && entrant.walk_in) return Rejection{"full", "the match has no free seat"};
  if (!seat) return unknown_ticket();
  const SeatPlan& planned = plan_.seats[*seat];
  if (planned.no_show) return Rejection{"ticket", "the match began without this seat's player"};
  if (planned.bot) return unknown_ticket();
  if (places_[*seat].left) return Rejection{"ticket", "this seat was given up"};
  if (car && planned.car_is_fixed && *car != planned.car.content.ref()) {
    return Rejection{"car", "this seat must race the car \"" + planned.car.name + "\""};
  }
  return std::nullopt;
}

std::uint8_t Lobby::admit(const Entrant& entrant) {
  const std::uint8_t seat = seat_for(entrant).value();
  places_[seat].car = entrant.car;
  places_[seat].came = true;
  present_ |= std::uint64_t{1} << seat;
  plan_.seats[seat].ticket = entrant.ticket;
  return seat;
}

void Lobby::vacate(std::uint8_t seat, bool for_good) {
  present_ &= ~(std::uint64_t{1} << seat);
  if (for_good || (plan_.open && !closed_)) places_[seat] = {.left = closed_};
}

std::optional<std::uint8_t> Lobby::mark_no_shows() {
  std::optional<std::uint8_t> first;
  for (std::uint8_t seat = 0; seat < size() && !plan_.open; ++seat) {
    SeatPlan& planned = plan_.seats[seat];
    planned.no_show = !planned.bot && !places_[seat].came;
    if (planned.no_show && !first) first = seat;
  }
  return first;
}

void Lobby::close() {
  closed_ = true;
  for (std::uint8_t seat = 0; seat < size(); ++seat) {
    SeatPlan& planned = plan_.seats[seat];
    Place& place = places_[seat];
    place.left = planned.no_show && plan_.when_not_full == LobbyPolicy::start_short;
    place.expected = taken(seat);
    planned.bot = !place.came && !place.left;
    planned.car = place.car.value_or(planned.car);
    planned.car_is_fixed = true;
  }
}

std::optional<Roster> Lobby::roster() const {
  if (closed_) return std::nullopt;
  Roster roster{plan_.track.name, plan_.rules->name};
  for (std::uint8_t seat = 0; seat < size(); ++seat) {
    const SeatPlan& planned = plan_.seats[seat];
    const std::optional<std::uint8_t> team = plan_.rules->team_of(seat);
    roster.seats.push_back({planned.player_id, places_[seat].car.value_or(planned.car).name,
                            team ? plan_.rules->teams[*team].name : "", taken(seat), planned.bot});
  }
  return roster;
}

std::uint32_t Lobby::connected() const {
  return static_cast<std::uint32_t>(std::popcount(present_));
}

std::optional<std::uint8_t> Lobby::first_free_seat() const {
  for (std::uint8_t seat = 0; seat < size(); ++seat) {
    if (!plan_.seats[seat].bot && !taken(seat)) return seat;
  }
  return std::nullopt;
}

}  // namespace pitwall

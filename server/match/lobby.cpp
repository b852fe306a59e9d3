#include "server/match/lobby.hpp"

#include <algorithm>

#include "server/ops/secrets.hpp"

namespace pitwall {

Lobby::Lobby(MatchPlan plan) : plan_(std::move(plan)), places_(plan_.seats.size()) {}

std::optional<std::uint8_t> Lobby::seat_for(const Entrant& entrant) const {
  if (entrant.walk_in) return plan_.open && !closed_ ? first_free_seat() : std::nullopt;
  if (entrant.seat) {
    return *entrant.seat < size() && !plan_.seats[*entrant.seat].bot ? entrant.seat : std::nullopt;
  }
  for (std::uint8_t seat = 0; seat < size(); ++seat) {
    const SeatPlan& planned = plan_.seats[seat];
    if (!planned.bot && same_secret(planned.ticket, entrant.ticket)) return seat;
  }
  return std::nullopt;
}

std::variant<std::uint8_t, Rejection> Lobby::admit(const Entrant& entrant) {
  const std::optional<std::uint8_t> seat = seat_for(entrant);
  if (!seat && entrant.walk_in) return Rejection{"full", "the match has no free seat"};
  if (!seat) return unknown_ticket();
  Place& place = places_[*seat];
  SeatPlan& planned = plan_.seats[*seat];
  if (place.left) return Rejection{"ticket", "this seat was given up"};
  if (entrant.car && planned.car_is_fixed &&
      entrant.car->content.ref() != planned.car.content.ref()) {
    return Rejection{"car", "this seat must race the car \"" + planned.car.name + "\""};
  }
  if (place.link) place.link->refuse({"replaced", "another connection has taken this seat"});
  place = {entrant.link, entrant.car};
  planned.ticket = entrant.ticket;
  return *seat;
}

void Lobby::vacate(std::uint8_t seat, bool for_good) {
  places_[seat] = {.left = for_good && closed_};
}

void Lobby::close() {
  closed_ = true;
  for (std::uint8_t seat = 0; seat < size(); ++seat) {
    SeatPlan& planned = plan_.seats[seat];
    planned.bot = places_[seat].link == nullptr;
    planned.car = places_[seat].car.value_or(planned.car);
    planned.car_is_fixed = true;
  }
}

std::optional<std::uint8_t> Lobby::seat_of(const Link& link) const {
  for (std::uint8_t seat = 0; seat < size(); ++seat) {
    if (places_[seat].link.get() == &link) return seat;
  }
  return std::nullopt;
}

std::uint32_t Lobby::connected() const {
  return static_cast<std::uint32_t>(
      std::ranges::count_if(places_, [](const Place& place) { return place.link != nullptr; }));
}

std::optional<std::uint8_t> Lobby::first_free_seat() const {
  for (std::uint8_t seat = 0; seat < size(); ++seat) {
    if (!plan_.seats[seat].bot && !places_[seat].link) return seat;
  }
  return std::nullopt;
}

}  // namespace pitwall

#include "server/load/load_driver.hpp"

#include <algorithm>
#include <thread>

namespace pitwall {

LoadDriver::~LoadDriver() {
  if (answer_.valid()) {
    const Result<OrderedMatch> ordered = answer_.get();
    if (ordered && ordered->refusal.empty()) matches_.push_back({ordered->id});
  }
  for (const DrivenMatch& match : matches_) {
    if (admin_.abort(match.id)) break;
  }
}

MaybeError LoadDriver::turn(std::size_t wanted) {
  constexpr Duration moment = std::chrono::milliseconds(10);
  runner_.playing() > 0 ? runner_.run_for(moment) : std::this_thread::sleep_for(moment);
  forget_ended_matches();
  if (plan_.drops_per_minute > 0 && clock_now() >= next_drop_) drop_someone();

  if (answer_.valid()) return take_answer();
  if (matches_.size() >= wanted || clock_now() < next_order_) return std::nullopt;
  const std::vector<Rehearsal>& rehearsals = plan_.rehearsals;
  ordered_ = rehearsals.empty() ? nullptr : &rehearsals[orders_++ % rehearsals.size()];
  const std::uint64_t seed = ordered_ ? ordered_->seed : static_cast<std::uint32_t>(random_());
  const JsonObject order = JsonObject()
                               .add("track", plan_.track)
                               .add("seats", plan_.seats)
                               .add("laps", plan_.laps)
                               .add("seed", seed);
  answer_ = std::async(std::launch::async, &AdminClient::create, admin_, order.text());
  return std::nullopt;
}

void LoadDriver::forget_ended_matches() {
  matches_.remove_if([this](const DrivenMatch& match) {
    if (!std::ranges::all_of(match.seats, &Driven::done)) return false;
    const Client& client = match.seats.front().bot.client();
    if (client.phase() == Client::Phase::ended && client.end().outcome == Outcome::finished) {
      ++finished_;
      if (match.rehearsal && match.rehearsal->final_hash == client.end().hash) ++as_rehearsed_;
    }
    return true;
  });
}

MaybeError LoadDriver::take_answer() {
  if (answer_.wait_for(Duration::zero()) != std::future_status::ready) return std::nullopt;
  const Result<OrderedMatch> ordered = answer_.get();
  if (!ordered) return ordered.error();
  refusal_ = ordered->refusal;
  if (refusal_.empty()) {
    seat_players(*ordered);
  } else {
    next_order_ = clock_now() + std::chrono::milliseconds(500);
  }
  return std::nullopt;
}

void LoadDriver::seat_players(const OrderedMatch& ordered) {
  DrivenMatch& match = matches_.emplace_back(DrivenMatch{ordered.id, ordered_});
  for (const std::string& ticket : ordered.tickets) {
    Client client(
        {.ticket = ticket, .mode = ClientOptions::Mode::light, .datagrams = plan_.datagrams});
    Driven& seat = match.seats.emplace_back(Driven{Bot(std::move(client), random_())});
    if (ordered_) seat.bot.follow(ordered_->inputs.at(match.seats.size() - 1));
    runner_.add(
        seat.bot, {plan_.connect.value_or(ordered.listen), admin_.trust},
        [this, &seat](const MaybeError& error, const BotTraffic&) { note_end(seat, error); });
  }
}

void LoadDriver::note_end(Driven& seat, const MaybeError& error) {
  seat.done = true;
  const Client& client = seat.bot.client();
  if (seat.abandoned || client.phase() == Client::Phase::ended) return;
  // A match may end while a client that was cut is on its way back.
  if (seat.cut && client.phase() == Client::Phase::refused) return;
  ++failures_;
  last_failure_ = printable(error ? error->message() : client.rejection().detail);
}

/// Three in four come back. Seat 0 always does, so that the match's end is heard.
void LoadDriver::drop_someone() {
  next_drop_ = clock_now() + from_seconds(60.0 / plan_.drops_per_minute);
  if (matches_.empty()) return;
  DrivenMatch& match = *std::next(matches_.begin(), static_cast<long>(random_() % matches_.size()));
  const std::size_t index = random_() % match.seats.size();
  Driven& seat = match.seats[index];
  if (seat.done || seat.bot.client().phase() != Client::Phase::racing) return;
  seat.cut = true;
  seat.abandoned = ++drops_ % 4 == 0 && index > 0;
  runner_.cut(seat.bot, !seat.abandoned);
}

std::size_t LoadDriver::racing() const {
  return static_cast<std::size_t>(std::ranges::count_if(matches_, [](const DrivenMatch& match) {
    return match.seats.front().bot.client().frame() > 0;
  }));
}

}  // namespace pitwall

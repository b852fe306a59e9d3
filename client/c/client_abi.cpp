#include <cmath>

#include "client/c/client_handle.hpp"
#include "client/c/convert.hpp"
#include "client/c/listing.hpp"

using namespace pitwall;
using namespace pitwall::abi;

namespace {

static_assert(PITWALL_PHASE_FAILED == static_cast<int>(Client::Phase::failed));
static_assert(PITWALL_CONNECTION_PAUSED == static_cast<int>(Client::Connection::paused));

bool is_skill(std::int32_t skill) { return skill >= 0 && skill < std::ssize(skill_names); }

template <class Item>
std::uint32_t take_from(std::deque<Item>& queue, Listing<Item> taken) {
  for (; !queue.empty() && !taken.full(); queue.pop_front()) taken.add(queue.front());
  return taken.count();
}

PitwallClientStatus status_of(const Client& client) {
  const ClientStats& stats = client.stats();
  const bool ended = client.phase() == Client::Phase::ended;
  const bool seated = !client.welcome().match_id.empty() && !client.welcome().spectator;
  const DatagramOffer offer = client.welcome().datagrams.value_or(DatagramOffer{});
  return {.end_hash = ended ? client.end().hash : 0,
          .phase = static_cast<std::int32_t>(client.phase()),
          .done = client.done(),
          .aborted = ended && client.end().outcome == Outcome::aborted,
          .seat = seated ? int{client.welcome().seat} : int{PITWALL_NONE},
          .frame = client.frame(),
          .input_frame = client.input_frame(),
          .blend = static_cast<float>(client.blend()),
          .round_trip_s = static_cast<float>(stats.round_trip_s),
          .hashes_checked = stats.hashes_checked,
          .desyncs = stats.desyncs,
          .rollbacks = stats.rollbacks,
          .inputs_applied = stats.inputs_applied,
          .inputs_late = stats.inputs_late,
          .inputs_refused = stats.inputs_refused,
          .datagrams_offered = client.welcome().datagrams.has_value(),
          .datagrams_work = stats.datagrams_work,
          .datagram_port = offer.port,
          .listen_port = offer.listen_port,
          .silence_s = static_cast<float>(stats.silence_s),
          .inputs_waiting = stats.inputs_waiting,
          .connection = static_cast<std::int32_t>(client.connection()),
          .resumes_in_s = static_cast<float>(client.resumes_in_s().value_or(-1))};
}

}  // namespace

PitwallClient* pitwall_client_new(const char* ticket, const char* car, uint32_t flags) {
  constexpr uint32_t known_flags = PITWALL_SPECTATE | PITWALL_NO_PREDICTION | PITWALL_DATAGRAMS;
  if ((flags & ~known_flags) != 0) return nullptr;
  ClientOptions options{.ticket = ticket != nullptr ? ticket : "",
                        .car_name = car != nullptr ? car : "",
                        .spectate = (flags & PITWALL_SPECTATE) != 0};
  if (options.car_name.find('{') != std::string::npos) options.car_json.swap(options.car_name);
  if ((flags & PITWALL_NO_PREDICTION) != 0) options.mode = ClientOptions::Mode::confirm;
  options.datagrams = (flags & PITWALL_DATAGRAMS) != 0;
  return new PitwallClient(std::move(options));
}

uint32_t pitwall_client_set(PitwallClient* client, int32_t option, const uint8_t* bytes,
                            uint32_t size) {
  return client != nullptr && client->set(option, view_of(bytes, size));
}

void pitwall_client_free(PitwallClient* client) { delete client; }

void pitwall_client_receive(PitwallClient* client, const uint8_t* bytes, uint32_t size) {
  if (client == nullptr) return;
  client->begun = true;
  client->client.receive(view_of(bytes, size));
}

void pitwall_client_receive_datagram(PitwallClient* client, const uint8_t* bytes, uint32_t size) {
  if (client != nullptr) client->client.receive_datagram(view_of(bytes, size));
}

void pitwall_client_update(PitwallClient* client, double now_s) {
  if (client == nullptr || !std::isfinite(now_s)) return;
  client->client.update(now_s, [&](const Race& race) { client->note_collisions(race); });
  client->refresh();
}

uint32_t pitwall_client_take_output(PitwallClient* client, uint8_t* out, uint32_t capacity) {
  if (client == nullptr || out == nullptr) return 0;
  client->begun = true;
  Bytes& output = client->output;
  const Bytes fresh = client->client.take_output();
  output.insert(output.end(), fresh.begin(), fresh.end());
  const uint32_t taken = std::min(copy_bytes(output, out, capacity), capacity);
  output.erase(output.begin(), output.begin() + static_cast<std::ptrdiff_t>(taken));
  return taken;
}

uint32_t pitwall_client_take_datagram(PitwallClient* client, uint8_t* out, uint32_t capacity) {
  if (client == nullptr || out == nullptr) return 0;
  const Bytes datagram = client->client.take_datagram();
  return datagram.size() <= capacity ? copy_bytes(datagram, out, capacity) : 0;
}

uint32_t pitwall_client_reconnect(PitwallClient* client) {
  if (client == nullptr) return 0;
  // The rest of a message would spoil the next stream.
  client->output.clear();
  const bool again = client->client.reconnect();
  client->refresh();
  return again;
}

void pitwall_client_press(PitwallClient* client, int32_t skill) {
  if (client != nullptr && is_skill(skill)) client->client.press(static_cast<Skill>(skill));
}

void pitwall_client_release(PitwallClient* client, int32_t skill) {
  if (client != nullptr && is_skill(skill)) client->client.release(static_cast<Skill>(skill));
}

void pitwall_client_leave(PitwallClient* client) {
  if (client == nullptr) return;
  client->client.leave();
  client->refresh();
}

const PitwallRace* pitwall_client_race(const PitwallClient* client, int32_t certainty) {
  if (client == nullptr || !client->scene) return nullptr;
  return certainty == PITWALL_PREDICTED ? &client->predicted : &client->confirmed;
}

void pitwall_client_status(const PitwallClient* client, PitwallClientStatus* out, uint32_t size) {
  write_struct(client != nullptr ? status_of(client->client) : PitwallClientStatus{}, out, size);
}

uint32_t pitwall_client_results(const PitwallClient* client, PitwallResult* out, uint32_t size,
                                uint32_t capacity) {
  if (client == nullptr || client->client.phase() != Client::Phase::ended) return 0;
  return list_each(client->client.end().standings, out, size, capacity, result_of);
}

uint32_t pitwall_client_roster(const PitwallClient* client, PitwallRosterSeat* out, uint32_t size,
                               uint32_t capacity) {
  if (client == nullptr) return 0;
  return list_each(client->client.roster().seats, out, size, capacity, [](const RosterSeat& seat) {
    return PitwallRosterSeat{seat.present, seat.bot};
  });
}

const char* pitwall_client_roster_text(const PitwallClient* client, int32_t text, uint32_t seat) {
  if (client == nullptr) return "";
  const Roster& roster = client->client.roster();
  if (text == PITWALL_TEXT_TRACK_NAME) return roster.track_name.c_str();
  if (text == PITWALL_TEXT_RULES_NAME) return roster.rules_name.c_str();
  if (seat >= roster.seats.size()) return "";
  if (text == PITWALL_TEXT_CAR_NAME) return roster.seats[seat].car_name.c_str();
  if (text == PITWALL_TEXT_PLAYER_ID) return roster.seats[seat].player_id.c_str();
  return text == PITWALL_TEXT_TEAM_NAME ? roster.seats[seat].team.c_str() : "";
}

uint32_t pitwall_client_present(const PitwallClient* client, int32_t seat) {
  return client != nullptr && seat >= 0 && seat < std::ssize(client->client.setup().seats) &&
         client->client.present(static_cast<std::uint8_t>(seat));
}

const char* pitwall_client_text(const PitwallClient* client, int32_t text) {
  if (client == nullptr) return "";
  const Client& inner = client->client;
  switch (text) {
    case PITWALL_TEXT_REFUSAL:
      return inner.rejection().reason.c_str();
    case PITWALL_TEXT_PROBLEM:
      return client->problem.c_str();
    case PITWALL_TEXT_REJOIN_TICKET:
      return inner.welcome().ticket.c_str();
    case PITWALL_TEXT_DATAGRAM_HOST:
      return inner.welcome().datagrams ? inner.welcome().datagrams->host.c_str() : "";
    case PITWALL_TEXT_MOVED_HOST:
      return inner.redirect() ? inner.redirect()->host.c_str() : "";
    case PITWALL_TEXT_MOVED_PORT:
      return client->moved_port.c_str();
    case PITWALL_TEXT_MOVED_URL:
      return inner.redirect() ? inner.redirect()->listen_url.c_str() : "";
    case PITWALL_TEXT_MOVED_WEB_URL:
      return inner.redirect() ? inner.redirect()->web_url.c_str() : "";
    default:
      return "";
  }
}

uint32_t pitwall_client_file(const PitwallClient* client, int32_t file, uint32_t index,
                             uint8_t* out, uint32_t capacity) {
  if (client == nullptr) return 0;
  const Client& inner = client->client;
  const std::optional<DesyncStates>& states = inner.desync_states();
  switch (file) {
    case PITWALL_FILE_RECEIPTS:
      return copy_bytes(inner.receipts(), out, capacity);
    case PITWALL_FILE_CONTENT:
      if (index >= inner.content().size()) return 0;
      return copy_bytes(inner.content()[index].bytes(), out, capacity);
    case PITWALL_FILE_DESYNC_CLIENT:
      return states ? copy_bytes(states->client, out, capacity) : 0;
    case PITWALL_FILE_DESYNC_SERVER:
      return states ? copy_bytes(states->server, out, capacity) : 0;
    default:
      return 0;
  }
}

uint32_t pitwall_client_take_collisions(PitwallClient* client, PitwallCollision* out, uint32_t size,
                                        uint32_t capacity) {
  return client != nullptr ? take_from(client->collisions, Listing(out, size, capacity)) : 0;
}

uint32_t pitwall_client_take_events(PitwallClient* client, PitwallEvent* out, uint32_t size,
                                    uint32_t capacity) {
  return client != nullptr ? take_from(client->events, Listing(out, size, capacity)) : 0;
}

uint32_t pitwall_client_take_inputs(PitwallClient* client, PitwallInput* out, uint32_t size,
                                    uint32_t capacity) {
  return client != nullptr ? take_from(client->inputs, Listing(out, size, capacity)) : 0;
}

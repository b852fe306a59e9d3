#include "tests/server/match/simulator.hpp"

namespace pitwall::netsim {
namespace {

constexpr std::size_t udp_header_bytes = 40 + 8;
constexpr std::size_t tcp_header_bytes = 40 + 32;
/// So that microseconds wrap in most matches.
const Instant server_origin(std::chrono::microseconds((1LL << 32) - 8'000'000));

}  // namespace

Simulator::Simulator(const MatchPlan& plan, std::uint64_t seed)
    : dice(seed), now(server_origin), match(plan, {}, now) {}

Host& Simulator::add(std::optional<std::uint8_t> seat, Mode mode, const Weather& weather,
                     bool datagrams) {
  Host& host = hosts.emplace_back(mode, datagrams);
  host.seat = seat;
  host.weather = weather;
  host.route.remote[0] = static_cast<std::uint8_t>(hosts.size());
  host.next_update = now + dice.up_to(frame_period);
  host.clock_origin_s = 1e6 * (dice.fraction() - 0.5);
  host.clock_rate = 1 + 1e-3 * (dice.fraction() - 0.5);
  return host;
}

void Simulator::cut(Host& host, Duration outage, bool server_notices) {
  if (host.line->cut) return;
  host.line->cut = true;
  host.redial = now + outage;
  if (server_notices) dying_.emplace_back(now + dice.up_to(2 * outage), host.line);
}

void Simulator::forge(Host& host, const Message& message) {
  host.line->up.send(encode_message(message), host.weather, now, dice);
}

void Simulator::run_to(std::uint32_t frames) {
  while (frame() < frames && match.phase() != Match::Phase::over) step();
}

void Simulator::run_to_end() {
  while (!std::ranges::all_of(hosts, [](const Host& host) { return host.client.done(); })) step();
}

void Simulator::step() {
  now = std::min(now + std::chrono::milliseconds(1),
                 std::max(now, match.deadline().value_or(Instant::max())));
  if (now > server_origin + std::chrono::minutes(10)) FAIL("the match never ends");
  for (Host& host : hosts) carry_up(host);
  run_server();
  for (Host& host : hosts) {
    carry_down(host);
    if (now >= host.next_update) run_client(host);
  }
}

void Simulator::run_server() {
  std::erase_if(dying_, [&](const auto& dying) {
    if (dying.first <= now) match.drop(*dying.second);
    return dying.first <= now;
  });
  if (!match.began()) started_ = now;
  if (match.advance(now) && now != started_ + frame() * frame_period) ++stalled_frames;
  back_end.run(now);
  for (const Datagram& datagram : std::exchange(match.output.datagrams, {})) {
    Host& host = hosts.at(datagram.route.remote[0] - 1);
    if (datagram.route != host.route || host.udp_down_blocked || host.line->cut) continue;
    host.bytes_received += datagram.bytes.size() + udp_header_bytes;
    ++host.datagrams_sent_to;
    host.datagrams_down.send(datagram, host.weather, now, dice);
  }
}

void Simulator::admit(Host& host, const Hello& hello) {
  Entrant entrant{.link = host.line,
                  .ticket = "again",
                  .seat = host.seat,
                  .spectator = !host.seat,
                  .light = hello.light,
                  .predicts = hello.predicts};
  ++connections_;
  if (hello.datagrams)
    entrant.datagrams = {{.connection = connections_, .key = {connections_}}, {connections_}};
  if (const std::optional<Rejection> rejection = match.join(entrant, now))
    host.line->refuse(*rejection);
}

void Simulator::carry_up(Host& host) {
  while (const std::optional<Datagram> datagram = host.datagrams_up.receive(now))
    match.receive(*datagram, now);
  Line& line = *host.line;
  const Bytes bytes = line.cut ? Bytes() : line.up.receive(now);
  if (bytes.empty()) return;
  // The server acknowledges them.
  host.bytes_received += tcp_header_bytes;
  line.reader.feed(bytes);
  while (const std::optional<Message> message = samples::must(line.reader.next())) {
    const auto* hello = std::get_if<Hello>(&*message);
    hello != nullptr ? admit(host, *hello) : match.receive(line, *message, now);
  }
}

void Simulator::carry_down(Host& host) {
  Line& line = *host.line;
  for (const Packet& packet : std::exchange(line.written, {})) {
    host.bytes_received += packet->size() + tcp_header_bytes;
    ++host.stream_packets;
    line.down.send(*packet, host.weather, now, dice);
  }
}

/// As a game does: it looks at its sockets once for each picture.
void Simulator::run_client(Host& host) {
  host.next_update += frame_period;
  Client& client = host.client;
  while (const std::optional<Datagram> datagram = host.datagrams_down.receive(now))
    client.receive_datagram(datagram->bytes);
  if (!host.line->cut) client.receive(host.line->down.receive(now));
  if (host.line->closed && host.line->down.empty())
    cut(host, std::chrono::milliseconds(100), false);
  if (host.redial && now >= *host.redial) {
    host.redial.reset();
    if (client.reconnect()) host.line = std::make_shared<Line>();
  }
  if (host.play && !client.done()) host.play(host);
  client.update(host.clock_origin_s + host.clock_rate * to_seconds(now - server_origin));
  host.line->up.send(client.take_output(), host.weather, now, dice);
  const Datagram datagram{host.route, client.take_datagram()};
  if (datagram.bytes.empty() || host.udp_up_blocked || host.line->cut) return;
  host.datagrams_up.send(datagram, host.weather, now, dice);
}

}  // namespace pitwall::netsim

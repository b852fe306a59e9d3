#pragma once

#include <functional>

#include "tests/server/match/rig.hpp"
#include "tests/server/match/weather.hpp"

// A real match and real clients on a seeded network, a millisecond at a time.
namespace pitwall::netsim {

using rig::Mode;

/// One connection. The match writes to it as a link.
struct Line : Link {
  void send(Packet packet) override { written.push_back(std::move(packet)); }
  void close() override { closed = true; }

  std::vector<Packet> written;
  StreamWay up;
  StreamWay down;
  MessageReader reader;
  bool closed = false;
  bool cut = false;
};

/// A client's machine. Its clock has an origin and a rate of its own.
struct Host {
  Host(Mode mode, bool datagrams) : client({.mode = mode, .datagrams = datagrams}) {}

  Client client;
  std::optional<std::uint8_t> seat;  ///< Empty for a spectator.
  Weather weather;
  /// Runs before each of its updates.
  std::function<void(Host&)> play;
  bool udp_up_blocked = false;
  bool udp_down_blocked = false;

  std::shared_ptr<Line> line = std::make_shared<Line>();
  DatagramRoute route;
  DatagramWay<Datagram> datagrams_up;
  DatagramWay<Datagram> datagrams_down;
  Instant next_update;
  double clock_origin_s = 0;
  double clock_rate = 1;
  std::optional<Instant> redial;
  /// With the headers of IPv6 and TCP or UDP.
  std::uint64_t bytes_received = 0;
  std::uint64_t stream_packets = 0;
  std::uint64_t datagrams_sent_to = 0;
};

class Simulator {
 public:
  Simulator(const MatchPlan& plan, std::uint64_t seed);

  Host& add(std::optional<std::uint8_t> seat, Mode mode, const Weather& weather,
            bool datagrams = true);
  /// Nothing more passes. The client dials again after `outage`; the server may never notice.
  void cut(Host& host, Duration outage, bool server_notices);
  /// Puts a message on the host's stream, as a client with other ideas would.
  void forge(Host& host, const Message& message);

  void run_to(std::uint32_t frame);
  /// Until every client is done. Fails the test if that takes ten minutes.
  void run_to_end();

  [[nodiscard]] std::uint32_t frame() const { return match.closed_frames(); }
  /// Where the server's clock stands: frame N closes at N + 1.
  [[nodiscard]] double clock_frames() const {
    return to_seconds(now - started_) * frames_per_second;
  }

  Dice dice;
  Instant now;
  Match match;
  std::deque<Host> hosts;
  rig::BackEnd back_end{match};
  std::vector<MatchEvent>& events = match.output.events;
  std::vector<ReplayRecord>& records = match.output.records;
  std::uint32_t stalled_frames = 0;

 private:
  void step();
  void run_server();
  void admit(Host& host, const Hello& hello);
  void carry_up(Host& host);
  void carry_down(Host& host);
  void run_client(Host& host);

  Instant started_;
  std::uint8_t connections_ = 0;
  std::vector<std::pair<Instant, std::shared_ptr<Line>>> dying_;
};

}  // namespace pitwall::netsim

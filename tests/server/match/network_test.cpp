#include "tests/server/match/simulator.hpp"

namespace pitwall::netsim {
namespace {

using namespace std::chrono_literals;

MatchPlan lone_rounds(std::uint32_t rounds) {
  return rig::sprint_plan({.seats = 1, .rounds = rounds});
}

/// Presses five times a second, once the clock is known, and notes the longest true lead.
void press_steadily(Simulator& sim, Host& host, double& longest_lead) {
  host.play = [&, waiting = std::optional<double>()](Host& self) mutable {
    if (waiting) longest_lead = std::max(longest_lead, self.client.input_frame() + 1 - *waiting);
    waiting.reset();
    if (sim.frame() < 120 || !sim.dice.chance(1.0 / 12)) return;
    self.client.press(Skill::stabilize);
    waiting = sim.clock_frames();
  };
}

TEST_CASE(
    "At 5% loss 99% of presses land on their frame with a lead of half the trip and 4 frames") {
  const Duration way = std::chrono::milliseconds(GENERATE(2, 75, 150));
  Simulator sim(rig::sprint_plan({.seats = 8, .rounds = 3}), 1);
  double longest_lead = 0;
  for (std::uint8_t seat = 0; seat < 8; ++seat) {
    press_steadily(sim, sim.add(seat, Mode::light, {way - 1ms, 2ms, 0.05}), longest_lead);
  }
  sim.run_to(900);
  const std::vector<RecordedInput> inputs = rig::inputs_in(sim.records);
  const auto on_time = std::ranges::count_if(
      inputs, [](const RecordedInput& input) { return input.frame == input.asked_frame; });
  REQUIRE(inputs.size() > 400);
  CHECK(static_cast<double>(on_time) >= 0.99 * static_cast<double>(inputs.size()));
  CHECK(longest_lead <= to_seconds(way) * frames_per_second + 4);
  CHECK(sim.hosts[0].client.stats().lead_frames == Approx(longest_lead).margin(1.5));
  for (const MatchEvent& event : sim.events) {
    if (event.kind == MatchEvent::Kind::round_trip && event.frame > 300) {
      REQUIRE(event.value == Approx(2 * to_seconds(way) + 0.008).margin(0.011));
    }
  }
}

TEST_CASE("The lead follows a round trip that changes") {
  Simulator sim(lone_rounds(2), 1);
  Host& host = sim.add(0, Mode::light, {10ms});
  const auto lead_after = [&](std::uint32_t frame) {
    sim.run_to(frame);
    return host.client.input_frame() + 1 - sim.clock_frames();
  };
  CHECK(lead_after(120) == Approx(3.2).margin(1.3));
  host.weather.delay = 200ms;
  CHECK(lead_after(300) == Approx(14.6).margin(1.3));
  host.weather.delay = 10ms;
  CHECK(lead_after(450) == Approx(3.2).margin(1.3));
}

TEST_CASE("Frames leave the stream while UDP works and return when either way is blocked") {
  const bool up = GENERATE(true, false);
  Simulator sim(lone_rounds(2), 1);
  Host& host = sim.add(0, Mode::confirm, {20ms});
  sim.run_to(60);
  const std::uint64_t streamed = host.stream_packets;
  sim.run_to(180);
  CHECK(host.client.stats().datagrams_work);
  CHECK(host.stream_packets == streamed);
  (up ? host.udp_up_blocked : host.udp_down_blocked) = true;
  host.client.press(Skill::boost);
  sim.run_to(270);
  CHECK_FALSE(host.client.stats().datagrams_work);
  CHECK(host.client.stats().inputs_applied == 1);
  CHECK(host.client.frame() > 265);
  host.udp_up_blocked = host.udp_down_blocked = false;
  sim.run_to(320);
  CHECK(host.client.stats().datagrams_work);
  sim.run_to_end();
  CHECK(host.client.race()->hash() == sim.match.end().hash);
}

TEST_CASE("A player of an 8-car race is sent at most 12 KB a second with headers") {
  const bool datagrams = GENERATE(true, false);
  Simulator sim(rig::sprint_plan({.seats = 8, .rounds = 2}), 1);
  double ignored = 0;
  for (std::uint8_t seat = 0; seat < 8; ++seat)
    press_steadily(sim, sim.add(seat, Mode::light, {75ms, 0ms, 0.05}, datagrams), ignored);
  sim.run_to(180);
  const std::uint64_t before = sim.hosts[0].bytes_received;
  sim.run_to(480);
  CHECK((sim.hosts[0].bytes_received - before) / 5 <= 12'000);
}

TEST_CASE(
    "Quiet frames go six to a packet to a player who predicts unless its path loses packets") {
  const auto [mode, loss, packets_per_s] = GENERATE(table<Mode, double, int>(
      {{Mode::predict, 0, 10}, {Mode::confirm, 0, 30}, {Mode::predict, 0.2, 30}}));
  Simulator sim(lone_rounds(2), 1);
  const Host& host = sim.add(0, mode, {20ms, 0ms, loss});
  sim.run_to(240);
  const std::uint64_t before = host.datagrams_sent_to + host.stream_packets;
  sim.run_to(360);
  CHECK((host.datagrams_sent_to + host.stream_packets - before) / 2 ==
        Approx(packets_per_s).margin(2));
}

TEST_CASE("At a round trip of 150 ms a player rejoins by snapshot within a second") {
  Simulator sim(lone_rounds(2), 1);
  Host& host = sim.add(0, Mode::predict, {75ms});
  sim.run_to(100);
  sim.cut(host, 4s, false);
  // TCP's own handshake would take 9 frames of the 60.
  sim.run_to(100 + 240 + 51);
  CHECK(host.client.stats().snapshots == 1);
  CHECK(host.client.view().frame > sim.frame());
}

struct PathOfOne {
  DatagramGrant grant{{.connection = 7, .key = {1}}, {2}};
  DatagramPath path{grant};
  std::vector<Datagram> out;
  DatagramRoute home{.remote = {1}, .port = 1};

  Datagram from(const DatagramRoute& route, std::uint32_t counter, std::uint64_t token) const {
    return {route, seal_datagram(ClientDatagram{7, counter, token, true}, grant.offer.key)};
  }
  [[nodiscard]] std::uint64_t last_token() const {
    return std::get<std::uint64_t>(
        open_server_datagram(out.back().bytes, grant.offer.key).value().token_or_frames);
  }
};

TEST_CASE_METHOD(PathOfOne,
                 "An address that has not shown its token gets fewer bytes than it sent") {
  const Datagram first = from(home, 1, 0);
  REQUIRE(path.open(first, {}, out));
  CHECK(out.at(0).bytes.size() < first.bytes.size());
  CHECK_FALSE(path.owes_answer());
  CHECK_FALSE(path.carries({}));

  const std::uint64_t token = last_token();
  REQUIRE(path.open(from(home, 2, token), {}, out));
  CHECK(path.carries({}));
  const DatagramRoute elsewhere =
      GENERATE(DatagramRoute{.remote = {9}, .port = 1}, DatagramRoute{.remote = {1}, .port = 9});
  REQUIRE(path.open(from(elsewhere, 3, token), {}, out));
  CHECK(last_token() != token);
  REQUIRE(path.send({}, out));
  CHECK(out.back().route == home);
}

TEST_CASE_METHOD(PathOfOne, "A datagram that is repeated or has another key gets no answer") {
  const Datagram sound = from(home, 5, 0);
  REQUIRE(path.open(sound, {}, out));
  CHECK_FALSE(path.open(sound, {}, out));
  grant.offer.key[0] ^= 1;
  CHECK_FALSE(path.open(from(home, 6, 0), {}, out));
  CHECK(out.size() == 1);
}

}  // namespace
}  // namespace pitwall::netsim

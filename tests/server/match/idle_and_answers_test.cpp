#include "server/hosting/missed_answers.hpp"
#include "tests/server/match/rig.hpp"

namespace pitwall::rig {
namespace {

using std::chrono::seconds;

InputReceipt receipt(std::uint32_t sequence) { return {sequence, Bytes(170)}; }

TEST_CASE("A client keeps an idle lobby's stream alive and can tell when it has died") {
  Rig rig({.seats = 2});
  Player& player = rig.join(0, Mode::light);
  const auto update_after = [&](Duration time) {
    rig.now += time;
    player.client.update(to_seconds(rig.now.time_since_epoch()));
  };
  for (int i = 0; i < 3; ++i) {
    update_after(std::chrono::milliseconds(700));
    CHECK(player.client.take_output().empty());
    // However long the host slept, the server owes nothing until it is asked.
    update_after(seconds(600));
    CHECK(player.client.stats().silence_s == 0);
    const Message question = samples::must(decode_message(player.client.take_output()));
    CHECK(message_name(question) == "KeepAlive");
    update_after(seconds(7));
    CHECK(player.client.stats().silence_s == Approx(7));
    rig.say(player, question);
    rig.settle();
    CHECK(player.client.stats().silence_s == 0);
  }
  CHECK(player.client.phase() == Client::Phase::lobby);
}

TEST_CASE("Keep-alives may go on all day but may not come in a flood") {
  Rig rig({.seats = 2});
  Player& player = rig.join(0, Mode::light);
  for (int i = 0; i < 5000; ++i) {
    rig.now += seconds(5);
    rig.say(player, KeepAlive{});
  }
  CHECK_FALSE(player.wire->closed);
  for (int i = 0; i < 5000; ++i) rig.say(player, KeepAlive{});
  CHECK(player.wire->closed);
}

TEST_CASE("A player gets every receipt that a drop lost") {
  Rig rig(sprint_plan({.seats = 1}), {.frames_per_send = 1, .max_presses_per_s = 240});
  rig.back_end.receipt_key = SigningKey(SigningKey::Seed{});
  Player& player = rig.join(0, Mode::light);
  rig.run_to(5);
  for (std::uint32_t i = 0; i < 100; ++i) player.client.ask(20 + i / 2, Action::press, Skill::jump);
  rig.run_to(10);
  rig.cut(player);
  rig.run_to(80);
  rig.rejoin(player);
  CHECK(samples::must(read_receipts(player.client.receipts())).size() == 100);

  // What it has acknowledged is not kept past the end.
  rig.run_to(100);
  rig.match.abort("enough", rig.now);
  rig.settle();
  CHECK(rig.match.missed_answers().at(0).empty());
}

TEST_CASE("An answer log keeps the latest few and all that is unacknowledged up to its limit") {
  AnswerLog log(300 * make_packet(receipt(1))->size());
  for (std::uint32_t i = 1; i <= 200; ++i) log.add(receipt(i));
  log.add(InputRefused{201});
  log.acknowledge(101);
  CHECK(log.all().size() == 101);
  log.acknowledge(UINT32_MAX);
  CHECK(log.all().size() == AnswerLog::always_kept);
  CHECK(log.unacknowledged().size() == 1);
  for (std::uint32_t i = 202; i < 1000; ++i) log.add(receipt(i));
  CHECK(log.unacknowledged().size() == 300);
}

TEST_CASE("The missed answers of the oldest matches go first") {
  const Packet packet = make_packet(receipt(1));
  MissedAnswers missed(2, 3 * packet->size());
  for (const char* id : {"a", "b", "c"}) missed.keep(id, {{}, {packet}});
  CHECK(missed.of("a", 1).empty());
  CHECK(missed.of("b", 1).size() == 1);
  CHECK(missed.of("b", 0).empty());
  missed.keep("d", {{packet, packet, packet}});
  CHECK(missed.of("c", 1).empty());
  CHECK(missed.of("d", 0).size() == 3);
}

}  // namespace
}  // namespace pitwall::rig

#include "tests/server/match/rig.hpp"

namespace pitwall::rig {
namespace {

struct Duel : Rig {
  Duel() : Rig({.seats = 2}) { run_to(200); }

  Player& player = join(0, Mode::predict);
  Player& rival = join(1, Mode::light);
  Client& client = player.client;
};

TEST_CASE_METHOD(Duel, "A player's own press shows at once and the server then confirms it") {
  const CarView before = client.view().cars.at(0);
  CHECK(before.charge == before.full_charge);
  client.press(Skill::boost);
  settle();
  const RaceView predicted = client.view();
  CHECK(predicted.certainty == Certainty::predicted);
  CHECK(predicted.cars[0].charge < before.charge);
  const RaceView confirmed = client.view(Certainty::confirmed);
  CHECK(confirmed.certainty == Certainty::confirmed);
  CHECK(confirmed.cars[0].charge == before.charge);

  const std::uint64_t foreseen = client.race(Certainty::predicted)->hash();
  const std::uint32_t rollbacks = client.stats().rollbacks;
  run_to(predicted.frame);
  CHECK(client.race()->hash() == foreseen);
  CHECK(client.stats().rollbacks == rollbacks);
  CHECK(client.take_news().inputs.at(0).effect == Effect::acted);
}

TEST_CASE_METHOD(Duel, "A rival's press rolls the prediction back and it then holds again") {
  const std::uint32_t rollbacks = client.stats().rollbacks;
  rival.client.ask(201, Action::press, Skill::brake);
  run_to(202);
  CHECK(client.stats().rollbacks == rollbacks + 1);
  const Race& predicted = *client.race(Certainty::predicted);
  const std::uint64_t foreseen = predicted.hash();
  REQUIRE(predicted.frame() > 202);
  run_to(predicted.frame());
  CHECK(client.race()->hash() == foreseen);
}

TEST_CASE_METHOD(Duel, "A predicted event comes again as confirmed or as withdrawn") {
  const auto is_finish = [](const ClientEvent& news, int seat) {
    return news.event.kind == RaceEvent::Kind::finish && news.event.seat == seat;
  };
  std::vector<ClientEvent> own;
  std::vector<ClientEvent> rivals;
  while (!client.done()) {
    tick();
    for (const ClientEvent& news : client.take_news().events) {
      if (is_finish(news, 0)) own.push_back(news);
      if (is_finish(news, 1)) rivals.push_back(news);
    }
    if (!rivals.empty()) rival.client.leave();
  }
  REQUIRE(own.size() == 2);
  CHECK(own[0].certainty == Certainty::predicted);
  CHECK(std::tuple(own[1].certainty, own[1].foreseen) == std::tuple(Certainty::confirmed, true));
  REQUIRE(rivals.size() == 2);
  CHECK_FALSE(rivals[0].withdrawn);
  CHECK(rivals[1].withdrawn);
}

TEST_CASE_METHOD(Duel, "Prediction stops a second ahead of a paused server and returns with it") {
  for (int i = 0; i < 300; ++i) {
    now += frame_period;
    settle();
  }
  CHECK(client.view().frame == 260);
  CHECK(client.stats().silence_s == Approx(5));
  run_to(230);
  CHECK(client.view().frame <= 235);
  client.press(Skill::boost);
  run_to(240);
  CHECK(client.stats().inputs_applied == 1);
  CHECK(client.stats().inputs_late == 0);
}

}  // namespace
}  // namespace pitwall::rig

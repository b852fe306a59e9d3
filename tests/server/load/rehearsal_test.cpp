#include "server/load/rehearsal.hpp"

#include "tests/server/match/rig.hpp"

namespace pitwall::rig {
namespace {

TEST_CASE("Light clients that follow a rehearsal give a server the very race that bots ran") {
  const MatchOrder order{.track = "sprint", .seats = 4, .seed = 1};
  const Rehearsal rehearsal = samples::must(rehearse(order, samples::content_folder));
  Rig rig(order);
  for (int seat = 0; seat < 4; ++seat) {
    Player& player = rig.join(seat, Mode::light);
    player.plays = true;
    player.bot.follow(rehearsal.inputs.at(seat));
  }
  rig.run_to_end();
  CHECK_FALSE(rig.recorded_inputs().empty());
  CHECK(rig.match.end().hash == rehearsal.final_hash);
}

}  // namespace
}  // namespace pitwall::rig

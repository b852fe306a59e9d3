#include "pitwall/client/bot.hpp"

#include "pitwall/client/bot_policy.hpp"

namespace pitwall {
namespace {

/// Time for an input to reach a server that keeps to its clock.
constexpr std::uint32_t bot_lead_frames = 6;

}  // namespace

Bytes Bot::respond(ByteView received) {
  client_.receive(received);
  if (client_.phase() == Client::Phase::racing) play();
  return client_.take_output();
}

void Bot::play() {
  const Race& race = *client_.race();
  // An input on its way has not changed the race yet, so the policy would ask for it again.
  if (race.frame() < idle_until_) return;
  const Welcome& welcome = client_.welcome();
  const std::uint32_t frame = race.frame() + (welcome.pace == Pace::real ? bot_lead_frames : 0);
  for (const Input& input : bot_inputs(race, welcome.seat, seed_.value_or(client_.setup().seed))) {
    client_.ask(frame, input.action, input.skill);
    idle_until_ = frame + 1;
  }
}

}  // namespace pitwall

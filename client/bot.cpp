#include "client/bot.hpp"

#include <array>

#include "pitwall/client/bot_policy.hpp"
#include "sim/math/hash.hpp"

namespace pitwall {

void Bot::update(double now_s) {
  if (client_.race() == nullptr) script_ ? play_script() : play_blind();
  client_.update(now_s, [this](const Race& race) { play(race); });
}

void Bot::play(const Race& race) {
  const Welcome& welcome = client_.welcome();
  if (welcome.spectator) return;
  const std::uint64_t seed = seed_.value_or(client_.setup().seed);
  // With no network to delay it, it takes the delay of the server's own bots, and races as they do.
  if (welcome.pace == Pace::fast) {
    if (!driver_) driver_.emplace(welcome.seat, seed, strength_);
    for (const AppliedInput& each : driver_->decide(race)) {
      client_.ask(each.frame, each.input.action, each.input.skill);
    }
    return;
  }
  // An input on its way has not changed the race yet, so the policy would ask for it again.
  if (client_.stats().inputs_waiting > 0) return;
  for (const Input& input : bot_inputs(race, welcome.seat, seed, strength_)) {
    if (input.action == Action::press) client_.press(input.skill);
    if (input.action == Action::release) client_.release(input.skill);
  }
}

void Bot::play_script() {
  // A late input would make it another race, so each is sent with time to spare.
  constexpr std::uint32_t spare_frames = 15;
  if (client_.phase() != Client::Phase::racing) return;
  while (!script_->empty() && script_->front().frame <= client_.input_frame() + spare_frames) {
    const AppliedInput& next = script_->front();
    client_.ask(next.frame, next.input.action, next.input.skill);
    script_ = script_->subspan(1);
  }
}

void Bot::play_blind() {
  if (client_.phase() != Client::Phase::racing || client_.frame() < blind_frame_) return;
  const std::array<std::uint64_t, 3> moment{seed_.value_or(client_.setup().seed),
                                            client_.welcome().seat, client_.frame()};
  const std::uint64_t draw =
      hash_bytes({reinterpret_cast<const std::uint8_t*>(moment.data()), sizeof moment});
  blind_frame_ =
      client_.frame() + 1 + static_cast<std::uint32_t>(draw % (2ULL * frames_per_second));
  const bool boosts = (draw >> 32) % 2 == 0;
  client_.press(boosts ? Skill::boost : Skill::weapon);
  if (!boosts) client_.release(Skill::weapon);
}

}  // namespace pitwall

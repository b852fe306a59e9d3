#pragma once

#include "client/bot_driver.hpp"
#include "pitwall/client/client.hpp"

namespace pitwall {

/// Plays `bot_inputs` through a client. On a light one, which has no race to look at, it presses
/// about once a second at random, or follows a script.
class Bot {
 public:
  /// Without a seed it plays by the match's, as the server's own bots do.
  Bot(Client client, std::optional<std::uint64_t> seed, BotStrength strength = BotStrength::expert)
      : client_(std::move(client)), seed_(seed), strength_(strength) {}

  /// For a light client. `inputs` are in order of frame, and must outlive the bot.
  void follow(std::span<const AppliedInput> inputs) { script_ = inputs; }

  /// Call it in place of the client's `update`.
  void update(double now_s);

  [[nodiscard]] Client& client() { return client_; }
  [[nodiscard]] const Client& client() const { return client_; }

 private:
  void play(const Race& race);
  void play_blind();
  void play_script();

  Client client_;
  std::optional<std::uint64_t> seed_;
  BotStrength strength_;
  std::optional<BotDriver> driver_;
  std::optional<std::span<const AppliedInput>> script_;  ///< What is left of it.
  std::uint32_t blind_frame_ = 0;
};

}  // namespace pitwall

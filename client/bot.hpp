#pragma once

#include "client/bot_driver.hpp"
#include "pitwall/client/client.hpp"

namespace pitwall {

/// Plays `bot_inputs` through a client. On a light one, which has no race to look at, it presses
/// about once a second at random.
class Bot {
 public:
  /// Without a seed it plays by the match's, as the server's own bots do.
  Bot(Client client, std::optional<std::uint64_t> seed) : client_(std::move(client)), seed_(seed) {}

  /// Call it in place of the client's `update`.
  void update(double now_s);

  [[nodiscard]] Client& client() { return client_; }
  [[nodiscard]] const Client& client() const { return client_; }

 private:
  void play(const Race& race);
  void play_blind();

  Client client_;
  std::optional<std::uint64_t> seed_;
  std::optional<BotDriver> driver_;
  std::uint32_t blind_frame_ = 0;
};

}  // namespace pitwall

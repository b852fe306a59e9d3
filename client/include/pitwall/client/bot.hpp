#pragma once

#include "pitwall/client/client.hpp"

namespace pitwall {

/// Plays `bot_inputs` through a client.
class Bot {
 public:
  /// Without a seed it plays by the match's, as the server's own bots do.
  Bot(Client client, std::optional<std::uint64_t> seed) : client_(std::move(client)), seed_(seed) {}

  /// Takes bytes from the server, and gives those to send back. Call it first with none.
  Bytes respond(ByteView received);

  [[nodiscard]] const Client& client() const { return client_; }

 private:
  void play();

  Client client_;
  std::optional<std::uint64_t> seed_;
  std::uint32_t idle_until_ = 0;
};

}  // namespace pitwall

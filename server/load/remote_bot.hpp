#pragma once

#include <functional>

#include "client/bot.hpp"
#include "server/base/url.hpp"
#include "server/transport/tls.hpp"

namespace pitwall {

struct BotTarget {
  Url url;
  TlsTrust trust;
  /// How long it keeps trying to take its seat again after a drop.
  Duration rejoin_time = std::chrono::seconds(10);
};

/// Without the headers of IP, TCP, UDP, TLS or WebSocket.
struct BotTraffic {
  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;
  std::uint32_t rejoins = 0;
  Duration longest_rejoin{};  ///< From the drop until it raced again.
};

/// Carries any number of bots' bytes on the calling thread: on a stream, and by UDP for a client
/// that has `datagrams`.
class BotRunner {
 public:
  /// Runs once, inside `run_for`, when the bot's client is done. An error is the network's, or that
  /// of a server that makes no sense.
  using Done = std::function<void(MaybeError, const BotTraffic&)>;

  BotRunner();
  ~BotRunner();

  /// `bot` must last until `done` runs.
  void add(Bot& bot, BotTarget target, Done done);
  /// Cuts the bot's connection, as a network might. Without `rejoin` it is then done.
  void cut(const Bot& bot, bool rejoin);
  /// Returns sooner if no bot is left.
  void run_for(Duration time);
  [[nodiscard]] std::size_t playing() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// Plays one bot over TCP until the match ends or the bot is refused.
MaybeError play_remotely(Bot& bot, const Address& server);

}  // namespace pitwall

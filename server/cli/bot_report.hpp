#pragma once

#include "server/base/console.hpp"
#include "server/base/failure.hpp"
#include "server/load/remote_bot.hpp"

namespace pitwall::cli {

/// What is seen of a bot while it plays.
struct BotWatch {
  bool seated = false;
  bool racing = false;
  Client::Connection connection = Client::Connection::connected;
  std::uint32_t pauses = 0;
  std::uint32_t answers = 0;         ///< Inputs that were applied or refused,
  std::uint32_t answered_frame = 0;  ///< and the last frame on which one was, or none waited.
  bool used_udp = false;
  double longest_lead_frames = 0;
  BotTraffic traffic;

  void look(Console& console, const Client& client);
};

Exit report_rejection(Console& console, const Rejection& rejection);
Exit report_play(Console& console, const Client& client, const BotWatch& watch);

}  // namespace pitwall::cli

#pragma once

#include "server/hosting/resumer.hpp"
#include "server/transport/connection.hpp"
#include "server/transport/quota.hpp"

namespace pitwall {

struct SessionDependencies {
  const Config& config;
  const Log& log;
  Metrics& metrics;
  MatchRegistry& registry;
  ConnectionGroup& connections;
  DatagramPort& udp;
  Quota& walk_in_uploads;  ///< For the cars of players without a ticket.
  Loop& network;
  Loop& work;  ///< Inspects players' cars.
  Loop& disk;
  const ReplayStore& store;
  Resumer& resumer;
};

/// Serves one player on any transport: the handshake, the car, a seat, and then carries the
/// player's messages to the match. Call it on the network loop.
void serve_player(const SessionDependencies& uses, std::shared_ptr<Stream> stream);

/// In bytes, of what the client library sends. A lower `max_message_bytes` would refuse it.
std::size_t longest_needed_message();

}  // namespace pitwall

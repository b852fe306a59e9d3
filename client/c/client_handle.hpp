#pragma once

#include <deque>

#include "client/c/convert.hpp"
#include "client/c/scene.hpp"
#include "pitwall/c/client.h"
#include "pitwall/client/client.hpp"

/// A `Client`, and what the ABI keeps for its caller between calls.
struct PitwallClient {
  explicit PitwallClient(pitwall::ClientOptions chosen);

  bool set(std::int32_t option, pitwall::ByteView bytes);
  /// Call it after each confirmed frame.
  void note_collisions(const pitwall::Race& race);
  /// Call it after anything that may have changed the client.
  void refresh();

  pitwall::ClientOptions options;
  pitwall::Client client;
  bool begun = false;  ///< If so, its options are fixed.

  std::optional<pitwall::abi::Scene> scene;
  PitwallRace confirmed;
  PitwallRace predicted;
  pitwall::Bytes output;
  std::deque<PitwallEvent> events;
  std::deque<PitwallInput> inputs;
  pitwall::CollisionWatch watch;
  std::deque<PitwallCollision> collisions;
  std::string problem;
  std::string moved_port;
};

#pragma once

#include "server/net/directory.hpp"
#include "server/net/stream.hpp"
#include "server/net/upload_budget.hpp"

namespace pitwall {

/// Serves one player on any transport: the handshake, the car, a seat, and then carries the
/// player's messages to the match. Call it on the network loop. The cars of players without a
/// ticket must fit `walk_in_uploads`.
void serve_player(Services& services, Directory& directory, UploadBudget& walk_in_uploads,
                  std::shared_ptr<Stream> stream);

/// In bytes, of what the client library sends. A lower `max_message_bytes` would refuse it.
std::size_t longest_needed_message();

}  // namespace pitwall

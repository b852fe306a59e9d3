#pragma once

#include "server/api/upload_budget.hpp"
#include "server/hosting/directory.hpp"
#include "server/transport/stream.hpp"

namespace pitwall {

/// Serves one player on any transport: the handshake, the car, a seat, and then carries the
/// player's messages to the match. Call it on the network loop. The cars of players without a
/// ticket must fit `walk_in_uploads`.
void serve_player(Services& services, Directory& directory, UploadBudget& walk_in_uploads,
                  std::shared_ptr<Stream> stream);

/// In bytes, of what the client library sends. A lower `max_message_bytes` would refuse it.
std::size_t longest_needed_message();

}  // namespace pitwall

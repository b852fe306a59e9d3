#pragma once

#include <functional>

#include "pitwall/client/bot.hpp"
#include "server/ops/address.hpp"

namespace pitwall {

/// Plays over TCP until the match ends or the bot is refused. An error is the network's, or that of
/// a server that makes no sense. `phase_changed` is told each new phase of the client.
MaybeError play_remotely(Bot& bot, const Address& server,
                         const std::function<void(Client::Phase)>& phase_changed = {});

}  // namespace pitwall

#pragma once

#include "server/storage/state_folder.hpp"

namespace pitwall {

class Log;

/// Release 0.1.0 kept its secret key in `.keys/` below `replays`. If this user owns one there, it
/// goes to the state folder and its public half is trusted. It stays if it is `key_in_use`, which
/// the user named.
MaybeError move_key_out_of(const std::filesystem::path& replays,
                           const std::filesystem::path& key_in_use,
                           const Result<StateFolder>& state, const Log& log);

}  // namespace pitwall

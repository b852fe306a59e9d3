#pragma once

#include "protocol/message.hpp"

namespace pitwall::cli {

/// Changes what `hello` offers, by `KEY=VALUE`. The key is `protocol_version`, `physics_version`,
/// or a constant's name in any case, with or without its `PHYSICS_`. The value `absent` leaves a
/// constant out.
MaybeError apply_pin(Hello& hello, std::string_view pin);

}  // namespace pitwall::cli

#pragma once

#include "protocol/message.hpp"

namespace pitwall {

/// Offers the current physics version, with its whole table of constants.
Hello make_hello();

/// Empty if the client can play a match that pins `physics_version`.
std::optional<Rejection> check_hello(const Hello& hello, std::uint32_t physics_version);

}  // namespace pitwall

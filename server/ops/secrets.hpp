#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pitwall {

/// From the system's generator, two digits a byte.
std::string random_hex(std::size_t bytes);
std::uint32_t random_seed();

/// Takes the same time wherever they differ. An empty secret matches nothing.
bool same_secret(std::string_view secret, std::string_view guess);

}  // namespace pitwall

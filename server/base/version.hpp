#pragma once

#include <string_view>

namespace pitwall {

/// The release, as `MAJOR.MINOR.PATCH`.
std::string_view program_version();

}  // namespace pitwall

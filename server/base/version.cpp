#include "server/base/version.hpp"

namespace pitwall {

std::string_view program_version() { return PITWALL_VERSION; }

}  // namespace pitwall

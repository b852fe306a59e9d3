#pragma once

#include "pitwall/sim/lab.hpp"
#include "server/base/json_writer.hpp"

namespace pitwall::cli {

/// The trace's line for the lab's present frame.
JsonObject trace_line(const Lab& lab, std::size_t cars);

}  // namespace pitwall::cli

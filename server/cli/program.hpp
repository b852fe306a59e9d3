#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace pitwall::cli {

/// Runs `pitwall` with these arguments, which leave out the program's name. Gives the exit status.
int run_program(std::vector<std::string> arguments, std::ostream& out, std::ostream& err);

}  // namespace pitwall::cli

#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "server/cli/program.hpp"
#include "tests/server/content/scratch.hpp"

namespace pitwall::testing {

/// One run of the program, in this process.
struct ProgramRun {
  explicit ProgramRun(std::vector<std::string> arguments) {
    std::ostringstream out_stream;
    std::ostringstream err_stream;
    status = cli::run_program(std::move(arguments), out_stream, err_stream);
    out = out_stream.str();
    err = err_stream.str();
  }

  int status;
  std::string out;
  std::string err;
};

/// The output of a run that must succeed.
inline std::string output_of(std::vector<std::string> arguments) {
  const ProgramRun run(std::move(arguments));
  INFO(run.err);
  REQUIRE(run.status == 0);
  return run.out;
}

}  // namespace pitwall::testing

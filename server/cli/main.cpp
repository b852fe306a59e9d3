#include <iostream>

#include "server/base/stop_signals.hpp"
#include "server/cli/program.hpp"

int main(int argc, char** argv) {
  pitwall::die_of_stop_signals_as_init();
  return pitwall::cli::run_program({argv + 1, argv + argc}, std::cout, std::cerr);
}

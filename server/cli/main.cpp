#include <iostream>

#include "server/cli/program.hpp"

int main(int argc, char** argv) {
  return pitwall::cli::run_program({argv + 1, argv + argc}, std::cout, std::cerr);
}

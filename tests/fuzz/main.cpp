// Usage: fuzz_reader --list
//        fuzz_reader --reader=NAME [--seeds=FOLDER] [LIBFUZZER_ARGUMENT...]
// libFuzzer leaves arguments with two dashes to us.
#include <cstdio>
#include <cstdlib>

#include "server/base/files.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/readers.hpp"

namespace {

pitwall::fuzz::Reader chosen;

std::string_view value_of(std::span<char*> arguments, std::string_view flag) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return argument.substr(flag.size());
  }
  return {};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,concurrency-mt-unsafe)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using namespace pitwall;
  const std::span arguments(*argv, static_cast<std::size_t>(*argc));
  const bool list = arguments.back() == std::string_view("--list");
  for (const fuzz::Reader& reader : fuzz::all_readers()) {
    if (list) std::puts(std::string(reader.name).c_str());
    if (reader.name == value_of(arguments, "--reader=")) chosen = reader;
  }
  if (list) std::exit(0);
  if (chosen.read == nullptr) {
    std::fputs("fuzz_reader: give --reader=NAME; --list prints the names\n", stderr);
    std::exit(2);
  }
  const std::filesystem::path folder = value_of(arguments, "--seeds=");
  int count = 0;
  for (const Bytes& seed : chosen.seeds()) {
    if (folder.empty()) break;
    fuzz::promise(!write_file(folder / std::to_string(count++), seed), "the seeds can be written");
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen.read({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming,concurrency-mt-unsafe)

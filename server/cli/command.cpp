#include "server/cli/command.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include "server/base/numbers.hpp"
#include "server/base/process.hpp"
#include "server/base/spelling.hpp"

namespace pitwall::cli {

void check_output(std::string_view flag, const std::optional<std::string>& output,
                  std::string_view extension, const std::vector<std::string>& inputs) {
  if (!output) return;
  if (output->empty()) throw Failure(fmt::format("{}: must name a file", flag));
  std::error_code absent;
  if (!std::filesystem::is_regular_file(*output, absent) || std::filesystem::is_empty(*output))
    return;
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(*output, input, absent)) {
      throw Failure(
          fmt::format("{}: {} is itself read by this command; give another file", flag, *output));
    }
  }
  constexpr std::array<std::string_view, 9> users_work{
      ".json", ".toml", ".glb", ".gltf", ".txt", ".pwr", ".receipts", ".key", ".pub"};
  const std::string found = lower_case(std::filesystem::path(*output).extension().string());
  if (found != extension && (extension == ".svg" || std::ranges::count(users_work, found) > 0)) {
    throw Failure(fmt::format("{}: will not overwrite {}, whose name shows another kind of file",
                              flag, *output));
  }
}

std::size_t default_threads() { return static_cast<std::size_t>(std::ceil(usable_cores())); }

std::string Flags::range(std::uint64_t least, std::uint64_t most) {
  return most < UINT32_MAX ? fmt::format("{}..{}", least, most) : "N";
}

std::uint64_t Flags::whole_number(const std::string& name, const std::string& value,
                                  std::uint64_t least, std::uint64_t most) {
  const std::optional<std::uint64_t> number = parse_number<std::uint64_t>(value);
  if (!number || *number < least || *number > most) {
    throw Failure(
        fmt::format("{}: \"{}\" is not a whole number from {} to {}", name, value, least, most));
  }
  return *number;
}

std::string Flags::either(const std::vector<std::string>& choices) {
  return fmt::format("{}", fmt::join(choices, "|"));
}

std::string Flags::one_of(const std::string& name, const std::string& value,
                          const std::vector<std::string>& choices) {
  if (std::ranges::find(choices, value) == choices.end()) {
    throw Failure(
        fmt::format("{}: \"{}\" is not one of {}", name, value, fmt::join(choices, ", ")));
  }
  return value;
}

}  // namespace pitwall::cli

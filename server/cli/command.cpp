#include "server/cli/command.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "server/base/numbers.hpp"
#include "server/base/spelling.hpp"

namespace pitwall::cli {

void spare_inputs(std::string_view flag, const std::optional<std::string>& output,
                  const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    std::error_code absent;
    if (output && std::filesystem::equivalent(*output, input, absent)) {
      throw Failure(
          fmt::format("{}: {} is itself read by this command; give another file", flag, *output));
    }
  }
}

void spare_all_but_svg(const std::optional<std::string>& output) {
  if (output && !lower_case(*output).ends_with(".svg") &&
      std::filesystem::is_regular_file(*output)) {
    throw Failure(fmt::format("--svg: will not overwrite {}, which is not an SVG file", *output));
  }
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

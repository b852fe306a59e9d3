#include "server/cli/pins.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/base/numbers.hpp"
#include "server/base/spelling.hpp"

namespace pitwall::cli {
namespace {

std::string pin_key(std::string_view name) {
  constexpr std::string_view prefix = "physics_";
  const std::string key = lower_case(name);
  return key.starts_with(prefix) ? key.substr(prefix.size()) : key;
}

Error unknown_pin(std::string_view key, std::span<const OfferedConstant> constants) {
  std::vector<std::string> keys{"protocol_version", "physics_version"};
  for (const OfferedConstant& constant : constants) keys.push_back(pin_key(constant.name));
  const std::string hint =
      suggest(pin_key(key), std::vector<std::string_view>(keys.begin(), keys.end()));
  return {"--pin", fmt::format("unknown constant \"{}\"; {}", key,
                               hint.ends_with('?') ? hint : "see pitwall version --constants")};
}

}  // namespace

MaybeError apply_pin(Hello& hello, std::string_view pin) {
  const std::size_t equals = pin.find('=');
  if (equals == std::string_view::npos) {
    return Error{"--pin", fmt::format("\"{}\" is not KEY=VALUE", pin)};
  }
  const std::string key = lower_case(pin.substr(0, equals));
  const std::string_view value = pin.substr(equals + 1);
  PhysicsOffer& offer = hello.offers.front();
  Error not_a_number{"--pin", fmt::format("\"{}\" is not a value for {}", value, key)};
  if (key == "protocol_version" || key == "physics_version") {
    const auto version = parse_number<std::uint32_t>(value);
    if (!version) return not_a_number;
    if (key == "protocol_version") hello.protocol_version = *version;
    if (key == "physics_version") offer.physics_version = *version;
    return std::nullopt;
  }
  const std::optional<double> number = parse_number<double>(value);
  const auto named = [&](const OfferedConstant& row) { return pin_key(row.name) == pin_key(key); };
  if (std::ranges::none_of(offer.constants, named)) return unknown_pin(key, offer.constants);
  if (!number && value != "absent") return not_a_number;
  if (!number) std::erase_if(offer.constants, named);
  for (OfferedConstant& row : offer.constants) {
    if (named(row)) row.value = *number;
  }
  return std::nullopt;
}

}  // namespace pitwall::cli

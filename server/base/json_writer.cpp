#include "server/base/json_writer.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pitwall {

std::string json_text(std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) return fmt::format("\"{}\"", text);
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_text(double number) {
  if (!std::isfinite(number)) return "null";
  // Many parsers read "-0" as the integer 0.
  if (number == 0 && std::signbit(number)) return "-0.0";
  return fmt::format("{}", number);
}

std::string json_text(Vec3 vector) {
  return JsonArray().add(vector.x).add(vector.y).add(vector.z).text();
}

std::string json_text(Quat rotation) {
  return JsonArray().add(rotation.x).add(rotation.y).add(rotation.z).add(rotation.w).text();
}

}  // namespace pitwall

#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "pitwall/sim/geometry.hpp"

// Builds one line of JSON with its keys in the order given, without the JSON library's heavy
// header. Numbers read back exactly, in any locale.
namespace pitwall {

/// Bytes that are not UTF-8 become U+FFFD.
std::string json_text(std::string_view text);
/// `null` if it is not finite.
std::string json_text(double number);
std::string json_text(Vec3 vector);
std::string json_text(Quat rotation);

template <std::integral T>
std::string json_text(T value) {
  if constexpr (std::same_as<T, bool>) return value ? "true" : "false";
  return std::to_string(value);
}

template <class T>
auto json_text(const T& container) -> decltype(container.text()) {
  return container.text();
}

template <class T>
std::string json_text(const std::optional<T>& value) {
  return value ? json_text(*value) : "null";
}

class JsonArray {
 public:
  template <class T>
  JsonArray& add(const T& value) {
    if (!items_.empty()) items_ += ',';
    items_ += json_text(value);
    return *this;
  }
  [[nodiscard]] std::string text() const { return '[' + items_ + ']'; }

 private:
  std::string items_;
};

class JsonObject {
 public:
  template <class T>
  JsonObject& add(std::string_view key, const T& value) {
    if (!members_.empty()) members_ += ',';
    members_.append(json_text(key)).append(":").append(json_text(value));
    return *this;
  }
  [[nodiscard]] std::string text() const { return '{' + members_ + '}'; }

 private:
  std::string members_;
};

}  // namespace pitwall

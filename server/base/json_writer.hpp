#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "pitwall/sim/geometry.hpp"

namespace pitwall {

/// An `nlohmann::ordered_json`, without its heavy header. Numbers read back exactly, in any locale.
class JsonValue {
 public:
  JsonValue();  ///< `null`.
  JsonValue(std::string_view text);
  JsonValue(const char* text) : JsonValue(std::string_view(text)) {}
  JsonValue(const std::string& text) : JsonValue(std::string_view(text)) {}
  JsonValue(bool flag);
  JsonValue(std::int64_t number);
  JsonValue(std::uint64_t number);
  template <std::integral T>
  JsonValue(T number)
      : JsonValue(std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{number}) {}
  JsonValue(double number);  ///< `null` if it is not finite.
  JsonValue(Vec3 vector);
  JsonValue(Quat rotation);
  template <class T>
  JsonValue(const std::optional<T>& value) : JsonValue(value ? JsonValue(*value) : JsonValue()) {}
  JsonValue(const JsonValue& other);
  JsonValue& operator=(const JsonValue& other);
  ~JsonValue();

  /// One line. Bytes that are not UTF-8 become U+FFFD.
  [[nodiscard]] std::string text() const;

 private:
  friend class JsonArray;
  friend class JsonObject;
  std::unique_ptr<nlohmann::ordered_json> json_;
};

class JsonArray : public JsonValue {
 public:
  JsonArray();
  JsonArray& add(JsonValue value);
};

/// Its keys keep the order given.
class JsonObject : public JsonValue {
 public:
  JsonObject();
  JsonObject& add(std::string_view key, JsonValue value);
};

inline std::string json_text(const JsonValue& value) { return value.text(); }

}  // namespace pitwall

#include "server/base/json_writer.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace pitwall {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// A whole number has no `.0`, so that a reader may take it as an integer. `-0` would lose its
/// sign.
OrderedJson json_number(double number) {
  const bool whole = std::abs(number) < 0x1p53 && number == std::trunc(number);
  if (!whole || (number == 0 && std::signbit(number))) return number;
  return static_cast<std::int64_t>(number);
}

}  // namespace

JsonValue::JsonValue() : json_(std::make_unique<OrderedJson>()) {}
JsonValue::JsonValue(std::string_view text) : json_(std::make_unique<OrderedJson>(text)) {}
JsonValue::JsonValue(bool flag) : json_(std::make_unique<OrderedJson>(flag)) {}
JsonValue::JsonValue(std::int64_t number) : json_(std::make_unique<OrderedJson>(number)) {}
JsonValue::JsonValue(std::uint64_t number) : json_(std::make_unique<OrderedJson>(number)) {}
JsonValue::JsonValue(double number) : json_(std::make_unique<OrderedJson>(json_number(number))) {}
JsonValue::JsonValue(Vec3 v) : JsonValue(JsonArray().add(v.x).add(v.y).add(v.z)) {}
JsonValue::JsonValue(Quat q) : JsonValue(JsonArray().add(q.x).add(q.y).add(q.z).add(q.w)) {}
JsonValue::JsonValue(const JsonValue& other) : json_(std::make_unique<OrderedJson>(*other.json_)) {}
JsonValue::~JsonValue() = default;

JsonValue& JsonValue::operator=(const JsonValue& other) {
  if (this != &other) *json_ = *other.json_;
  return *this;
}

std::string JsonValue::text() const {
  return json_->dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

JsonArray::JsonArray() { *json_ = OrderedJson::array(); }

JsonArray& JsonArray::add(JsonValue value) {
  json_->push_back(std::move(*value.json_));
  return *this;
}

JsonObject::JsonObject() { *json_ = OrderedJson::object(); }

JsonObject& JsonObject::add(std::string_view key, JsonValue value) {
  (*json_)[std::string(key)] = std::move(*value.json_);
  return *this;
}

}  // namespace pitwall

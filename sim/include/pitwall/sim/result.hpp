#pragma once

#include <optional>
#include <string>
#include <utility>

namespace pitwall {

/// Why outside input was refused. Whoever opened the file adds its name.
struct Error {
  std::string field;  ///< A path such as `parts[tire-fl].chassis_mount`; empty for the whole input.
  std::string cause;

  [[nodiscard]] std::string message() const { return field.empty() ? cause : field + ": " + cause; }

  /// The same error, as seen from the object that holds the faulty one at `parent`.
  [[nodiscard]] Error within(const std::string& parent) const {
    return {field.empty() ? parent : parent + "." + field, cause};
  }
};

/// Empty on success.
using MaybeError = std::optional<Error>;

/// A value, or the reason that there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  T& operator*() & { return *value_; }
  const T& operator*() const& { return *value_; }
  T&& operator*() && { return *std::move(value_); }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }
  [[nodiscard]] const Error& error() const { return error_; }

 private:
  std::optional<T> value_;
  Error error_;
};

}  // namespace pitwall

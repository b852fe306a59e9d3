#pragma once

#include <stdexcept>

#include "pitwall/sim/result.hpp"

namespace pitwall {

enum class Exit {
  done = 0,
  refused = 1,     ///< A check said no.
  unusable = 2,    ///< Unusable input or usage.
  incomplete = 3,  ///< A replay holds as far as it goes, but has no end.
  untrusted = 4,   ///< A replay claims a match, and no trusted key vouches for it.
};

/// Ends the command. The program prints the message, as JSON under `--json`.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message, Exit status = Exit::unusable)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] Exit status() const { return status_; }

 private:
  Exit status_;
};

template <class T>
T or_fail(Result<T> result, Exit status = Exit::unusable) {
  if (!result) throw Failure(result.error().message(), status);
  return *std::move(result);
}

inline void or_fail(const MaybeError& error, Exit status = Exit::unusable) {
  if (error) throw Failure(error->message(), status);
}

/// Undoes `Error::within(parent)`; empty for an error that lies elsewhere.
inline MaybeError error_below(const std::string& parent, const Error& error) {
  if (error.field == parent) return Error{"", error.cause};
  if (!error.field.starts_with(parent + ".")) return std::nullopt;
  return Error{error.field.substr(parent.size() + 1), error.cause};
}

}  // namespace pitwall

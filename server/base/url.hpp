#pragma once

#include <vector>

#include "server/base/address.hpp"

namespace pitwall {

struct Url {
  enum class Scheme { tcp, tls, ws, wss, http, https };

  Scheme scheme = Scheme::tcp;
  Address address;
  std::string target = "/";  ///< The path and the query.

  /// Where a player connects: `HOST:PORT`, or a URL with `tcp`, `tls`, `ws` or `wss`. A WebSocket's
  /// path is `/play` if left out.
  static Result<Url> parse_game(std::string_view text);
  /// `http` or `https`. An error never repeats the text, which may hold a secret.
  static Result<Url> parse_http(std::string_view text);

  [[nodiscard]] bool secure() const;
  [[nodiscard]] bool is_websocket() const;
  /// As in a `Host` header: without the port, if that is the scheme's own.
  [[nodiscard]] std::string authority() const;
  /// Without the target, which may hold a secret: what a log may say.
  [[nodiscard]] std::string origin() const;
  /// With `path` after its own path, and before its query.
  [[nodiscard]] Url below(std::string_view path) const;
};

using QueryParameters = std::vector<std::pair<std::string, std::string>>;

/// Names and values, decoded. Empty if it is malformed.
std::optional<QueryParameters> parse_query(std::string_view query);

/// As it is, if it is malformed.
std::string percent_decoded(std::string_view text);

/// With all but `/` and the unreserved characters percent-encoded, however it was typed.
std::string canonical_path(std::string_view path);

}  // namespace pitwall

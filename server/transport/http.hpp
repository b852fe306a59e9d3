#pragma once

#include <variant>

#include "server/transport/http_message.hpp"
#include "server/transport/listener.hpp"
#include "server/transport/quota.hpp"

namespace pitwall {

/// Call it once, from any thread.
using Respond = std::function<void(HttpResponse)>;

/// The most that a request's body may hold.
struct BodyLimit {
  BodyLimit(std::size_t most = 0, std::string_view key = {}) : bytes(most), setting(key) {}
  std::size_t bytes;
  std::string_view setting;  ///< For the refusal to name.
  /// A costly request's share of the server. The request holds it from before its body is read.
  Quota::Permit permit;
};

/// What one port serves. Each runs on the port's loop.
struct HttpSite {
  using Screened = std::variant<BodyLimit, HttpResponse>;

  /// Sees each request before its body is read, and before a WebSocket is opened. It may refuse.
  std::function<Screened(const HttpRequest&)> screen;
  std::function<void(HttpRequest, Respond)> answer;
  /// If set, takes each WebSocket that is opened at `/play`, with the request that opened it.
  std::function<void(Arrival, const HttpRequest&)> play;
  /// From connecting, or from a later request's first byte, until the request's head is whole.
  Duration head_limit = std::chrono::seconds(5);
  /// Pages of these origins may read its answers.
  std::vector<std::string> cors_origins;
  /// While this is true, no connection is kept for another request, so that a client's pool dials
  /// again and a balancer can send it elsewhere.
  std::function<bool()> sheds_connections = [] { return false; };
  /// Told why a request could not be read, or could not become a WebSocket.
  std::function<void(const std::string&)> bad_request = [](const std::string&) {};
};

/// Serves one connection. `site` must outlive the loop's thread.
void serve_http(Loop& loop, Arrival arrival, const HttpSite& site);

}  // namespace pitwall

#pragma once

#include <variant>

#include "server/content/json_writer.hpp"
#include "server/net/loop.hpp"
#include "server/net/stream.hpp"

// HTTP and WebSocket, without Beast's headers.
namespace pitwall {

struct Socket;

struct HttpRequest {
  std::string method;  ///< HEAD is given as GET.
  std::string path;    ///< Without its query.
  std::string authorization;
  std::string idempotency_key;
  std::string body;
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string content_type = "application/json";
  std::vector<std::pair<std::string, std::string>> headers;
};

inline HttpResponse json_response(unsigned status, const JsonObject& object) {
  return {status, object.text() + '\n'};
}

inline HttpResponse error_response(unsigned status, std::string_view message) {
  return json_response(status, JsonObject().add("error", message));
}

/// Call it once, from any thread.
using Respond = std::function<void(HttpResponse)>;

/// What one port serves. Each runs on the port's loop.
struct HttpSite {
  /// Sees a request before its body is read. Gives the most that the body may hold, or a rejection.
  std::function<std::variant<std::size_t, HttpResponse>(const HttpRequest&)> screen;
  std::function<void(HttpRequest, Respond)> answer;
  /// If set, takes each WebSocket that is opened at `/play`.
  std::function<void(std::shared_ptr<Stream>)> play;
};

/// Serves one connection. `site` must outlive the loop's thread.
void serve_http(Loop& loop, Socket& socket, const HttpSite& site);

}  // namespace pitwall

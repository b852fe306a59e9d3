#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "server/base/json_writer.hpp"

namespace pitwall {

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

/// The first with that name, in any case. Empty if there is none.
std::string_view find_header(const HttpHeaders& headers, std::string_view name);

struct HttpRequest {
  std::string method;  ///< HEAD is given as GET.
  std::string path;
  std::string query;  ///< Without its `?`.
  HttpHeaders headers;
  std::string body;
  std::string client;            ///< Its `client_network`.
  std::shared_ptr<void> permit;  ///< That its `BodyLimit` had.
  std::stop_token client_left;   ///< Watched only for a request with a permit.

  [[nodiscard]] std::string_view header(std::string_view name) const {
    return find_header(headers, name);
  }
  /// Whether a browser is going to that address.
  [[nodiscard]] bool wants_page() const { return header("Accept").starts_with("text/html"); }
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string content_type = "application/json";
  HttpHeaders headers;

  [[nodiscard]] bool succeeded() const { return status / 100 == 2; }
};

inline HttpResponse json_response(unsigned status, const JsonObject& object) {
  return {status, object.text() + '\n'};
}

inline HttpResponse error_response(unsigned status, std::string_view message) {
  return json_response(status, JsonObject().add("error", message));
}

/// The same request may succeed soon.
inline HttpResponse busy_response(std::string_view message) {
  HttpResponse response = error_response(429, message);
  response.headers = {{"Retry-After", "1"}};
  return response;
}

}  // namespace pitwall

#include "server/transport/cors.hpp"

#include "server/transport/host_check.hpp"

namespace pitwall {
namespace {

bool has_listed_origin(const HttpRequest& request, std::span<const std::string> origins) {
  const std::string_view origin = request.header("Origin");
  return !origin.empty() && is_listed_origin(origin, origins);
}

}  // namespace

HttpHeaders cors_headers(const HttpRequest& request, std::span<const std::string> origins) {
  if (origins.empty()) return {};
  HttpHeaders headers{{"Vary", "Origin"}};
  if (has_listed_origin(request, origins)) {
    headers.emplace_back("Access-Control-Allow-Origin", request.header("Origin"));
    headers.emplace_back("Access-Control-Expose-Headers", "*");
  }
  return headers;
}

std::optional<HttpResponse> answer_preflight(const HttpRequest& request,
                                             std::span<const std::string> origins) {
  const std::string_view method = request.header("Access-Control-Request-Method");
  if (request.method != "OPTIONS" || method.empty() || !has_listed_origin(request, origins)) {
    return std::nullopt;
  }
  // The request itself is judged when it comes, so whatever it asks to send is granted.
  HttpResponse answer{.status = 204};
  answer.headers = {{"Access-Control-Allow-Methods", std::string(method)},
                    {"Access-Control-Allow-Private-Network", "true"},
                    {"Access-Control-Max-Age", "600"}};
  if (const auto asked = request.header("Access-Control-Request-Headers"); !asked.empty()) {
    answer.headers.emplace_back("Access-Control-Allow-Headers", asked);
  }
  return answer;
}

}  // namespace pitwall

#pragma once

#include <optional>
#include <span>

#include "server/transport/http_message.hpp"

// What a browser must be told before a page of another origin may call us and read the answer.
namespace pitwall {

/// For the answer to `request`. Only `origins` are granted anything.
HttpHeaders cors_headers(const HttpRequest& request, std::span<const std::string> origins);

/// Empty unless the request is a preflight from one of `origins`. A preflight bears no token.
std::optional<HttpResponse> answer_preflight(const HttpRequest& request,
                                             std::span<const std::string> origins);

}  // namespace pitwall

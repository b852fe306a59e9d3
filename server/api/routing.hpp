#pragma once

#include <span>
#include <variant>

#include "server/transport/http_message.hpp"

namespace pitwall {

/// What stands at the pattern's `{id}`, if the path fits.
inline std::optional<std::string> fit_path(std::string_view pattern, std::string_view path) {
  constexpr std::string_view mark = "{id}";
  const std::size_t at = pattern.find(mark);
  if (at == std::string_view::npos) return path == pattern ? std::optional("") : std::nullopt;
  const std::string_view tail = pattern.substr(at + mark.size());
  if (path.size() <= at + tail.size() || !path.starts_with(pattern.substr(0, at)) ||
      !path.ends_with(tail)) {
    return std::nullopt;
  }
  const std::string_view id = path.substr(at, path.size() - at - tail.size());
  return id.find('/') == std::string_view::npos ? std::optional(std::string(id)) : std::nullopt;
}

/// The route of that `method` and `path`, with its id. Or else a 404 or a 405.
template <class Route>
std::variant<std::pair<const Route*, std::string>, HttpResponse> find_route(
    std::span<const Route> routes, const HttpRequest& request) {
  std::string allowed;
  for (const Route& route : routes) {
    std::optional<std::string> id = fit_path(route.path, request.path);
    if (id && route.method == request.method) return std::pair(&route, *std::move(id));
    if (id) allowed.append(allowed.empty() ? "" : ", ").append(route.method);
  }
  if (allowed.empty()) return error_response(404, "there is no route " + request.path);
  HttpResponse rejection = error_response(405, request.path + " takes " + allowed);
  rejection.headers = {{"Allow", allowed}};
  return rejection;
}

}  // namespace pitwall

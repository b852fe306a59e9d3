#include "server/transport/host_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "server/base/spelling.hpp"
#include "server/base/url.hpp"

namespace pitwall {
namespace {

/// `a.example.` is the full spelling of `a.example`.
std::string plain_host(std::string_view host) {
  if (host.ends_with('.')) host.remove_suffix(1);
  return lower_case(host);
}

/// Empty if the header names none.
std::optional<std::string> host_in(std::string_view header) {
  const Result<Url> url = Url::parse_http("http://" + std::string(header));
  if (!url || url->target != "/") return std::nullopt;
  return plain_host(url->address.host);
}

/// An entry may be copied from a Host header, with its port and brackets.
bool is_listed_host(const std::string& host, std::span<const std::string> hosts) {
  return std::ranges::any_of(hosts, [&](const std::string& entry) {
    return entry == "*" || (!entry.empty() && host_in(entry).value_or(plain_host(entry)) == host);
  });
}

bool is_our_host(std::string_view header, const AllowList& allowed) {
  const std::optional<std::string> host = host_in(header);
  return host &&
         (is_ip_address(*host) || is_loopback_host(*host) || is_listed_host(*host, allowed.hosts));
}

bool came_through_a_proxy(const HttpRequest& request) {
  return std::ranges::any_of(std::array{"Forwarded", "X-Forwarded-For", "X-Real-IP"},
                             [&](const char* name) { return !request.header(name).empty(); });
}

bool is_our_origin(std::string_view origin, std::string_view host, const AllowList& allowed) {
  if (is_listed_origin(origin, allowed.origins)) return true;
  const Result<Url> url = Url::parse_http(origin);
  return url && (is_loopback_host(plain_host(url->address.host)) ||
                 lower_case(url->authority()) == lower_case(host));
}

}  // namespace

bool is_listed_origin(std::string_view origin, std::span<const std::string> origins) {
  return std::ranges::any_of(origins, [&](std::string_view entry) {
    if (entry.ends_with('/')) entry.remove_suffix(1);
    return entry == "*" || lower_case(entry) == lower_case(origin);
  });
}

std::optional<std::string> find_foreign(const HttpRequest& request, const AllowList& allowed) {
  const std::string_view host = request.header("Host");
  const std::string_view origin = request.header("Origin");
  if (!host.empty() && !is_our_host(host, allowed)) {
    return fmt::format("the Host \"{:.100}\" is foreign (allowed_hosts)", host);
  }
  if (came_through_a_proxy(request) && !is_listed_host(host_in(host).value_or(""), allowed.hosts)) {
    return fmt::format("a proxy sent this, and its Host \"{:.100}\" is not in allowed_hosts", host);
  }
  if (!origin.empty() && !is_our_origin(origin, host, allowed)) {
    return fmt::format("the Origin \"{:.100}\" is foreign (allowed_origins)", origin);
  }
  return std::nullopt;
}

std::optional<HttpResponse> refuse_foreign(const HttpRequest& request, const AllowList& allowed) {
  const std::optional<std::string> why = find_foreign(request, allowed);
  return why ? std::optional(error_response(403, *why)) : std::nullopt;
}

}  // namespace pitwall

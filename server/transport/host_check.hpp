#pragma once

#include <optional>
#include <span>

#include "server/transport/http_message.hpp"

// What has no secret to guard it must not be open to every page that a browser on the host loads.
namespace pitwall {

/// The server's own names and pages, beside those on loopback.
struct AllowList {
  std::vector<std::string> hosts;    ///< A port in one is ignored.
  std::vector<std::string> origins;  ///< As `https://game.example`, or `*` for any.
};

bool is_listed_origin(std::string_view origin, std::span<const std::string> origins);

/// Why the request may come from a page that is not ours, if it may. A `Host` is ours if it is an
/// IP address, `localhost` or allowed: any other name could have been pointed at us by its owner.
/// A proxy may bring strangers to loopback, so behind one only an allowed `Host` is ours.
/// An `Origin` is ours if it is that host's own, on loopback, or allowed.
std::optional<std::string> find_foreign(const HttpRequest& request, const AllowList& allowed);

/// The same, as a 403.
std::optional<HttpResponse> refuse_foreign(const HttpRequest& request, const AllowList& allowed);

}  // namespace pitwall

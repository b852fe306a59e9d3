#pragma once

#include "server/net/http_message.hpp"
#include "server/net/loop.hpp"
#include "server/net/tls.hpp"
#include "server/ops/url.hpp"

namespace pitwall {

struct OutgoingRequest {
  std::string method = "GET";
  Url url;
  std::string body;
  std::string content_type = "application/json";  ///< Sent only with a body.
  HttpHeaders headers;
  Duration limit = std::chrono::seconds(10);  ///< For all of it, from finding the host on.
  TlsTrust trust;
};

using Fetched = std::function<void(Result<HttpResponse>)>;

/// One request on a connection of its own. Any answer is a value, whatever its status, and no
/// redirect is followed. Call it from any thread; `done` runs on the loop.
void fetch(Loop& loop, OutgoingRequest request, Fetched done);
/// The same, blocking.
Result<HttpResponse> fetch(OutgoingRequest request);

}  // namespace pitwall

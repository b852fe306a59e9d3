#pragma once

#include "server/net/loop.hpp"
#include "server/net/stream.hpp"
#include "server/net/tls.hpp"
#include "server/ops/url.hpp"

namespace pitwall {

/// Opens a stream to a server: TCP on each of the host's addresses in turn, then TLS and WebSocket
/// if the scheme asks for them. Call it on the thread that runs `context`, where `done` runs once,
/// later, and within `limit`.
void dial(boost::asio::io_context& context, const Url& url, const TlsTrust& trust, Duration limit,
          Opened done);

}  // namespace pitwall

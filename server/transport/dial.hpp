#pragma once

#include "server/base/loop.hpp"
#include "server/base/url.hpp"
#include "server/transport/stream.hpp"
#include "server/transport/tls.hpp"

namespace pitwall {

/// Opens a stream to a server: TCP on each of the host's addresses in turn, then TLS and WebSocket
/// if the scheme asks for them. Call it on the thread that runs `context`, where `done` runs once,
/// later, and within `limit`.
void dial(boost::asio::io_context& context, const Url& url, const TlsTrust& trust, Duration limit,
          Opened done);

}  // namespace pitwall

#pragma once

#include "server/net/tls.hpp"
#include "server/ops/url.hpp"

// Streams that write each message as one binary WebSocket message.
namespace pitwall {

/// Answers an upgrade request. `received` is all that has been read from the stream, from the
/// request's first byte on.
void accept_websocket(boost::asio::io_context& context, std::shared_ptr<Stream> stream,
                      ByteView received, Opened opened);

void connect_websocket(boost::asio::io_context& context, std::shared_ptr<Stream> stream,
                       const Url& url, Opened opened);

}  // namespace pitwall

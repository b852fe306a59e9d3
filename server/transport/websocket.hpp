#pragma once

#include "server/base/url.hpp"
#include "server/transport/http_message.hpp"
#include "server/transport/tls.hpp"

// Streams that write each message as one binary WebSocket message.
namespace pitwall {

/// Answers an upgrade request. `received` is what has been read from the stream after it.
void accept_websocket(boost::asio::io_context& context, std::shared_ptr<Stream> stream,
                      const HttpRequest& request, ByteView received, Opened opened);

void connect_websocket(boost::asio::io_context& context, std::shared_ptr<Stream> stream,
                       const Url& url, Opened opened);

}  // namespace pitwall

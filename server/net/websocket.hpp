#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "server/net/socket.hpp"
#include "server/net/stream.hpp"

namespace pitwall {

namespace http = boost::beast::http;

/// Answers an upgrade request. If that succeeds, `opened` gets a stream that writes each message as
/// one binary WebSocket message.
void open_websocket(Tcp::socket socket, const http::request<http::string_body>& request,
                    std::function<void(std::shared_ptr<Stream>)> opened);

}  // namespace pitwall

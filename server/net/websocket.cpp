#include "server/net/websocket.hpp"

#include <boost/beast/websocket/stream.hpp>

#include "pitwall/protocol/message.hpp"

namespace pitwall {
namespace {

namespace websocket = boost::beast::websocket;

class WebSocketStream : public Stream {
 public:
  explicit WebSocketStream(Tcp::socket socket) : socket_(std::move(socket)) {
    socket_.set_option(websocket::stream_base::timeout::suggested(boost::beast::role_type::server));
    socket_.binary(true);
    socket_.auto_fragment(false);
    socket_.read_message_max(max_message_bytes);
  }

  void accept(const http::request<http::string_body>& request,
              std::function<void(ErrorCode)> done) {
    socket_.async_accept(request, std::move(done));
  }

  void read(ReadDone done) override {
    socket_.async_read_some(asio::buffer(buffer_),
                            [this, done = std::move(done)](ErrorCode error, std::size_t size) {
                              // An empty WebSocket message is not the end.
                              if (!error && size == 0) return read(done);
                              done(ByteView(buffer_).first(error ? 0 : size));
                            });
  }
  void write(ByteView message, WriteDone done) override {
    socket_.async_write(asio::buffer(message.data(), message.size()),
                        [done = std::move(done)](ErrorCode error, std::size_t) { done(!error); });
  }
  void finish(WriteDone done) override {
    socket_.async_close(websocket::close_code::normal,
                        [done = std::move(done)](ErrorCode error) { done(!error); });
  }
  void cut() override { close_socket(socket_.next_layer()); }

 private:
  /// Without compression, which gains nothing on short messages.
  websocket::stream<Tcp::socket, false> socket_;
  std::array<std::uint8_t, socket_read_bytes> buffer_{};
};

}  // namespace

void open_websocket(Tcp::socket socket, const http::request<http::string_body>& request,
                    std::function<void(std::shared_ptr<Stream>)> opened) {
  const auto stream = std::make_shared<WebSocketStream>(std::move(socket));
  stream->accept(request, [stream, opened = std::move(opened)](ErrorCode error) {
    if (!error) opened(stream);
  });
}

}  // namespace pitwall

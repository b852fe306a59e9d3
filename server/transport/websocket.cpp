#include "server/transport/websocket.hpp"

#include <boost/beast/websocket/stream.hpp>

#include "server/transport/stream_socket.hpp"

namespace pitwall {

// Beast finds these two by their names.
static void beast_close_socket(StreamSocket& socket) { socket.close(); }

template <class Handler>
void async_teardown(boost::beast::role_type, StreamSocket& socket, Handler&& handler) {
  const auto held = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler));
  socket.stream().finish([held, executor = socket.get_executor()](bool) {
    asio::post(executor, [held] { (*held)(ErrorCode()); });
  });
}

namespace {

namespace websocket = boost::beast::websocket;

class WebSocketStream : public Stream, public std::enable_shared_from_this<WebSocketStream> {
 public:
  WebSocketStream(asio::io_context& context, std::shared_ptr<Stream> beneath)
      : socket_(context, std::move(beneath)) {
    remote = socket_.next_layer().stream().remote;
    socket_.binary(true);
    socket_.auto_fragment(false);
    // A message is never gathered here, and its reader can say why one is too large.
    socket_.read_message_max(0);
  }

  void accept(const HttpRequest& request, ByteView received, Opened opened) {
    // Pings keep a quiet lobby's connection open through proxies.
    socket_.set_option(websocket::stream_base::timeout{websocket::stream_base::none(),
                                                       std::chrono::seconds(100), true});
    socket_.set_option(websocket::stream_base::decorator([](websocket::response_type& response) {
      response.set(boost::beast::http::field::server, "pitwall");
    }));
    socket_.next_layer().put_back(received);
    // Handed over parsed, since Beast's own reader gives up on a header of more than 1,536 bytes.
    websocket::request_type upgrade;
    upgrade.method_string(request.method);
    for (const auto& [name, value] : request.headers) upgrade.insert(name, value);
    socket_.async_accept(upgrade, then(std::move(opened)));
  }

  void connect(const Url& url, Opened opened) {
    answer_ = std::make_unique<websocket::response_type>();
    socket_.async_handshake(*answer_, url.authority(), url.target, then(std::move(opened)));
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
  void cut() override { socket_.next_layer().close(); }
  [[nodiscard]] std::string fault() const override { return socket_.next_layer().stream().fault(); }

 private:
  std::function<void(ErrorCode)> then(Opened opened) {
    return [this, self = shared_from_this(), opened = std::move(opened)](ErrorCode error) {
      if (!error) return opened(std::shared_ptr<Stream>(self));
      if (error != websocket::error::upgrade_declined) {
        return opened(Error{"WebSocket", error.message()});
      }
      const std::string& body = answer_->body();
      opened(Error{"WebSocket", "refused with " + std::to_string(answer_->result_int()) + " " +
                                    printable(body.substr(0, std::min(body.find('\n'), 200UL)))});
    };
  }

  /// Without compression, which gains nothing on short messages.
  websocket::stream<StreamSocket, false> socket_;
  std::unique_ptr<websocket::response_type> answer_;
  std::array<std::uint8_t, socket_read_bytes> buffer_;
};

}  // namespace

void accept_websocket(asio::io_context& context, std::shared_ptr<Stream> stream,
                      const HttpRequest& request, ByteView received, Opened opened) {
  std::make_shared<WebSocketStream>(context, std::move(stream))
      ->accept(request, received, std::move(opened));
}

void connect_websocket(asio::io_context& context, std::shared_ptr<Stream> stream, const Url& url,
                       Opened opened) {
  std::make_shared<WebSocketStream>(context, std::move(stream))->connect(url, std::move(opened));
}

}  // namespace pitwall

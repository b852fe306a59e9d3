#include "server/transport/dial.hpp"

#include <fmt/core.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

#include "server/transport/socket.hpp"
#include "server/transport/websocket.hpp"

namespace pitwall {
namespace {

class TcpStream : public Stream {
 public:
  TcpStream(Tcp::socket socket, std::unique_ptr<SocketWatcher> watcher)
      : socket_(std::move(socket)), watcher_(std::move(watcher)) {
    tune_socket(socket_);
  }

  void read(ReadDone done) override {
    socket_.async_read_some(asio::buffer(buffer_),
                            [this, done = std::move(done)](ErrorCode error, std::size_t size) {
                              if (error != asio::error::eof) fault_ = error;
                              if (watcher_) watcher_->received(size);
                              done(ByteView(buffer_).first(size));
                            });
  }
  void write(ByteView message, WriteDone done) override {
    if (watcher_) watcher_->sent(message.size());
    asio::async_write(socket_, asio::buffer(message.data(), message.size()),
                      [done = std::move(done)](ErrorCode error, std::size_t) { done(!error); });
  }
  void finish(WriteDone done) override {
    ErrorCode error;
    done(!socket_.shutdown(Tcp::socket::shutdown_send, error));
  }
  void cut() override {
    close_socket(socket_);
    watcher_.reset();
  }
  [[nodiscard]] std::string fault() const override { return fault_ ? fault_.message() : ""; }

 private:
  Tcp::socket socket_;
  std::unique_ptr<SocketWatcher> watcher_;
  ErrorCode fault_;
  /// Left as it comes, so that a connection that says little touches little memory.
  std::array<std::uint8_t, socket_read_bytes> buffer_;
};

/// One call of `dial`, layer by layer.
class Dialing : public std::enable_shared_from_this<Dialing> {
 public:
  Dialing(asio::io_context& context, Url url, TlsTrust trust, Opened done)
      : context_(context), url_(std::move(url)), trust_(std::move(trust)), done_(std::move(done)) {}

  void start(Duration limit) {
    timer_.expires_after(limit);
    timer_.async_wait([this, self = shared_from_this(), limit](ErrorCode cancelled) {
      if (!cancelled) end(Error{"", fmt::format("no answer in {:g} s", to_seconds(limit))});
    });
    ErrorCode is_name;
    const asio::ip::address numeric = asio::ip::make_address(url_.address.host, is_name);
    if (!is_name) return connect({{numeric, url_.address.port}});
    resolver_.async_resolve(url_.address.host, std::to_string(url_.address.port),
                            Tcp::resolver::numeric_service,
                            [this, self = shared_from_this()](
                                ErrorCode error, const Tcp::resolver::results_type& found) {
                              if (error) return end(Error{"", error.message()});
                              if (done_) connect({found.begin(), found.end()});
                            });
  }

 private:
  void connect(const std::vector<Tcp::endpoint>& endpoints) {
    asio::async_connect(
        socket_, endpoints,
        [this, self = shared_from_this()](ErrorCode error, const Tcp::endpoint& peer) {
          if (error || !done_) return end(Error{"", error.message()});
          tcp_ = make_tcp_stream(std::move(socket_), peer.address());
          if (!url_.secure()) return upgrade(tcp_);
          trust_.connect(context_, tcp_, url_.address.host,
                         std::bind_front(&Dialing::upgrade, self));
        });
  }

  void upgrade(Result<std::shared_ptr<Stream>> stream) {
    if (!stream || !url_.is_websocket()) return end(std::move(stream));
    connect_websocket(context_, *stream, url_, std::bind_front(&Dialing::end, shared_from_this()));
  }

  void end(Result<std::shared_ptr<Stream>> stream) {
    if (!done_) return;
    timer_.cancel();
    resolver_.cancel();
    close_socket(socket_);
    if (!stream && tcp_) tcp_->cut();
    std::exchange(done_, nullptr)(std::move(stream));
  }

  asio::io_context& context_;
  Url url_;
  TlsTrust trust_;
  Opened done_;
  asio::steady_timer timer_{context_};
  Tcp::resolver resolver_{context_};
  Tcp::socket socket_{context_};
  std::shared_ptr<Stream> tcp_;
};

}  // namespace

std::shared_ptr<Stream> make_tcp_stream(Tcp::socket socket, const asio::ip::address& peer,
                                        std::unique_ptr<SocketWatcher> watcher) {
  auto stream = std::make_shared<TcpStream>(std::move(socket), std::move(watcher));
  stream->remote.host = peer.to_string();
  return stream;
}

void dial(asio::io_context& context, const Url& url, const TlsTrust& trust, Duration limit,
          Opened done) {
  std::make_shared<Dialing>(context, url, trust, std::move(done))->start(limit);
}

}  // namespace pitwall

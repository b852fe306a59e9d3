#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include "server/transport/socket.hpp"

namespace pitwall {

/// A `Stream` in the shape that Asio's TLS and Beast's WebSocket ask for. So each is compiled once,
/// whatever lies beneath it.
class StreamSocket {
 public:
  // NOLINTBEGIN(readability-identifier-naming)
  using executor_type = asio::io_context::executor_type;
  using lowest_layer_type = StreamSocket;
  // NOLINTEND(readability-identifier-naming)

  StreamSocket(asio::io_context& context, std::shared_ptr<Stream> stream)
      : context_(context), stream_(std::move(stream)) {}

  executor_type get_executor() { return context_.get_executor(); }
  StreamSocket& lowest_layer() { return *this; }
  [[nodiscard]] Stream& stream() const { return *stream_; }
  void close() { stream_->cut(); }

  /// Bytes that were read from the stream too early, and come first.
  void put_back(ByteView bytes) {
    early_.assign(bytes.begin(), bytes.end());
    unread_ = early_;
  }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    const auto room =
        std::find_if(asio::buffer_sequence_begin(buffers), asio::buffer_sequence_end(buffers),
                     [](asio::mutable_buffer buffer) { return buffer.size() > 0; });
    read_into(room == asio::buffer_sequence_end(buffers) ? asio::mutable_buffer() : *room,
              copyable(std::forward<Handler>(handler)));
  }

  /// All of it in one write, so that a header and its payload share a packet.
  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    outgoing_.resize(asio::buffer_size(buffers));
    asio::buffer_copy(asio::buffer(outgoing_), buffers);
    write_out(copyable(std::forward<Handler>(handler)));
  }

 private:
  using Done = std::function<void(ErrorCode, std::size_t)>;

  template <class Handler>
  static Done copyable(Handler&& handler) {
    return [held = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
               ErrorCode error, std::size_t size) { (*held)(error, size); };
  }

  void read_into(asio::mutable_buffer room, Done done) {
    if (room.size() == 0 || !unread_.empty()) {
      return asio::post(context_, [size = take(room), done = std::move(done)] { done({}, size); });
    }
    stream_->read([this, room, done = std::move(done)](ByteView bytes) {
      unread_ = bytes;
      done(bytes.empty() ? ErrorCode(asio::error::eof) : ErrorCode(), take(room));
    });
  }

  std::size_t take(asio::mutable_buffer room) {
    const std::size_t size = asio::buffer_copy(room, asio::buffer(unread_.data(), unread_.size()));
    unread_ = unread_.subspan(size);
    return size;
  }

  void write_out(Done done) {
    stream_->write(outgoing_, [size = outgoing_.size(), done = std::move(done)](bool written) {
      done(written ? ErrorCode() : ErrorCode(asio::error::broken_pipe), written ? size : 0);
    });
  }

  asio::io_context& context_;
  std::shared_ptr<Stream> stream_;
  Bytes early_;
  ByteView unread_;
  Bytes outgoing_;
};

}  // namespace pitwall

#include "server/transport/connection.hpp"

namespace pitwall {
namespace {

/// Closing a socket that has unread bytes resets it, and the client would lose our last message.
/// So the client gets this long to close first.
constexpr Duration linger_time = std::chrono::seconds(10);

}  // namespace

Connection::Connection(ConnectionGroup& group, std::shared_ptr<Stream> stream)
    : group_(group), stream_(std::move(stream)), linger_(group.network) {
  ++group_.open;
}

Connection::~Connection() {
  count_queued(-queued_bytes_);
  --group_.open;
}

void Connection::count_queued(std::ptrdiff_t bytes) {
  queued_bytes_ += bytes;
  group_.metrics.adjust(Metrics::Level::send_queue_bytes, static_cast<double>(bytes));
}

void Connection::send(Packet packet) {
  group_.network.post(
      [self = shared_from_this(), packet = std::move(packet)] { self->enqueue(packet); });
}

void Connection::close() {
  group_.network.post([this, self = shared_from_this()] {
    if (closing_) return;
    closing_ = true;
    linger_.set(clock_now() + linger_time, [self] { self->cut(); });
    write_next();
  });
}

void Connection::read(Stream::ReadDone done) {
  stream_->read([self = shared_from_this(), done = std::move(done)](ByteView bytes) {
    // Posted, so that a rejection on its way still goes to a client that has only stopped writing.
    if (bytes.empty()) self->group_.network.post([self] { self->cut(); });
    done(bytes);
  });
}

void Connection::enqueue(Packet packet) {
  if (closing_) return;
  count_queued(std::ssize(*packet));
  if (queued_bytes_ > group_.max_queue_bytes) {
    group_.metrics.count(Metrics::Count::slow_client);
    group_.log.warn("cut off a client that does not read what it is sent");
    return cut();
  }
  queue_.push_back(std::move(packet));
  write_next();
}

void Connection::write_next() {
  if (writing_ || (queue_.empty() && !closing_)) return;
  writing_ = true;
  if (queue_.empty()) return stream_->finish([self = shared_from_this()](bool) {});
  const Packet packet = queue_.front();
  queue_.pop_front();
  stream_->write(*packet, [this, self = shared_from_this(), packet](bool written) {
    if (!written) return cut();
    writing_ = false;
    count_queued(-std::ssize(*packet));
    write_next();
  });
}

void Connection::cut() {
  closing_ = true;
  queue_.clear();
  linger_.cancel();
  stream_->cut();
}

}  // namespace pitwall

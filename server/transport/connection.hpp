#pragma once

#include <atomic>
#include <deque>

#include "server/base/loop.hpp"
#include "server/match/link.hpp"
#include "server/telemetry/metrics.hpp"
#include "server/transport/stream.hpp"

namespace pitwall {

/// What the players' connections of one server have in common. It must outlive them.
struct ConnectionGroup {
  Loop& network;
  Metrics& metrics;
  const Log& log;
  std::uint32_t max_queue_bytes;
  std::atomic<int> open = 0;
};

/// A link over any transport. Messages go whole and in order, and a client that lets more than
/// `max_queue_bytes` pile up is cut off. `send` and `close` may be called from any thread.
class Connection : public Link, public std::enable_shared_from_this<Connection> {
 public:
  Connection(ConnectionGroup& group, std::shared_ptr<Stream> stream);
  ~Connection() override;

  void send(Packet packet) override;
  void close() override;
  /// On the network loop. Keep reading until the stream ends, even after `close`.
  void read(Stream::ReadDone done);

 private:
  void enqueue(Packet packet);
  void write_next();
  void count_queued(std::ptrdiff_t bytes);
  void cut();

  ConnectionGroup& group_;
  std::shared_ptr<Stream> stream_;
  Timer linger_;
  std::deque<Packet> queue_;
  std::ptrdiff_t queued_bytes_ = 0;
  bool writing_ = false;
  bool closing_ = false;
};

}  // namespace pitwall

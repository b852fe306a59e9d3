#include "server/transport/connection.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <future>

#include "protocol/sha256.hpp"
#include "server/transport/dial.hpp"
#include "server/transport/listener.hpp"
#include "tests/protocol/samples.hpp"
#include "tests/server/transport/dialer.hpp"

namespace pitwall {
namespace {

constexpr Duration long_enough = std::chrono::minutes(1);

/// Both ends of one TCP connection on loopback.
struct SocketPair {
  explicit SocketPair(std::uint32_t max_queue_bytes, bool test_reads = true)
      : group{network, metrics, log, max_queue_bytes} {
    std::promise<std::shared_ptr<Connection>> accepted;
    REQUIRE_FALSE(listener.bind({"127.0.0.1", 0}));
    listener.start([&](Arrival arrival) {
      accepted.set_value(std::make_shared<Connection>(group, std::move(arrival.stream)));
    });
    if (test_reads) {
      REQUIRE_FALSE(client.connect(listener.address(), long_enough));
    } else {
      dial_as_a_bot();
    }
    server = accepted.get_future().get();
  }
  ~SocketPair() {
    network.stop();
    network.discard_tasks();
  }

  void dial_as_a_bot() {
    std::promise<Result<std::shared_ptr<Stream>>> opened;
    network.post([&] {
      dial(network.context(), {.address = listener.address()}, {}, long_enough,
           [&](Result<std::shared_ptr<Stream>> stream) { opened.set_value(std::move(stream)); });
    });
    bot = samples::must(opened.get_future().get());
  }

  Bytes read_to_end() {
    Bytes all;
    for (;;) {
      const Result<ByteView> bytes = client.read(long_enough);
      if (!bytes || bytes->empty()) return all;
      all.insert(all.end(), bytes->begin(), bytes->end());
    }
  }

  const Log log{"off"};
  Metrics metrics;
  Loop network{"network", log};
  ConnectionGroup group;
  Listener listener{network, log};
  Dialer client;
  std::shared_ptr<Stream> bot;
  std::shared_ptr<Connection> server;
};

TEST_CASE("Large and small messages reach a late reader whole and in order") {
  SocketPair pair(64 << 20);
  Bytes sent;
  // More than the sockets' buffers hold, so that writes are left half done.
  for (int i = 0; i < 600; ++i) {
    const auto packet = std::make_shared<const Bytes>(i % 2 == 0 ? 60'000 : 40, std::uint8_t(i));
    sent.insert(sent.end(), packet->begin(), packet->end());
    pair.server->send(packet);
  }
  pair.server->close();
  CHECK(sha256(pair.read_to_end()) == sha256(sent));
}

TEST_CASE("A client that does not read is cut off when its queue is full") {
  SocketPair pair(256 << 10);
  const auto packet = std::make_shared<const Bytes>(60'000);
  for (int i = 0; i < 2000; ++i) pair.server->send(packet);
  std::promise<void> queued;
  pair.network.post([&] { queued.set_value(); });
  queued.get_future().wait();
  CHECK_THAT(pair.metrics.scrape({}), Catch::Contains("pitwall_slow_clients_total 1\n"));
  CHECK(pair.read_to_end().size() < 2000 * packet->size());
}

TEST_CASE("Neither end of a connection holds small messages back") {
  const SocketPair pair(256 << 10, false);
  std::vector<int> no_delay;
  for (int descriptor = 0; descriptor < 256; ++descriptor) {
    sockaddr_in near{};
    sockaddr_in far{};
    socklen_t size = sizeof near;
    if (getsockname(descriptor, reinterpret_cast<sockaddr*>(&near), &size) != 0 ||
        near.sin_family != AF_INET ||
        getpeername(descriptor, reinterpret_cast<sockaddr*>(&far), &size) != 0) {
      continue;
    }
    const std::uint16_t port = htons(pair.listener.address().port);
    if (near.sin_port != port && far.sin_port != port) continue;
    size = sizeof(int);
    getsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &no_delay.emplace_back(), &size);
  }
  CHECK(no_delay == std::vector{1, 1});
}

}  // namespace
}  // namespace pitwall

#include "server/transport/listener.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/v6_only.hpp>

#include "server/transport/connection_limiter.hpp"
#include "server/transport/socket.hpp"

namespace pitwall {
namespace {

constexpr Duration first_accept_pause = std::chrono::milliseconds(10);
constexpr Duration longest_accept_pause = std::chrono::milliseconds(500);
constexpr std::uint8_t tls_handshake_record = 22;

bool host_has_ipv6(asio::io_context& context) {
  Tcp::acceptor probe(context);
  ErrorCode error;
  return !probe.open(Tcp::v6(), error);
}

/// All addresses are IPv6's, which take IPv4 too, unless the host lacks it. A name with addresses
/// of both kinds means its IPv4 one.
Tcp::endpoint local_endpoint(asio::io_context& context, const Address& address) {
  if (address.host.empty() || address.host == "::") {
    return {host_has_ipv6(context) ? Tcp::v6() : Tcp::v4(), address.port};
  }
  const auto found = Tcp::resolver(context).resolve(address.host, std::to_string(address.port),
                                                    Tcp::resolver::numeric_service);
  for (const auto& entry : found) {
    if (entry.endpoint().address().is_v4()) return entry.endpoint();
  }
  return found.begin()->endpoint();
}

/// Counts one connection to a players' port.
class ConnectionMeter : public SocketWatcher {
 public:
  ConnectionMeter(const Listener::Rules& rules, std::shared_ptr<void> place)
      : metrics_(*rules.metrics), traffic_(*rules.traffic), place_(std::move(place)) {
    metrics_.adjust(Metrics::Level::connections, 1);
  }
  ~ConnectionMeter() override { metrics_.adjust(Metrics::Level::connections, -1); }

  void received(std::size_t bytes) override { metrics_.count(traffic_.first, bytes); }
  void sent(std::size_t bytes) override { metrics_.count(traffic_.second, bytes); }

 private:
  Metrics& metrics_;
  std::pair<Metrics::Count, Metrics::Count> traffic_;
  std::shared_ptr<void> place_;
};

void read_to_end(const std::shared_ptr<Stream>& stream, const std::shared_ptr<Timer>& limit) {
  stream->read([=](ByteView bytes) {
    if (!bytes.empty()) read_to_end(stream, limit);
  });
}

}  // namespace

struct Listener::Impl {
  Loop& loop;
  const Log& log;
  Tcp::acceptor acceptor{loop.context()};
  Tcp::endpoint caller;
  Timer retry{loop};
  Duration pause = first_accept_pause;
  Address address;
  bool loopback = false;
  Rules rules;
  std::function<void(Arrival)> arrived;

  void accept() {
    acceptor.async_accept(caller, [this](ErrorCode error, Tcp::socket socket) {
      if (error) return back_off(error);
      pause = first_accept_pause;
      const asio::ip::address peer = caller.address();
      accept();
      if (rules.tls && rules.also_plain) return peek(std::move(socket), peer);
      admit(std::move(socket), peer, false);
    });
  }

  /// The first byte tells TLS from HTTP, and stays in the socket.
  void peek(Tcp::socket socket, const asio::ip::address& peer) {
    struct Waiting {
      Tcp::socket socket;
      std::shared_ptr<Timer> limit;
      std::array<std::uint8_t, 1> first{};
    };
    const auto waiting =
        std::make_shared<Waiting>(Waiting{std::move(socket), std::make_shared<Timer>(loop)});
    waiting->limit->set(clock_now() + rules.tls_limit,
                        [&own = *waiting] { close_socket(own.socket); });
    waiting->socket.async_receive(asio::buffer(waiting->first), Tcp::socket::message_peek,
                                  [this, waiting, peer](ErrorCode error, std::size_t) {
                                    waiting->limit->cancel();
                                    if (error) return;
                                    admit(std::move(waiting->socket), peer,
                                          waiting->first[0] != tls_handshake_record);
                                  });
  }

  void admit(Tcp::socket socket, const asio::ip::address& peer, bool skipped_tls) {
    auto place =
        rules.limiter ? rules.limiter->enter(peer.to_string()) : ConnectionLimiter::Place();
    if (!place || place->refusal) count(Metrics::Count::connection_over_limit);
    if (!place) return;
    auto meter = rules.traffic ? std::make_unique<ConnectionMeter>(rules, place->held) : nullptr;
    Arrival arrival{make_tcp_stream(std::move(socket), peer, std::move(meter)), place->refusal,
                    skipped_tls};
    rules.tls && !skipped_tls ? secure(arrival) : arrived(std::move(arrival));
  }

  void count(Metrics::Count what) const {
    if (rules.metrics != nullptr) rules.metrics->count(what);
  }

  void secure(const Arrival& plain) {
    const auto limit = std::make_shared<Timer>(loop);
    limit->set(clock_now() + rules.tls_limit, [stream = plain.stream] { stream->cut(); });
    rules.tls->accept(loop.context(), plain.stream,
                      [this, limit, plain](Result<std::shared_ptr<Stream>> secured) {
                        limit->cancel();
                        if (secured) return arrived({*std::move(secured), plain.refusal});
                        count(Metrics::Count::tls_failure);
                        log.debug("refused a client: " + secured.error().message());
                      });
  }

  void back_off(ErrorCode error) {
    count(Metrics::Count::accept_failure);
    if (pause == first_accept_pause) {
      log.warn("cannot accept on " + address.text() + ", and will keep trying: " + error.message());
    }
    retry.set(clock_now() + pause, [this] { accept(); });
    pause = std::min(2 * pause, longest_accept_pause);
  }
};

Listener::Listener(Loop& loop, const Log& log) : impl_(std::make_unique<Impl>(loop, log)) {}

Listener::~Listener() = default;

MaybeError Listener::bind(const Address& address) {
  Tcp::acceptor& acceptor = impl_->acceptor;
  try {
    acceptor.close();
    const Tcp::endpoint wanted = local_endpoint(impl_->loop.context(), address);
    acceptor.open(wanted.protocol());
    acceptor.set_option(Tcp::acceptor::reuse_address(true));
    if (wanted.address().is_v6()) acceptor.set_option(asio::ip::v6_only(false));
    acceptor.bind(wanted);
    acceptor.listen();
    impl_->address = {wanted.address().to_string(), acceptor.local_endpoint().port()};
    impl_->loopback = wanted.address().is_loopback();
  } catch (const boost::system::system_error& error) {
    return Error{"", "cannot listen on " + address.text() + ": " + error.code().message()};
  }
  return std::nullopt;
}

void Listener::start(std::function<void(Arrival)> arrived) { start(std::move(arrived), Rules()); }

void Listener::start(std::function<void(Arrival)> arrived, Rules rules) {
  impl_->arrived = std::move(arrived);
  impl_->rules = std::move(rules);
  impl_->loop.post([this] { impl_->accept(); });
}

void Listener::renew(const TlsIdentity& identity) {
  impl_->loop.post([this, identity] {
    if (impl_->rules.tls) impl_->rules.tls = identity;
  });
}

const Address& Listener::address() const { return impl_->address; }

bool Listener::is_loopback() const { return impl_->loopback; }

void lingering_close(Loop& loop, const std::shared_ptr<Stream>& stream, Bytes last_bytes,
                     Duration time_limit) {
  const auto limit = std::make_shared<Timer>(loop);
  limit->set(clock_now() + time_limit, [stream] { stream->cut(); });
  const auto bytes = std::make_shared<const Bytes>(std::move(last_bytes));
  const auto finish = [stream, limit, bytes](bool) {
    stream->finish([=](bool) { read_to_end(stream, limit); });
  };
  bytes->empty() ? finish(true) : stream->write(*bytes, finish);
}

}  // namespace pitwall

#include "server/net/listener.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/write.hpp>

#include "server/net/socket.hpp"

namespace pitwall {
namespace {

constexpr Duration first_accept_pause = std::chrono::milliseconds(10);
constexpr Duration longest_accept_pause = std::chrono::milliseconds(500);

class TcpStream : public Stream {
 public:
  explicit TcpStream(Tcp::socket socket) : socket_(std::move(socket)) {}

  void read(ReadDone done) override {
    socket_.async_read_some(asio::buffer(buffer_),
                            [this, done = std::move(done)](ErrorCode, std::size_t size) {
                              done(ByteView(buffer_).first(size));
                            });
  }
  void write(ByteView message, WriteDone done) override {
    asio::async_write(socket_, asio::buffer(message.data(), message.size()),
                      [done = std::move(done)](ErrorCode error, std::size_t) { done(!error); });
  }
  void finish(WriteDone done) override { done(stop_sending(socket_)); }
  void cut() override { close_socket(socket_); }

 private:
  Tcp::socket socket_;
  std::array<std::uint8_t, socket_read_bytes> buffer_{};
};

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

}  // namespace

struct Listener::Impl {
  Services& services;
  Loop& loop;
  Tcp::acceptor acceptor{loop.context()};
  Alarm retry{loop};
  Duration pause = first_accept_pause;
  Address address;
  bool loopback = false;
  std::function<void(Socket&)> accepted;

  void accept() {
    acceptor.async_accept([this](ErrorCode error, Tcp::socket tcp) {
      if (error) return back_off(error);
      pause = first_accept_pause;
      accept();
      tune_socket(tcp);
      Socket socket{std::move(tcp)};
      accepted(socket);
    });
  }

  void back_off(ErrorCode error) {
    services.metrics.count(Metrics::Count::accept_failure);
    if (pause == first_accept_pause) {
      services.log.warn("cannot accept on " + address.text() +
                        ", and will keep trying: " + error.message());
    }
    retry.set(clock_now() + pause, [this] { accept(); });
    pause = std::min(2 * pause, longest_accept_pause);
  }
};

Listener::Listener(Services& services, Loop& loop)
    : impl_(std::make_unique<Impl>(services, loop)) {}

Listener::~Listener() = default;

MaybeError Listener::bind(const Address& address) {
  Tcp::acceptor& acceptor = impl_->acceptor;
  try {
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

void Listener::start(std::function<void(Socket&)> accepted) {
  impl_->accepted = std::move(accepted);
  impl_->loop.post([this] { impl_->accept(); });
}

const Address& Listener::address() const { return impl_->address; }

bool Listener::is_loopback() const { return impl_->loopback; }

std::shared_ptr<Stream> make_tcp_stream(Socket& socket) {
  return std::make_shared<TcpStream>(std::move(socket.tcp));
}

}  // namespace pitwall

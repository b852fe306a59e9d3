#include "server/load/remote_bot.hpp"

#include <fmt/core.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <map>
#include <utility>

#include "protocol/datagram.hpp"
#include "server/match/frame_clock.hpp"
#include "server/transport/dial.hpp"
#include "server/transport/socket.hpp"

namespace pitwall {
namespace {

using Udp = asio::ip::udp;

constexpr Duration answer_limit = std::chrono::seconds(10);
constexpr Duration first_rejoin_pause = std::chrono::milliseconds(50);
const Duration longest_rejoin_pause = from_seconds(Client::redial_period_s);

/// Outside a paced race, the server speaks only to answer a keep-alive.
Duration silence_limit(const Client& client) {
  if (client.phase() == Client::Phase::greeting || client.done()) return answer_limit;
  const bool paced = client.phase() == Client::Phase::racing && client.welcome().pace == Pace::real;
  return paced ? answer_limit : 3 * answer_limit;
}

/// One connection's sockets. Their handlers keep it alive.
struct BotSockets {
  std::shared_ptr<Stream> stream;
  Udp::socket udp;
  Udp::resolver resolver;
  bool udp_tried = false;
  Bytes writing;
  Bytes unwritten;
  std::array<std::uint8_t, max_datagram_bytes> datagram{};
};

class RemoteBot : public std::enable_shared_from_this<RemoteBot> {
 public:
  RemoteBot(asio::io_context& context, Bot& bot, BotTarget target, BotRunner::Done done)
      : context_(context),
        bot_(bot),
        client_(bot.client()),
        target_(std::move(target)),
        done_(std::move(done)),
        timer_(context) {}

  void start() {
    connect();
    keep_time();
  }

  void cut(bool rejoin) {
    if (!rejoin) target_.rejoin_time = {};
    cut_wanted_ = true;
  }

 private:
  void connect() {
    dial(context_, target_.url, target_.trust, answer_limit,
         [this, self = shared_from_this()](Result<std::shared_ptr<Stream>> stream) {
           if (!done_) return;
           if (!stream) return lose("cannot connect: " + stream.error().message());
           sockets_ = std::make_shared<BotSockets>(*stream, Udp::socket(context_),
                                                   Udp::resolver(context_));
           silence_ = {};
           read_stream(sockets_);
           update();
         });
  }

  /// Silence and time away are counted in ticks, so that a pause of this process is not held
  /// against the server.
  void keep_time() {
    timer_.expires_after(frame_period);
    timer_.async_wait([this, self = shared_from_this()](ErrorCode) {
      if (!done_) return;
      keep_time();
      silence_ += frame_period;
      if (away_) *away_ += frame_period;
      if (sockets_ && std::exchange(cut_wanted_, false)) return lose("the connection was cut");
      if (sockets_ && silence_ > silence_limit(client_)) {
        return lose(
            fmt::format("the connection was lost: no answer in {:.0f} s", to_seconds(silence_)));
      }
      if (redial_at_ && clock_now() >= *redial_at_) {
        redial_at_.reset();
        connect();
      }
      update();
    });
  }

  void read_stream(const std::shared_ptr<BotSockets>& sockets) {
    sockets->stream->read([this, self = shared_from_this(), sockets](ByteView bytes) {
      if (sockets != sockets_) return;
      if (bytes.empty()) {
        const std::string fault = sockets->stream->fault();
        return lose(fault.empty() ? "the server closed the connection"
                                  : "the connection was lost: " + fault);
      }
      heard(bytes);
      client_.receive(bytes);
      read_stream(sockets);
      update();
    });
  }

  void read_datagram(const std::shared_ptr<BotSockets>& sockets) {
    sockets->udp.async_receive(
        asio::buffer(sockets->datagram),
        [this, self = shared_from_this(), sockets](ErrorCode error, std::size_t size) {
          if (sockets != sockets_) return;
          const ByteView bytes = ByteView(sockets->datagram).first(size);
          if (!error) heard(bytes);
          if (!error) client_.receive_datagram(bytes);
          read_datagram(sockets);
          update();
        });
  }

  void heard(ByteView bytes) {
    silence_ = {};
    traffic_.bytes_received += bytes.size();
  }

  /// Where UDP cannot be had, play goes on without it.
  void open_udp(const std::shared_ptr<BotSockets>& sockets, const DatagramOffer& offer) {
    const std::uint16_t usual_port =
        target_.url.is_websocket() ? offer.listen_port : target_.url.address.port;
    const auto opened = [this, self = shared_from_this(), sockets](
                            ErrorCode error, const Udp::resolver::results_type& found) {
      if (sockets != sockets_ || error || sockets->udp.connect(found.begin()->endpoint(), error))
        return;
      std::ignore = sockets->udp.non_blocking(true, error);
      read_datagram(sockets);
    };
    sockets->resolver.async_resolve(offer.host.empty() ? sockets->stream->remote.host : offer.host,
                                    std::to_string(offer.port != 0 ? offer.port : usual_port),
                                    Udp::resolver::numeric_service, opened);
  }

  void update() {
    bot_.update(to_seconds(clock_now().time_since_epoch()));
    if (sockets_) send(sockets_);
    if (dropped_at_ && client_.phase() != Client::Phase::greeting) away_.reset();
    if (dropped_at_ && client_.phase() == Client::Phase::racing) {
      ++traffic_.rejoins;
      traffic_.longest_rejoin = std::max(traffic_.longest_rejoin, clock_now() - *dropped_at_);
      dropped_at_.reset();
    }
    // Its last words, such as why it refuses a snapshot, go first.
    if (!client_.done() || (sockets_ && !sockets_->writing.empty())) return;
    const bool failed = client_.phase() == Client::Phase::failed;
    finish(failed ? std::optional("bad answer: " + client_.error().message()) : std::nullopt);
  }

  void send(const std::shared_ptr<BotSockets>& sockets) {
    const std::optional<DatagramOffer>& offer = client_.welcome().datagrams;
    if (offer && client_.phase() != Client::Phase::greeting &&
        !std::exchange(sockets->udp_tried, true))
      open_udp(sockets, *offer);
    ErrorCode ignored;
    if (const Bytes datagram = client_.take_datagram();
        !datagram.empty() && sockets->udp.is_open()) {
      traffic_.bytes_sent += sockets->udp.send(asio::buffer(datagram), 0, ignored);
    }
    const Bytes output = client_.take_output();
    sockets->unwritten.insert(sockets->unwritten.end(), output.begin(), output.end());
    write(sockets);
  }

  /// A server that has stopped reading may still have sent the result, so only a read decides.
  void write(const std::shared_ptr<BotSockets>& sockets) {
    if (!sockets->writing.empty() || sockets->unwritten.empty()) return;
    sockets->writing.swap(sockets->unwritten);
    traffic_.bytes_sent += sockets->writing.size();
    sockets->stream->write(sockets->writing, [this, self = shared_from_this(), sockets](bool) {
      sockets->writing.clear();
      if (sockets == sockets_) write(sockets);
    });
  }

  void lose(const std::string& why) {
    hang_up();
    if (!client_.reconnect()) return update();
    const Instant now = clock_now();
    if (!dropped_at_) dropped_at_ = now;
    if (!away_) {
      away_ = Duration::zero();
      pause_ = {};
    }
    const bool moved = follow_redirect();
    const bool has_match = !client_.welcome().match_id.empty() || client_.redirect();
    // A move is no drop, so one that may not rejoin still follows it.
    const bool follows = moved && pause_ == Duration::zero();
    if (!has_match || (*away_ >= target_.rejoin_time && !follows)) return finish(why);
    redial_at_ = now + pause_;
    pause_ = std::clamp(2 * pause_, first_rejoin_pause, longest_rejoin_pause);
  }

  /// True if it has another server to dial now. It keeps to its kind of transport.
  bool follow_redirect() {
    const std::optional<Redirect>& to = client_.redirect();
    if (std::exchange(followed_, to) == to) return false;
    const Result<Url> url =
        Url::parse_game(target_.url.is_websocket() ? to->web_url : to->listen_url);
    if (url) target_.url = *url;
    return static_cast<bool>(url);
  }

  void hang_up() {
    const std::shared_ptr<BotSockets> sockets = std::exchange(sockets_, nullptr);
    if (!sockets) return;
    sockets->stream->cut();
    ErrorCode ignored;
    std::ignore = sockets->udp.close(ignored);
  }

  void finish(const std::optional<std::string>& failure) {
    hang_up();
    timer_.cancel();
    const BotRunner::Done done = std::exchange(done_, nullptr);
    done(failure ? MaybeError(Error{target_.url.address.text(), *failure}) : std::nullopt,
         traffic_);
  }

  asio::io_context& context_;
  Bot& bot_;
  Client& client_;
  BotTarget target_;
  BotRunner::Done done_;  ///< Null once it has run, and then the bot may be gone.
  asio::steady_timer timer_;
  std::shared_ptr<BotSockets> sockets_;
  Duration silence_{};
  bool cut_wanted_ = false;
  std::optional<Instant> dropped_at_;
  std::optional<Duration> away_;  ///< From a drop until the server welcomes it again.
  std::optional<Instant> redial_at_;
  Duration pause_{};
  std::optional<Redirect> followed_;
  BotTraffic traffic_;
};

}  // namespace

struct BotRunner::Impl {
  asio::io_context context{1};
  std::map<const Bot*, std::shared_ptr<RemoteBot>> bots;
};

BotRunner::BotRunner() : impl_(std::make_unique<Impl>()) {}

BotRunner::~BotRunner() = default;

void BotRunner::add(Bot& bot, BotTarget target, Done done) {
  const auto leave = [this, key = &bot, done = std::move(done)](MaybeError error,
                                                                const BotTraffic& traffic) {
    impl_->bots.erase(key);
    done(std::move(error), traffic);
    if (impl_->bots.empty()) impl_->context.stop();
  };
  const auto remote = std::make_shared<RemoteBot>(impl_->context, bot, std::move(target), leave);
  impl_->bots[&bot] = remote;
  remote->start();
}

void BotRunner::cut(const Bot& bot, bool rejoin) {
  if (const auto found = impl_->bots.find(&bot); found != impl_->bots.end())
    found->second->cut(rejoin);
}

void BotRunner::run_for(Duration time) {
  impl_->context.restart();
  if (playing() > 0) impl_->context.run_for(time);
}

std::size_t BotRunner::playing() const { return impl_->bots.size(); }

MaybeError play_remotely(Bot& bot, const Address& server) {
  BotRunner runner;
  MaybeError outcome;
  runner.add(bot, {.url = {.address = server}},
             [&](MaybeError error, const BotTraffic&) { outcome = std::move(error); });
  while (runner.playing() > 0) runner.run_for(std::chrono::seconds(1));
  return outcome;
}

}  // namespace pitwall

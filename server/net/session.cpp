#include "server/net/session.hpp"

#include <fmt/core.h>

#include "pitwall/protocol/handshake.hpp"
#include "pitwall/protocol/transfer.hpp"
#include "server/net/connection.hpp"
#include "server/net/match_order.hpp"
#include "server/ops/secrets.hpp"

namespace pitwall {
namespace {

/// One step at a time: nothing more is read until another thread has dealt with what came before,
/// so a client that floods only fills its own socket.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(Services& services, Directory& directory, std::shared_ptr<Stream> stream)
      : services_(services),
        directory_(directory),
        connection_(std::make_shared<Connection>(services, std::move(stream))),
        time_limit_(services.network) {}

  void start() {
    allow(services_.config.handshake_timeout_s, "the handshake");
    read();
  }

 private:
  enum class State { greeting, uploading, seated, dismissed };

  void allow(double seconds, const char* what) {
    time_limit_.set(clock_now() + from_seconds(seconds), [=, this, self = shared_from_this()] {
      dismiss({"timeout", fmt::format("{} took more than {:g} s", what, seconds)});
    });
  }

  /// From any thread.
  void resume(Task task) {
    services_.network.post([self = shared_from_this(), task = std::move(task)] { task(); });
  }

  void read() {
    connection_->read([this, self = shared_from_this()](ByteView bytes) {
      if (bytes.empty()) {
        time_limit_.cancel();
        if (match_) match_->drop(connection_);
        return;
      }
      if (state_ != State::dismissed) reader_.feed(bytes);
      proceed();
    });
  }

  void proceed() {
    if (state_ == State::dismissed) return read();
    if (state_ == State::seated) return deliver();
    Result<std::optional<Message>> message = reader_.next();
    if (!message) return refuse({"bad_message", message.error().message()});
    if (!*message) return read();
    if (auto* hello = std::get_if<Hello>(&**message); hello && state_ == State::greeting) {
      return greet(std::move(*hello));
    }
    if (auto* chunk = std::get_if<ContentChunk>(&**message); chunk && state_ == State::uploading) {
      return take_chunk(*chunk);
    }
    refuse({"bad_message", std::string(message_name(**message)) + ": came out of turn"});
  }

  void greet(Hello hello) {
    std::variant<Pass, Rejection> pass;
    if (const std::shared_ptr<HostedMatch> known = hello.ticket.starts_with("rejoin.")
                                                       ? directory_.find(hello.ticket.substr(7, 32))
                                                       : nullptr) {
      pass = Pass{known};
    } else if (!hello.ticket.empty()) {
      pass = directory_.check_ticket(hello.ticket);
    }
    if (const auto* rejection = std::get_if<Rejection>(&pass)) return refuse(*rejection);
    const std::shared_ptr<HostedMatch> match = wanted_ = std::get<Pass>(pass).match;
    const std::uint32_t version = match ? match->physics_version() : current_physics_version;
    if (const std::optional<Rejection> rejection = check_hello(hello, version))
      return refuse(*rejection);
    entrant_ = {connection_, std::move(hello.ticket), !match};
    entrant_.seat = std::get<Pass>(pass).seat;
    time_limit_.cancel();
    if (hello.car_upload) return request_car(*hello.car_upload);
    if (hello.car_name.empty()) return enter(match);
    enter_with(
        [this, name = std::move(hello.car_name)] { return find_car(name, services_.config); });
  }

  void request_car(const ContentRef& car) {
    if (car.size == 0 || car.size > services_.config.max_car_bytes) {
      return refuse({"car", fmt::format("the car is {} bytes, and the limit is {}", car.size,
                                        services_.config.max_car_bytes)});
    }
    state_ = State::uploading;
    allow(services_.config.load_timeout_s, "sending the car");
    connection_->tell(upload_.emplace(car).request());
    proceed();
  }

  void take_chunk(const ContentChunk& chunk) {
    const Result<std::optional<Content>> whole = upload_->accept(chunk);
    if (!whole) return refuse({"car", whole.error().message()});
    if (*whole) {
      time_limit_.cancel();
      return enter_with([baked = **whole] { return inspect_car(baked); });
    }
    connection_->tell(upload_->request());
    resume([this] { proceed(); });
  }

  void enter_with(std::function<Result<NamedContent>()> get_car) {
    services_.work.post([this, self = shared_from_this(), get_car = std::move(get_car)] {
      resume([this, car = get_car()] {
        if (!car) return refuse({"car", car.error().message()});
        entrant_.car = *car;
        enter(wanted_);
      });
    });
  }

  /// For a player without a ticket, `match` is the one that had no room, if any.
  void enter(std::shared_ptr<HostedMatch> match) {
    if (entrant_.walk_in) {
      const auto found = directory_.walk_in(match);
      if (const auto* rejection = std::get_if<Rejection>(&found)) return refuse(*rejection);
      match = std::get<0>(found);
      entrant_.ticket = "rejoin." + match->id() + "." + random_hex(16);
    }
    if (!match) return refuse(unknown_ticket());
    match->join(entrant_,
                [this, self = shared_from_this(), match](std::optional<Rejection> rejection) {
                  resume([this, match, rejection = std::move(rejection)] {
                    if (rejection) return entrant_.walk_in ? enter(match) : refuse(*rejection);
                    match_ = match;
                    state_ = State::seated;
                    proceed();
                  });
                });
  }

  void deliver() {
    std::vector<Message> messages;
    Result<std::optional<Message>> next = reader_.next();
    for (; next && *next; next = reader_.next()) messages.push_back(**std::move(next));
    if (next && messages.empty()) return read();
    if (!next) state_ = State::dismissed;
    match_->deliver(connection_, std::move(messages), next ? MaybeError() : next.error(),
                    [this, self = shared_from_this()] { resume([this] { read(); }); });
  }

  void refuse(const Rejection& rejection) {
    dismiss(rejection);
    read();
  }

  void dismiss(const Rejection& rejection) {
    state_ = State::dismissed;
    time_limit_.cancel();
    services_.metrics.count_rejection(rejection.reason);
    services_.log.info("refused a client: " + rejection.reason + ": " + rejection.detail);
    connection_->refuse(rejection);
  }

  Services& services_;
  Directory& directory_;
  std::shared_ptr<Connection> connection_;
  Alarm time_limit_;
  State state_ = State::greeting;
  MessageReader reader_;
  Entrant entrant_;
  std::optional<ContentDownload> upload_;
  std::shared_ptr<HostedMatch> wanted_;
  std::shared_ptr<HostedMatch> match_;
};

}  // namespace

void serve_player(Services& services, Directory& directory, std::shared_ptr<Stream> stream) {
  std::make_shared<Session>(services, directory, std::move(stream))->start();
}

}  // namespace pitwall

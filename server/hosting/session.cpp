#include "server/hosting/session.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/uplink.hpp"
#include "protocol/handshake.hpp"
#include "protocol/transfer.hpp"
#include "server/hosting/match_order.hpp"

namespace pitwall {
namespace {

bool is_rejoin_ticket(std::string_view ticket) { return ticket.starts_with(rejoin_prefix); }

Rejection ticket_is_a_players() {
  return {"ticket", "this ticket is a player's; to watch, use the match's spectator ticket"};
}

/// One step at a time: nothing more is read until another thread has dealt with what came before,
/// so a client that floods only fills its own socket.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(const SessionDependencies& uses, std::shared_ptr<Stream> stream)
      : uses_(uses),
        client_(client_network(stream->remote.host)),
        foreign_(stream->remote.foreign),
        connection_(std::make_shared<Connection>(uses.connections, std::move(stream))),
        time_limit_(uses.network),
        reader_(uses.config.max_message_bytes) {}

  void start(Instant connected) {
    allow(uses_.config.handshake_timeout_s, "the handshake", connected);
    read();
  }

 private:
  enum class State { greeting, uploading, seated, dismissed };

  void allow(double seconds, const char* what, Instant from = clock_now()) {
    time_limit_.set(from + from_seconds(seconds), [=, this, self = shared_from_this()] {
      dismiss({"timeout", fmt::format("{} took more than {:g} s", what, seconds)});
    });
  }

  /// From any thread.
  void resume(Task task) {
    uses_.network.post([self = shared_from_this(), task = std::move(task)] { task(); });
  }

  /// Brings a match's decision back from its thread.
  HostedMatch::Decided on_network(HostedMatch::Decided decided) {
    return [self = shared_from_this(),
            decided = std::move(decided)](const HostedMatch::Admission& admission) {
      self->resume([=] { decided(admission); });
    };
  }

  void read() {
    connection_->read([this, self = shared_from_this()](ByteView bytes) {
      if (bytes.empty()) {
        time_limit_.cancel();
        udp_.reset();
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

  /// No match means any that the open lobby has.
  [[nodiscard]] std::variant<TicketGrant, Rejection> find_match(const Hello& hello) const {
    if (is_rejoin_ticket(hello.ticket)) {
      if (auto match = uses_.registry.find(match_of_ticket(hello.ticket)))
        return TicketGrant{match};
      return unknown_ticket();
    }
    if (hello.ticket.starts_with(join_prefix)) return find_open_match(hello.ticket);
    if (!hello.ticket.empty()) return uses_.registry.check_ticket(hello.ticket);
    if (!foreign_.empty()) return Rejection{"origin", foreign_};
    if (!hello.spectate) return TicketGrant{};
    if (auto match = uses_.registry.watch(hello.match_id)) return TicketGrant{match};
    return Rejection{"ticket", "no such match can be watched without a ticket"};
  }

  /// A match's id is no secret, so this is held to all that a player without a ticket is.
  [[nodiscard]] std::variant<TicketGrant, Rejection> find_open_match(
      const std::string& ticket) const {
    if (!foreign_.empty()) return Rejection{"origin", foreign_};
    const auto match = uses_.registry.find(ticket.substr(join_prefix.size()));
    if (!match || !uses_.registry.open_rules()) return unknown_ticket();
    return TicketGrant{match};
  }

  void greet(Hello hello) {
    if (hello.spectate && is_rejoin_ticket(hello.ticket)) return refuse(ticket_is_a_players());
    const std::variant<TicketGrant, Rejection> found = find_match(hello);
    const auto* pass = std::get_if<TicketGrant>(&found);
    // A client of another protocol version may have meant anything by its ticket.
    if (pass == nullptr && hello.protocol_version == protocol_version) {
      return greet_latecomer(hello, std::get<Rejection>(found));
    }
    wanted_ = pass != nullptr ? pass->match : nullptr;
    const std::uint32_t version = wanted_ ? wanted_->physics_version() : current_physics_version;
    if (const auto rejection = check_hello(hello, version); rejection || pass == nullptr) {
      return refuse(rejection.value_or(unknown_ticket()));
    }
    const bool walk_in = !wanted_ || hello.ticket.starts_with(join_prefix);
    const bool spectator = !walk_in && !pass->seat && !is_rejoin_ticket(hello.ticket);
    if (hello.spectate && !spectator) return refuse(ticket_is_a_players());
    entrant_ = {.link = connection_,
                .ticket = std::move(hello.ticket),
                .walk_in = walk_in,
                .seat = pass->seat,
                .spectator = spectator,
                .light = hello.light,
                .predicts = hello.predicts};
    wants_udp_ = hello.datagrams && uses_.udp.is_bound();
    time_limit_.cancel();
    if (spectator || (!hello.car_upload && hello.car_name.empty())) return enter(wanted_);
    screen(hello.car_upload, [this, upload = hello.car_upload, name = std::move(hello.car_name)] {
      if (upload) return request_car(*upload);
      enter_with([this, name](const Rules& rules) { return find_car(name, uses_.config, rules); });
    });
  }

  /// One who has no live match may be coming back to a match that has moved or ended.
  void greet_latecomer(const Hello& hello, const Rejection& otherwise) {
    const std::string named = hello.ticket.empty() ? hello.match_id : match_of_ticket(hello.ticket);
    if (const std::optional<Departure> departure = uses_.registry.departure(named)) {
      // Without a redirect it dials again, until a server has the match.
      if (departure->redirect) connection_->tell(*departure->redirect);
      return hang_up();
    }
    const bool rejoins = is_rejoin_ticket(hello.ticket);
    const bool can_watch = !hello.ticket.empty() || (hello.spectate && foreign_.empty());
    const bool wants_another = !hello.match_id.empty() && hello.match_id != named;
    const bool spectator =
        can_watch && !wants_another && uses_.registry.may_watch(named, hello.ticket);
    const std::optional<MatchStatus> status =
        rejoins || spectator ? uses_.registry.status(named) : std::nullopt;
    entrant_ = {.ticket = hello.ticket, .spectator = spectator};
    if (status) return status->over() ? tell_result(*status) : refuse(otherwise);
    const bool is_proven =
        rejoins ? uses_.registry.signer_of(named).check_rejoin(hello.ticket, {}).has_value()
                : spectator && !hello.ticket.empty();
    if (!is_proven) return refuse(otherwise);
    // An earlier process may have ended it, and died before this client heard.
    time_limit_.cancel();
    uses_.disk.post([this, self = shared_from_this(), named, rejoins, otherwise] {
      resume([=, this, stored = uses_.store.find(named)] {
        if (stored) return tell_result(status_of(*stored));
        rejoins ? ask_to_resume(named, otherwise) : refuse(otherwise);
      });
    });
  }

  /// The server that had the match may have stopped since this one started.
  void ask_to_resume(const std::string& id, const Rejection& otherwise) {
    uses_.resumer.take_for_player(id, [this, self = shared_from_this(), otherwise](bool may_come) {
      resume([=, this] { may_come ? hang_up() : refuse(otherwise); });
    });
  }

  /// A car costs memory and time, so `passed` runs only for a client that would get a seat.
  void screen(const std::optional<ContentRef>& car, Task passed) {
    if (!wanted_) {
      const std::optional<Rejection> rejection = uses_.registry.refuse_walk_in();
      return rejection ? refuse(*rejection) : passed();
    }
    const auto decided = [this,
                          passed = std::move(passed)](const HostedMatch::Admission& admission) {
      admission.rejection ? turn_away(*wanted_, admission) : passed();
    };
    wanted_->screen(entrant_, car, on_network(decided), [weak = weak_from_this()] {
      if (const auto self = weak.lock()) self->resume([&own = *self] { own.give_way(); });
    });
  }

  /// So that one ticket cannot fill the server's memory with cars.
  void give_way() {
    if (upload_) dismiss({"replaced", "another connection is sending a car for this seat"});
  }

  void request_car(const ContentRef& car) {
    if (car.size == 0 || car.size > uses_.config.max_car_bytes) {
      return refuse({"car", fmt::format("the car is {} bytes, and the limit is {}", car.size,
                                        uses_.config.max_car_bytes)});
    }
    // One with a ticket is held to an upload for its seat, and these have no seat yet.
    if (entrant_.walk_in) {
      reservation_ = uses_.walk_in_uploads.take(car.size, client_);
      if (!reservation_) return refuse({"full", "too many players are sending cars; try again"});
    }
    state_ = State::uploading;
    allow(uses_.config.load_timeout_s, "sending the car");
    connection_->tell(upload_.emplace(car, uses_.config.max_message_bytes).request());
    proceed();
  }

  void take_chunk(const ContentChunk& chunk) {
    const Result<std::optional<Content>> whole = upload_->accept(chunk);
    if (!whole) return refuse({"car", whole.error().message()});
    if (*whole) {
      time_limit_.cancel();
      // Held weakly, so that a client which is dismissed leaves no car waiting for the worker.
      uploaded_ = std::make_shared<const Content>(**whole);
      return enter_with(
          [this, waiting = std::weak_ptr(uploaded_)](const Rules& rules) -> Result<NamedContent> {
            if (const auto car = waiting.lock())
              return take_uploaded_car(*car, uses_.config, rules);
            return Error{"", "the upload was given up"};
          });
    }
    connection_->tell(upload_->request());
    resume([this] { proceed(); });
  }

  void enter_with(std::function<Result<NamedContent>(const Rules&)> get_car) {
    // `screen` has let one without a match pass only if the lobby is open.
    const auto rules = wanted_ ? wanted_->rules() : uses_.registry.open_rules();
    uses_.work.post([this, self = shared_from_this(), rules, get_car = std::move(get_car)] {
      resume([this, car = get_car(*rules)] {
        if (state_ == State::dismissed) return read();
        forget_upload();
        if (!car) return refuse({"car", car.error().message()});
        entrant_.car = *car;
        enter(wanted_);
      });
    });
  }

  /// For a player without a ticket, `match` is the one that had no room, if any.
  void enter(std::shared_ptr<HostedMatch> match) {
    if (!wanted_) {
      const auto found = uses_.registry.walk_in(match);
      if (const auto* rejection = std::get_if<Rejection>(&found)) return refuse(*rejection);
      match = std::get<0>(found);
    }
    if (entrant_.spectator && !entrant_.ticket.empty()) {
      entrant_.ticket = uses_.registry.issue_lasting_ticket(match->id());
    }
    if (wants_udp_ && match->inbox()) {
      entrant_.datagrams = udp_.emplace(uses_.udp, match->inbox(), uses_.config.public_udp).grant();
    }
    match->join(entrant_, on_network([this, match](const HostedMatch::Admission& admission) {
                  if (admission.rejection) {
                    return wanted_ ? turn_away(*match, admission) : enter(match);
                  }
                  forget_car();
                  match_ = match;
                  state_ = State::seated;
                  proceed();
                }));
  }

  /// One who comes back while the replay is being sealed waits for the result with the others.
  void turn_away(HostedMatch& match, const HostedMatch::Admission& admission) {
    if (!admission.too_late || entrant_.seat) return refuse(*admission.rejection);
    match.when_over([this, self = shared_from_this()](const MatchStatus& status) {
      resume([this, status] { tell_result(status); });
    });
  }

  /// To a player or a spectator who was away when the match ended.
  void tell_result(const MatchStatus& status) {
    Welcome welcome{.match_id = status.setup.match_id,
                    .seat = RaceEvent::nobody,
                    .pace = status.pace,
                    .ticket = entrant_.ticket,
                    .spectator = entrant_.spectator};
    std::vector<Packet> missed;
    if (!entrant_.spectator) {
      const auto sitting = uses_.registry.signer_of(welcome.match_id)
                               .check_rejoin(entrant_.ticket, status.ticket_serials);
      if (!sitting) return refuse(unknown_ticket());
      welcome.seat = sitting->seat;
      missed = uses_.registry.missed_answers().of(welcome.match_id, welcome.seat);
    }
    connection_->tell(welcome);
    for (const Packet& packet : missed) connection_->send(packet);
    connection_->tell(end_of(status));
    hang_up();
  }

  void hang_up() {
    state_ = State::dismissed;
    time_limit_.cancel();
    connection_->close();
    read();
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

  void forget_upload() {
    upload_.reset();
    uploaded_.reset();
  }

  /// Once the match has it or has refused it. A connection may linger long after it lost its seat.
  void forget_car() {
    forget_upload();
    entrant_.car.reset();
    reservation_.reset();
  }

  void dismiss(const Rejection& rejection) {
    state_ = State::dismissed;
    forget_car();
    time_limit_.cancel();
    uses_.metrics.count_rejection(rejection.reason);
    uses_.log.info("refused a client: " + rejection.reason + ": " + rejection.detail);
    connection_->refuse(rejection);
  }

  const SessionDependencies uses_;
  std::string client_;
  std::string foreign_;
  std::shared_ptr<Connection> connection_;
  Timer time_limit_;
  State state_ = State::greeting;
  MessageReader reader_;
  Entrant entrant_;
  std::optional<ContentDownload> upload_;  ///< Until the car has been inspected.
  std::shared_ptr<const Content> uploaded_;
  Quota::Permit reservation_;
  bool wants_udp_ = false;
  std::optional<DatagramPort::Registration> udp_;
  std::shared_ptr<HostedMatch> wanted_;
  std::shared_ptr<HostedMatch> match_;
};

}  // namespace

void serve_player(const SessionDependencies& uses, std::shared_ptr<Stream> stream) {
  const Instant connected = stream->remote.since;
  std::make_shared<Session>(uses, std::move(stream))->start(connected);
}

std::size_t longest_needed_message() {
  Hello hello = make_hello();
  // Room for the longest ticket, a match's id and a car's name.
  hello.ticket.resize(256);
  const Inputs inputs{.inputs = std::vector<AskedInput>(Uplink::max_waiting),
                      .hashes = std::vector<FrameHash>(32),
                      .ping = Ping{}};
  // A car's chunks are cut to fit, and a snapshot's are shorter than the inputs.
  return std::max(encode_message(hello).size(), encode_message(inputs).size());
}

}  // namespace pitwall

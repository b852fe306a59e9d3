#include <utility>

#include "client/client_impl.hpp"
#include "pitwall/protocol/snapshot_codec.hpp"
#include "sim/offered_constants.hpp"

namespace pitwall {

Client::Impl::Impl(const Hello& offer, ClientOptions options)
    : loader(options),
      hello_{.protocol_version = offer.protocol_version,
             .offers = offer.offers,
             .ticket = options.ticket,
             .car_name = options.car_name,
             .spectate = options.spectate,
             .match_id = options.match_id,
             .datagrams = options.datagrams,
             .light = options.mode == ClientOptions::Mode::light,
             .predicts = options.mode != ClientOptions::Mode::confirm},
      mode_(options.mode) {
  if (!loader.upload().empty()) hello_.car_upload = loader.upload().front().ref();
  greet();
}

Client::Connection Client::Impl::connection() const {
  constexpr double longest_silence_s = 1;
  if (phase >= Phase::ended || result_known) return Connection::connected;
  if (away || stats.silence_s > longest_silence_s) return Connection::reconnecting;
  return pause ? Connection::paused : Connection::connected;
}

bool Client::Impl::reconnect() {
  read_stream();
  if (phase >= Phase::ended || result_known) return false;
  if (welcomed_) {
    hello_.ticket = welcome.ticket;
    hello_.match_id = welcome.match_id;
  }
  // The seat's car is fixed by now.
  if (!setup.seats.empty()) {
    hello_.car_name.clear();
    hello_.car_upload.reset();
  }
  phase = Phase::greeting;
  away = true;
  pause.reset();
  loaded_ = false;
  stats.silence_s = 0;
  reader = MessageReader();
  state_ = {};
  datagrams_in.clear();
  datagram_out.clear();
  output.clear();
  idle_ = {};
  greet();
  return true;
}

void Client::Impl::greet() {
  send(hello_);
  if (leaving_) send_leave();
}

void Client::Impl::leave() {
  if (phase >= Phase::ended || std::exchange(leaving_, true)) return;
  send_leave();
  // The stream may lead nowhere, so a player with a seat goes on greeting until a server answers.
  const bool has_seat = welcomed_ && !welcome.spectator;
  if (!has_seat || connection() != Connection::reconnecting) end_as_left();
}

void Client::Impl::send_leave() {
  // The server reads on from a `Hello` once it has given the seat, unless it waits for a car.
  if (phase != Phase::greeting || !hello_.car_upload) send(Leave{});
}

void Client::Impl::end_as_left() {
  result = MatchEnd{Outcome::aborted, "this client left", frames.taken()};
  phase = Phase::ended;
}

void Client::Impl::read_stream() {
  while (phase < Phase::ended && !result_known) {
    const Result<std::optional<Message>> message = reader.next();
    if (message && !*message) return;
    // A later server may send kinds that this client can do without.
    if (!message && message.error().field == "Message.body") continue;
    if (const MaybeError fault = message ? handle(**message) : message.error()) fail(*fault);
  }
}

void Client::Impl::read_datagrams() {
  for (const Bytes& bytes : std::exchange(datagrams_in, {})) {
    if (phase != Phase::racing || result_known) return;
    const std::optional<Frames> given = uplink_.open_datagram(bytes, now_s_);
    // It may have overtaken the stream.
    if (!given || given->first > frames.received()) continue;
    if (const MaybeError fault = take_frames(*given)) fail(*fault);
  }
}

MaybeError Client::Impl::handle(const Message& message) {
  const bool greeting = phase == Phase::greeting;
  if (const auto* refusal = std::get_if<Rejection>(&message)) {
    rejection = *refusal;
    phase = Phase::refused;
    // An earlier `Leave` has got through after all.
    if (leaving_ && rejection.reason == "ticket") {
      rejection = {};
      end_as_left();
    }
  } else if (const auto* to = std::get_if<Redirect>(&message)) {
    redirect = *to;
  } else if (const auto* held = std::get_if<Pause>(&message); held && !greeting) {
    pause = held->over ? std::nullopt : std::optional(*held);
    heard_s_ = now_s_;
  } else if (const auto* lost = std::get_if<JournalLost>(&message); lost && !greeting) {
    journal_lost_proof_ = lost->proof;
  } else if (const auto* request = std::get_if<ContentRequest>(&message); request && greeting) {
    const Result<ContentChunk> chunk = serve_chunk(*request, loader.upload());
    if (!chunk) return chunk.error();
    send(*chunk);
  } else if (const auto* seat = std::get_if<Welcome>(&message); seat && greeting) {
    return take_welcome(*seat);
  } else if (const auto* who = std::get_if<Roster>(&message); who && phase == Phase::lobby) {
    roster = *who;
  } else if (const auto* plan = std::get_if<MatchSetup>(&message); plan && phase == Phase::lobby) {
    return take_setup(*plan);
  } else if (const auto* chunk = std::get_if<ContentChunk>(&message);
             chunk && phase == Phase::loading) {
    if (MaybeError fault = loader.take(*chunk)) return fault;
    return load();
  } else if (const auto* closed = std::get_if<Frames>(&message); closed && loaded_) {
    return take_frames(*closed);
  } else if (const auto* state = std::get_if<StateChunk>(&message); state && loaded_) {
    return take_state(*state);
  } else if (const auto* refused = std::get_if<InputRefused>(&message); refused && !greeting) {
    take_refusal(*refused);
  } else if (const auto* receipt = std::get_if<InputReceipt>(&message); receipt && !greeting) {
    take_receipt(*receipt);
  } else if (const auto* end = std::get_if<MatchEnd>(&message); end && !greeting) {
    result = *end;
    result_known = true;
    frames.cut_at(result.frames);
  } else if (!std::holds_alternative<KeepAlive>(message) || greeting) {
    return Error{std::string(message_name(message)), "came out of turn"};
  }
  return std::nullopt;
}

MaybeError Client::Impl::take_welcome(const Welcome& given) {
  const bool same = given.match_id == welcome.match_id && given.seat == welcome.seat;
  if (!setup.seats.empty() && !same) return Error{"Welcome", "is for another match or seat"};
  const bool first = !std::exchange(welcomed_, true);
  next_refusal_ = first ? given.next_sequence : std::min(next_refusal_, given.next_sequence);
  away = false;
  clock_.restart();
  welcome = given;
  uplink_.open(welcome);
  phase = Phase::lobby;
  if (leaving_) {
    if (hello_.car_upload) send_leave();
    end_as_left();
  }
  return std::nullopt;
}

MaybeError Client::Impl::take_setup(const MatchSetup& given) {
  if (!welcome.spectator && welcome.seat >= given.seats.size()) {
    return Error{"MatchSetup", "lacks this seat"};
  }
  if (!setup.seats.empty() && given != setup) return Error{"MatchSetup", "has changed"};
  setup = given;
  phase = Phase::loading;
  return load();
}

/// Asks for the next content that is missing, or builds the race if none is.
MaybeError Client::Impl::load() {
  if (!race && !hello_.light) {
    const Result<std::optional<ContentRequest>> request = loader.next_request(setup);
    if (!request) return request.error();
    if (*request) {
      send(**request);
      return std::nullopt;
    }
    if (MaybeError fault = build()) return fault;
  }
  loaded_ = true;
  send(Loaded{initial_hash_, frames.received(), journal_lost_proof_});
  return std::nullopt;
}

MaybeError Client::Impl::build() {
  Result<RaceSetup> unbaked = unbake_setup(setup, loader.content());
  if (!unbaked) return unbaked.error();
  Result<Race> built = Race::create(*unbaked);
  if (!built) return built.error();
  if (mode_ == ClientOptions::Mode::predict && paced() && !welcome.spectator) {
    Result<Race> second = Race::create(*unbaked);
    if (!second) return second.error();
    predictor.emplace(*std::move(second), welcome.seat);
  }
  initial_hash_ = built->hash();
  race.emplace(*std::move(built));
  race_setup = *std::move(unbaked);
  return std::nullopt;
}

void Client::Impl::mark_racing() {
  phase = Phase::racing;
  began_ = true;
  heard_s_ = now_s_;
}

MaybeError Client::Impl::take_frames(const Frames& given) {
  if (MaybeError fault = frames.add(given)) return fault;
  if (race) hashes_.receive(given.hashes);
  mark_racing();
  uplink_.acknowledge(given.next_sequence);
  if (given.pong) clock_.take(*given.pong, now_s_);
  return std::nullopt;
}

MaybeError Client::Impl::take_state(const StateChunk& chunk) {
  const Result<std::optional<Bytes>> whole = state_.accept(chunk);
  if (!whole) return whole.error();
  if (!*whole) return std::nullopt;
  if (chunk.frame < frames.received()) return Error{"StateChunk.frame", "has passed"};
  while (frames.taken() < frames.received()) run_frame();
  compare_hashes();
  if (MaybeError fault = race ? restore(chunk, **whole) : std::nullopt) return fault;
  frames.jump_to(chunk.frame);
  hashes_.restart_at(chunk.frame);
  present = chunk.present;
  differs_ = false;
  uplink_.settle_before(chunk.next_applied);
  playout_.restart();
  if (predictor) predictor->invalidate();
  ++stats.snapshots;
  mark_racing();
  send(Restored{});
  return std::nullopt;
}

MaybeError Client::Impl::restore(const StateChunk& chunk, ByteView bytes) {
  const auto refuse = [&](const char* reason, const Error& why) {
    send(Restored{reason, why.message()});
    return Error{"snapshot", why.message()};
  };
  const Result<Snapshot> theirs = decode_snapshot(bytes);
  if (!theirs) return refuse("damaged", theirs.error());
  const Snapshot ours = race->labelled_snapshot();
  const bool keep = chunk.after_desync && !desync_states && race->frame() == chunk.frame;
  if (const MaybeError fault = race->restore(*theirs)) {
    const bool same_world = theirs->physics_version == ours.physics_version &&
                            theirs->config == ours.config &&
                            compare_constants(ours.physics_version, theirs->constants).empty();
    return refuse(same_world ? "state" : "config", *fault);
  }
  if (race->frame() != chunk.frame) return refuse("state", {"frame", "is not the one announced"});
  if (!keep) return std::nullopt;
  desync_states = {chunk.frame, encode_snapshot(ours), encode_snapshot(race->labelled_snapshot())};
  if (desync_states->client.size() > StateChunk::max_size) return std::nullopt;
  for (const StateChunk& part : split_state({chunk.frame}, desync_states->client)) send(part);
  return std::nullopt;
}

// After a drop the server repeats its latest refusals and receipts.
void Client::Impl::take_refusal(const InputRefused& refused) {
  if (refused.sequence < next_refusal_) return;
  next_refusal_ = refused.sequence + 1;
  uplink_.acknowledge(next_refusal_);
  uplink_.forget(refused.sequence);
  news.refusals.push_back(refused);
  ++stats.inputs_refused;
}

void Client::Impl::take_receipt(const InputReceipt& receipt) {
  if (receipt.sequence < next_receipt_) return;
  next_receipt_ = receipt.sequence + 1;
  receipts.insert(receipts.end(), receipt.signed_receipt.begin(), receipt.signed_receipt.end());
}

void Client::Impl::fail(const Error& why) {
  error = why;
  phase = Phase::failed;
}

void Client::Impl::send(const Message& message) {
  const Bytes bytes = encode_message(message);
  output.insert(output.end(), bytes.begin(), bytes.end());
}

}  // namespace pitwall

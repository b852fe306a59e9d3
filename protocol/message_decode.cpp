#include <message_generated.h>

#include <algorithm>

#include "protocol/common_codec.hpp"
#include "protocol/message.hpp"

namespace pitwall {
namespace {

constexpr std::size_t size_prefix_bytes = 4;
/// The size, the root's offset and the identifier.
constexpr std::size_t message_head_bytes = 12;

Hello unpack_hello(flat::Unpacker& in, const wire::Hello& hello) {
  Hello ours{.protocol_version = hello.protocol_version(),
             .ticket = in.text(hello.ticket()),
             .car_name = in.text(hello.car_name()),
             .spectate = hello.spectate(),
             .match_id = in.text(hello.match_id()),
             .datagrams = hello.datagrams(),
             .light = hello.light(),
             .predicts = hello.predicts()};
  ours.offers = in.tables(hello.offers(), [&](const wire::PhysicsOffer& offer) {
    return PhysicsOffer{offer.physics_version(), flat::unpack(in, offer.constants())};
  });
  if (hello.car_upload() != nullptr) ours.car_upload = flat::unpack(*hello.car_upload());
  return ours;
}

Rejection unpack_rejection(flat::Unpacker& in, const wire::Rejection& rejection) {
  return {in.text(rejection.reason()), in.text(rejection.detail()),
          in.tables(rejection.mismatches(), [&](const wire::ConstantMismatch& row) {
            return ConstantMismatch{in.text(row.name()), in.text(row.server()),
                                    in.text(row.client())};
          })};
}

Welcome unpack_welcome(flat::Unpacker& in, const wire::Welcome& welcome) {
  Welcome ours{in.text(welcome.match_id()),     welcome.seat(),
               in.choice<Pace>(welcome.pace()), in.text(welcome.ticket()),
               welcome.next_sequence(),         welcome.spectator(),
               welcome.delay_frames()};
  ours.keep_alive_ms = welcome.keep_alive_ms();
  if (const wire::DatagramOffer* offer = welcome.datagrams()) {
    ours.datagrams = {in.text(offer->host()), offer->port(), offer->listen_port(),
                      offer->connection()};
    std::copy_n(offer->key()->bytes()->data(), sizeof(DatagramKey), ours.datagrams->key.begin());
  }
  return ours;
}

Roster unpack_roster(flat::Unpacker& in, const wire::Roster& roster) {
  in.require(roster.seats()->size() <= max_seats);
  return {in.text(roster.track_name()), in.text(roster.rules_name()),
          in.tables(roster.seats(), [&](const wire::RosterSeat& seat) {
            return RosterSeat{in.text(seat.player_id()), in.text(seat.car_name()),
                              in.text(seat.team()), seat.present(), seat.bot()};
          })};
}

FrameHash unpack_hash(const wire::FrameHash& state) { return {state.frame(), state.hash()}; }

Inputs unpack_inputs(flat::Unpacker& in, const wire::Inputs& inputs) {
  const auto unpack_input = [&](const wire::AskedInput& input) {
    return AskedInput{input.sequence(), input.frame(), in.choice<Action>(input.action()),
                      in.choice<Skill>(input.skill())};
  };
  Inputs ours{in.structs(inputs.inputs(), unpack_input), inputs.before_frame(), inputs.seat(),
              inputs.frames_received(), in.structs(inputs.hashes(), unpack_hash)};
  ours.next_receipt = inputs.next_receipt();
  if (const wire::Ping* ping = inputs.ping()) {
    ours.ping = {ping->client_us(), ping->server_us(), ping->held_us()};
  }
  return ours;
}

Frames unpack_frames(flat::Unpacker& in, const wire::Frames& frames) {
  const auto unpack_change = [](const wire::SeatChange& change) {
    return SeatChange{change.frame(), change.seat(), change.present()};
  };
  in.require(frames.count() <= Frames::max_count);
  Frames ours{frames.first(),
              frames.count(),
              flat::unpack(in, frames.inputs()),
              in.structs(frames.hashes(), unpack_hash),
              in.structs(frames.seat_changes(), unpack_change),
              frames.next_sequence()};
  if (const wire::Pong* pong = frames.pong()) {
    ours.pong = {pong->client_us(), pong->held_us(), pong->server_us(), pong->open_frame(),
                 pong->due_us()};
  }
  return ours;
}

std::optional<Message> unpack_message(flat::Unpacker& in, const wire::Message& root) {
  if (const auto* hello = root.body_as_Hello()) return unpack_hello(in, *hello);
  if (const auto* rejection = root.body_as_Rejection()) return unpack_rejection(in, *rejection);
  if (const auto* welcome = root.body_as_Welcome()) return unpack_welcome(in, *welcome);
  if (const auto* roster = root.body_as_Roster()) return unpack_roster(in, *roster);
  if (const auto* setup = root.body_as_MatchSetup()) return flat::unpack(in, *setup);
  if (const auto* request = root.body_as_ContentRequest()) {
    return ContentRequest{flat::unpack(*request->content()), request->offset(),
                          request->max_message_bytes()};
  }
  if (const auto* chunk = root.body_as_ContentChunk()) {
    return ContentChunk{flat::unpack(*chunk->content()), chunk->offset(),
                        in.numbers(chunk->bytes())};
  }
  if (const auto* loaded = root.body_as_Loaded())
    return Loaded{loaded->hash(), loaded->frames_received(), loaded->journal_lost_proof()};
  if (const auto* inputs = root.body_as_Inputs()) return unpack_inputs(in, *inputs);
  if (const auto* frames = root.body_as_Frames()) return unpack_frames(in, *frames);
  if (const auto* refused = root.body_as_InputRefused()) {
    return InputRefused{refused->sequence(), in.choice<RefusalReason>(refused->reason())};
  }
  if (const auto* receipt = root.body_as_InputReceipt()) {
    return InputReceipt{receipt->sequence(), in.numbers(receipt->signed_receipt())};
  }
  if (const auto* chunk = root.body_as_StateChunk()) {
    in.require(chunk->size() <= StateChunk::max_size);
    return StateChunk{
        chunk->frame(),   chunk->size(),         chunk->offset(),      in.numbers(chunk->bytes()),
        chunk->present(), chunk->next_applied(), chunk->after_desync()};
  }
  if (const auto* restored = root.body_as_Restored()) {
    return Restored{in.text(restored->refusal()), in.text(restored->detail())};
  }
  if (const auto* pause = root.body_as_Pause()) return Pause{pause->over(), pause->resumes_in_ms()};
  if (const auto* to = root.body_as_Redirect()) {
    return Redirect{in.text(to->listen_url()), in.text(to->host()), to->port(),
                    in.text(to->web_url())};
  }
  if (const auto* lost = root.body_as_JournalLost()) return JournalLost{lost->proof()};
  if (root.body_as_Leave() != nullptr) return Leave{};
  if (root.body_as_KeepAlive() != nullptr) return KeepAlive{};
  if (const auto* end = root.body_as_MatchEnd()) return flat::unpack(in, *end);
  return std::nullopt;
}

/// Judges a message by as much of its head as has come, so that noise is refused at once.
MaybeError check_message_head(ByteView bytes, std::uint32_t limit) {
  if (bytes.size() >= message_head_bytes &&
      !flatbuffers::BufferHasIdentifier(bytes.data(), wire::MessageIdentifier(), true)) {
    return Error{"", "not a Pitwall message"};
  }
  if (bytes.size() >= size_prefix_bytes &&
      flat::read_u32(bytes) + std::uint64_t{size_prefix_bytes} > limit) {
    return Error{"", "a message claims " + std::to_string(flat::read_u32(bytes)) +
                         " bytes, and the limit is " + std::to_string(limit)};
  }
  return std::nullopt;
}

}  // namespace

Result<Message> decode_message(ByteView bytes) {
  if (MaybeError error = check_message_head(bytes, max_message_bytes)) return *error;
  flat::Unpacker in(bytes);
  const auto* root = in.root<wire::Message>(wire::MessageIdentifier(), true);
  if (root == nullptr) return Error{"", "a message is damaged"};
  std::optional<Message> message = unpack_message(in, *root);
  if (!message) return Error{"Message.body", "is of an unknown kind"};
  if (!in.ok()) return Error{std::string(message_name(*message)), "a field is out of range"};
  return *std::move(message);
}

void MessageReader::feed(ByteView bytes) {
  buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<std::ptrdiff_t>(start_));
  start_ = 0;
  buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
}

Result<std::optional<Message>> MessageReader::next() {
  const ByteView rest = ByteView(buffer_).subspan(start_);
  if (MaybeError error = check_message_head(rest, limit_)) return *error;
  if (rest.size() < size_prefix_bytes) return std::optional<Message>();
  const std::size_t size = size_prefix_bytes + flat::read_u32(rest);
  if (rest.size() < size) return std::optional<Message>();
  Result<Message> message = decode_message(rest.first(size));
  start_ += size;
  if (!message) return message.error();
  // One large message must not cost its connection that memory for good.
  if (start_ == buffer_.size() && buffer_.capacity() > 4096) *this = MessageReader(limit_);
  return std::optional<Message>(*std::move(message));
}

}  // namespace pitwall

#include <message_generated.h>

#include "protocol/common_codec.hpp"
#include "protocol/message.hpp"

namespace pitwall {
namespace {

// Each child is built in a statement of its own: the order of arguments differs between compilers,
// and the bytes would follow it.
struct MessagePacker {
  flat::Builder& out;

  [[nodiscard]] flat::Offset<wire::DatagramOffer> pack(
      const std::optional<DatagramOffer>& offer) const {
    if (!offer) return {};
    const wire::DatagramKey key(flatbuffers::span<const std::uint8_t, 32>(offer->key));
    return wire::CreateDatagramOffer(out, out.CreateString(offer->host), offer->port,
                                     offer->listen_port, offer->connection, &key);
  }
  [[nodiscard]] flat::Offset<wire::Pong> pack(const std::optional<Pong>& pong) const {
    if (!pong) return {};
    return wire::CreatePong(out, pong->client_us, pong->held_us, pong->server_us, pong->open_frame,
                            pong->due_us);
  }
  [[nodiscard]] auto pack(const std::vector<FrameHash>& hashes) const {
    return out.structs(
        hashes, [](const FrameHash& state) { return wire::FrameHash(state.frame, state.hash); });
  }

  auto operator()(const Hello& hello) const {
    const auto offers = out.tables(hello.offers, [&](const PhysicsOffer& offer) {
      return wire::CreatePhysicsOffer(out, offer.physics_version, flat::pack(out, offer.constants));
    });
    const auto ticket = out.CreateString(hello.ticket);
    const auto car_name = out.CreateString(hello.car_name);
    const wire::ContentRef upload = flat::pack(hello.car_upload.value_or(ContentRef{}));
    const auto match_id = out.CreateString(hello.match_id);
    return wire::CreateHello(out, hello.protocol_version, offers, ticket, car_name,
                             hello.car_upload ? &upload : nullptr, hello.spectate, match_id,
                             hello.datagrams, hello.light, hello.predicts);
  }
  auto operator()(const Rejection& rejection) const {
    const auto reason = out.CreateString(rejection.reason);
    const auto detail = out.CreateString(rejection.detail);
    const auto mismatches = out.tables(rejection.mismatches, [&](const ConstantMismatch& row) {
      return wire::CreateConstantMismatchDirect(out, row.name.c_str(), row.ours.c_str(),
                                                row.theirs.c_str());
    });
    return wire::CreateRejection(out, reason, detail, mismatches);
  }
  auto operator()(const Welcome& welcome) const {
    const auto match_id = out.CreateString(welcome.match_id);
    const auto ticket = out.CreateString(welcome.ticket);
    const auto datagrams = pack(welcome.datagrams);
    return wire::CreateWelcome(out, match_id, welcome.seat, static_cast<wire::Pace>(welcome.pace),
                               ticket, welcome.next_sequence, welcome.spectator,
                               welcome.delay_frames, datagrams, welcome.keep_alive_ms);
  }
  auto operator()(const MatchSetup& setup) const { return flat::pack(out, setup); }
  auto operator()(const ContentRequest& request) const {
    const wire::ContentRef content = flat::pack(request.content);
    return wire::CreateContentRequest(out, &content, request.offset, request.max_message_bytes);
  }
  auto operator()(const ContentChunk& chunk) const {
    const wire::ContentRef content = flat::pack(chunk.content);
    return wire::CreateContentChunk(out, &content, chunk.offset, out.CreateVector(chunk.bytes));
  }
  auto operator()(const Loaded& loaded) const {
    return wire::CreateLoaded(out, loaded.hash, loaded.frames_received, loaded.journal_lost_proof);
  }
  auto operator()(const Inputs& inputs) const {
    const auto asked = out.structs(inputs.inputs, [](const AskedInput& input) {
      return wire::AskedInput(input.sequence, input.frame, static_cast<wire::Action>(input.action),
                              static_cast<wire::Skill>(input.skill));
    });
    const auto hashes = pack(inputs.hashes);
    const Ping ours = inputs.ping.value_or(Ping{});
    const wire::Ping ping(ours.client_us, ours.server_us, ours.held_us);
    return wire::CreateInputs(out, asked, inputs.before_frame, inputs.seat, inputs.frames_received,
                              hashes, inputs.ping ? &ping : nullptr, inputs.next_receipt);
  }
  auto operator()(const Frames& frames) const {
    const auto inputs = flat::pack(out, frames.inputs);
    const auto hashes = pack(frames.hashes);
    const auto changes = out.structs(frames.seat_changes, [](const SeatChange& change) {
      return wire::SeatChange(change.frame, change.seat, change.present);
    });
    const auto pong = pack(frames.pong);
    return wire::CreateFrames(out, frames.first, frames.count, inputs, hashes, changes,
                              frames.next_sequence, pong);
  }
  auto operator()(const InputRefused& refused) const {
    return wire::CreateInputRefused(out, refused.sequence,
                                    static_cast<wire::RefusalReason>(refused.reason));
  }
  auto operator()(const InputReceipt& receipt) const {
    return wire::CreateInputReceipt(out, receipt.sequence,
                                    out.CreateVector(receipt.signed_receipt));
  }
  auto operator()(const StateChunk& chunk) const {
    return wire::CreateStateChunk(out, chunk.frame, chunk.size, chunk.offset,
                                  out.CreateVector(chunk.bytes), chunk.present, chunk.next_applied,
                                  chunk.after_desync);
  }
  auto operator()(const Restored& restored) const {
    const auto refusal = out.CreateString(restored.refusal);
    return wire::CreateRestored(out, refusal, out.CreateString(restored.detail));
  }
  auto operator()(const Leave&) const { return wire::CreateLeave(out); }
  auto operator()(const KeepAlive&) const { return wire::CreateKeepAlive(out); }
  auto operator()(const Roster& roster) const {
    const auto track = out.CreateString(roster.track_name);
    const auto rules = out.CreateString(roster.rules_name);
    const auto seats = out.tables(roster.seats, [&](const RosterSeat& seat) {
      const auto player = out.CreateString(seat.player_id);
      const auto car = out.CreateString(seat.car_name);
      const auto team = out.CreateString(seat.team);
      return wire::CreateRosterSeat(out, player, car, team, seat.present, seat.bot);
    });
    return wire::CreateRoster(out, track, rules, seats);
  }
  auto operator()(const Pause& pause) const {
    return wire::CreatePause(out, pause.over, pause.resumes_in_ms);
  }
  auto operator()(const Redirect& to) const {
    const auto listen_url = out.CreateString(to.listen_url);
    const auto host = out.CreateString(to.host);
    return wire::CreateRedirect(out, listen_url, host, to.port, out.CreateString(to.web_url));
  }
  auto operator()(const JournalLost& lost) const {
    return wire::CreateJournalLost(out, lost.proof);
  }
  auto operator()(const MatchEnd& end) const { return flat::pack(out, end); }
};

}  // namespace

std::string_view message_name(const Message& message) {
  static_assert(std::variant_size_v<Message> == static_cast<std::size_t>(wire::MessageBody::MAX));
  return wire::EnumNameMessageBody(static_cast<wire::MessageBody>(message.index() + 1));
}

std::string_view refusal_name(RefusalReason refusal) {
  return wire::EnumNameRefusalReason(static_cast<wire::RefusalReason>(refusal));
}

Bytes encode_message(const Message& message) {
  flat::Builder out;
  const auto finish = [&]<class Table>(flat::Offset<Table> body) {
    wire::FinishSizePrefixedMessageBuffer(
        out, wire::CreateMessage(out, wire::MessageBodyTraits<Table>::enum_value, body.Union()));
  };
  std::visit([&](const auto& each) { finish(MessagePacker{out}(each)); }, message);
  return out.bytes();
}

}  // namespace pitwall

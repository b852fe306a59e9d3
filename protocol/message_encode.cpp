#include <message_generated.h>

#include "pitwall/protocol/message.hpp"
#include "protocol/common_codec.hpp"

namespace pitwall {
namespace {

// Each child is built in a statement of its own: the order of arguments differs between compilers,
// and the bytes would follow it.
struct MessagePacker {
  flat::Builder& out;

  auto operator()(const Hello& hello) const {
    const auto offers = out.tables(hello.offers, [&](const PhysicsOffer& offer) {
      return wire::CreatePhysicsOffer(out, offer.physics_version, flat::pack(out, offer.constants));
    });
    const auto ticket = out.CreateString(hello.ticket);
    const auto car_name = out.CreateString(hello.car_name);
    const wire::ContentRef upload = flat::pack(hello.car_upload.value_or(ContentRef{}));
    return wire::CreateHello(out, hello.protocol_version, offers, ticket, car_name,
                             hello.car_upload ? &upload : nullptr);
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
    return wire::CreateWelcome(out, match_id, welcome.seat, static_cast<wire::Pace>(welcome.pace),
                               ticket, welcome.next_sequence);
  }
  auto operator()(const MatchSetup& setup) const { return flat::pack(out, setup); }
  auto operator()(const ContentRequest& request) const {
    const wire::ContentRef content = flat::pack(request.content);
    return wire::CreateContentRequest(out, &content, request.offset);
  }
  auto operator()(const ContentChunk& chunk) const {
    const wire::ContentRef content = flat::pack(chunk.content);
    return wire::CreateContentChunk(out, &content, chunk.offset, out.CreateVector(chunk.bytes));
  }
  auto operator()(const Loaded& loaded) const { return wire::CreateLoaded(out, loaded.hash); }
  auto operator()(const Inputs& inputs) const {
    const auto asked = out.structs(inputs.inputs, [](const AskedInput& input) {
      return wire::AskedInput(input.sequence, input.frame, static_cast<wire::Action>(input.action),
                              static_cast<wire::Skill>(input.skill));
    });
    return wire::CreateInputs(out, asked, inputs.before_frame);
  }
  auto operator()(const Frames& frames) const {
    const auto inputs = flat::pack(out, frames.inputs);
    const auto hashes = out.structs(frames.hashes, [](const FrameHash& state) {
      return wire::FrameHash(state.frame, state.hash);
    });
    return wire::CreateFrames(out, frames.first, frames.count, inputs, hashes);
  }
  auto operator()(const HashReport& report) const {
    const wire::FrameHash state(report.state.frame, report.state.hash);
    return wire::CreateHashReport(out, &state);
  }
  auto operator()(const Leave&) const { return wire::CreateLeave(out); }
  auto operator()(const MatchEnd& end) const { return flat::pack(out, end); }
};

}  // namespace

std::string_view message_name(const Message& message) {
  static_assert(std::variant_size_v<Message> == static_cast<std::size_t>(wire::MessageBody::MAX));
  return wire::EnumNameMessageBody(static_cast<wire::MessageBody>(message.index() + 1));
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

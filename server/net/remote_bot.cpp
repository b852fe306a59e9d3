#include "server/net/remote_bot.hpp"

#include "server/net/dialer.hpp"

namespace pitwall {
namespace {

constexpr Duration answer_limit = std::chrono::seconds(10);
constexpr Duration frame_limit = std::chrono::seconds(30);
/// Waiting for other players takes as long as the server allows, which is at most a day.
constexpr Duration lobby_limit = std::chrono::hours(25);

Duration silence_limit(Client::Phase phase) {
  if (phase == Client::Phase::greeting) return answer_limit;
  return phase == Client::Phase::racing ? frame_limit : lobby_limit;
}

}  // namespace

MaybeError play_remotely(Bot& bot, const Address& server,
                         const std::function<void(Client::Phase)>& phase_changed) {
  const auto failure = [&](const std::string& what, const Error& why) {
    return Error{server.text(), what + ": " + why.message()};
  };
  Dialer dialer;
  if (const MaybeError error = dialer.connect(server, answer_limit)) {
    return failure("cannot connect", *error);
  }
  const Client& client = bot.client();
  Bytes output = bot.respond({});
  while (!client.done()) {
    // A server that has stopped reading may still have sent the result, so only a read decides.
    dialer.write(output, answer_limit);
    const Client::Phase phase = client.phase();
    const Result<ByteView> received = dialer.read(silence_limit(phase));
    if (!received) return failure("the connection was lost", received.error());
    if (received->empty()) return Error{server.text(), "the server closed the connection"};
    output = bot.respond(*received);
    if (phase_changed && client.phase() != phase) phase_changed(client.phase());
  }
  if (client.phase() == Client::Phase::failed) return failure("bad answer", client.error());
  return std::nullopt;
}

}  // namespace pitwall

#include "pitwall/client/client.hpp"

#include <algorithm>
#include <utility>

#include "client/client_impl.hpp"
#include "client/offer.hpp"
#include "protocol/datagram.hpp"

namespace pitwall {

Client client_offering(const Hello& offer, ClientOptions options) {
  return {offer, std::move(options)};
}

Client::Client(ClientOptions options) : Client(make_hello(), std::move(options)) {}
Client::Client(const Hello& offer, ClientOptions options)
    : impl_(std::make_unique<Impl>(offer, std::move(options))) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

void Client::receive(ByteView bytes) {
  if (bytes.empty() || done() || impl_->result_known) return;
  impl_->reader.feed(bytes);
  impl_->stream_spoke = true;
}

void Client::receive_datagram(ByteView datagram) {
  // Each repeats all that is unacknowledged, so the newest few are enough.
  constexpr std::size_t kept = 64;
  std::vector<Bytes>& waiting = impl_->datagrams_in;
  if (datagram.size() > max_datagram_bytes) return;
  if (waiting.size() == kept) waiting.erase(waiting.begin());
  waiting.emplace_back(datagram.begin(), datagram.end());
}

void Client::update(double now_s, const FrameObserver& observer) { impl_->update(now_s, observer); }
Bytes Client::take_output() { return std::exchange(impl_->output, {}); }
Bytes Client::take_datagram() { return std::exchange(impl_->datagram_out, {}); }
bool Client::reconnect() { return impl_->reconnect(); }
const std::optional<Redirect>& Client::redirect() const { return impl_->redirect; }

void Client::press(Skill skill) { impl_->ask(std::nullopt, Action::press, skill); }
void Client::release(Skill skill) { impl_->ask(std::nullopt, Action::release, skill); }
void Client::ask(std::uint32_t frame, Action action, Skill skill) {
  impl_->ask(frame, action, skill);
}
void Client::leave() { impl_->leave(); }

const Race* Client::race(Certainty certainty) const {
  if (certainty == Certainty::predicted && impl_->predictor && !done())
    return &impl_->predictor->race();
  return impl_->race ? &*impl_->race : nullptr;
}

RaceView Client::view(Certainty certainty) const {
  const Race* shown = race(certainty);
  RaceView view;
  if (shown != nullptr) {
    view = view_race(*shown, shown == race() ? Certainty::confirmed : Certainty::predicted);
  }
  // A player who was away at the end has the result, and not the frames that led to it.
  if (phase() == Phase::ended && !end().standings.empty()) {
    view.standings = end().standings;
    view.over = end().outcome == Outcome::finished;
  }
  return view;
}

double Client::blend() const { return impl_->blend; }
ClientNews Client::take_news() { return std::exchange(impl_->news, {}); }

Client::Phase Client::phase() const { return impl_->phase; }
Client::Connection Client::connection() const { return impl_->connection(); }
std::optional<double> Client::resumes_in_s() const {
  if (connection() != Connection::paused || !impl_->pause->resumes_in_ms) return std::nullopt;
  return *impl_->pause->resumes_in_ms / 1000.0;
}
std::uint32_t Client::frame() const {
  if (impl_->race) return impl_->race->frame();
  return std::min(impl_->frames.taken(), impl_->result_known ? end().frames : UINT32_MAX);
}
std::uint32_t Client::input_frame() const { return impl_->input_frame; }
bool Client::present(std::uint8_t seat) const {
  return seat < max_seats && (impl_->present >> seat & 1) != 0;
}
const Welcome& Client::welcome() const { return impl_->welcome; }
const Roster& Client::roster() const { return impl_->roster; }
const MatchSetup& Client::setup() const { return impl_->setup; }
const RaceSetup* Client::race_setup() const {
  return impl_->race_setup ? &*impl_->race_setup : nullptr;
}
std::span<const Content> Client::content() const { return impl_->loader.content(); }
const ClientStats& Client::stats() const { return impl_->stats; }
ByteView Client::receipts() const { return impl_->receipts; }
const std::optional<DesyncStates>& Client::desync_states() const { return impl_->desync_states; }
const MatchEnd& Client::end() const { return impl_->result; }
const Rejection& Client::rejection() const { return impl_->rejection; }
const Error& Client::error() const { return impl_->error; }

}  // namespace pitwall

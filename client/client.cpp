#include "pitwall/client/client.hpp"

#include <algorithm>
#include <utility>

#include "client/frame_steps.hpp"

namespace pitwall {

Client::Client(const Hello& hello, std::vector<Content> known) : content_(std::move(known)) {
  send(hello);
}

void Client::receive(ByteView bytes) {
  if (!done()) reader_.feed(bytes);
  while (!done()) {
    const Result<std::optional<Message>> message = reader_.next();
    if (message && !*message) return;
    if (const MaybeError error = message ? handle(**message) : message.error()) {
      error_ = *error;
      phase_ = Phase::failed;
    }
  }
}

Bytes Client::take_output() {
  if (phase_ == Phase::racing &&
      (!unsent_.inputs.empty() || unsent_.before_frame <= race_->frame())) {
    unsent_.before_frame = race_->frame() + 1;
    send(unsent_);
    unsent_.inputs.clear();
  }
  return std::exchange(output_, {});
}

void Client::ask(std::uint32_t frame, Action action, Skill skill) {
  if (phase_ == Phase::racing) unsent_.inputs.push_back({next_sequence_++, frame, action, skill});
}

void Client::leave() { send(Leave{}); }

MaybeError Client::handle(const Message& message) {
  const bool greeting = phase_ == Phase::greeting;
  if (const auto* rejection = std::get_if<Rejection>(&message)) {
    rejection_ = *rejection;
    phase_ = Phase::refused;
  } else if (const auto* request = std::get_if<ContentRequest>(&message); request && greeting) {
    const Result<ContentChunk> chunk = serve_chunk(*request, content_);
    if (!chunk) return chunk.error();
    send(*chunk);
  } else if (const auto* welcome = std::get_if<Welcome>(&message); welcome && greeting) {
    welcome_ = *welcome;
    next_sequence_ = welcome->next_sequence;
    phase_ = Phase::lobby;
  } else if (const auto* setup = std::get_if<MatchSetup>(&message);
             setup && phase_ == Phase::lobby) {
    if (welcome_.seat >= setup->seats.size()) return Error{"MatchSetup", "lacks this seat"};
    setup_ = *setup;
    phase_ = Phase::loading;
    return load();
  } else if (const auto* chunk = std::get_if<ContentChunk>(&message); chunk && download_) {
    return take_chunk(*chunk);
  } else if (const auto* frames = std::get_if<Frames>(&message); frames && race_) {
    phase_ = Phase::racing;
    return run(*frames);
  } else if (const auto* end = std::get_if<MatchEnd>(&message); end && !greeting) {
    if (phase_ == Phase::racing) {
      check(end->frames == race_->frame() && end->hash == race_->hash() &&
            end->standings == race_->standings());
    }
    end_ = *end;
    phase_ = Phase::ended;
  } else {
    return Error{std::string(message_name(message)), "came out of turn"};
  }
  return std::nullopt;
}

MaybeError Client::take_chunk(const ContentChunk& chunk) {
  const Result<std::optional<Content>> whole = download_->accept(chunk);
  if (!whole) return whole.error();
  if (!*whole) {
    send(download_->request());
    return std::nullopt;
  }
  content_.push_back(**whole);
  download_.reset();
  return load();
}

/// Asks for the first content that is missing, or builds the race if none is.
MaybeError Client::load() {
  for (const ContentRef& ref : content_of(setup_)) {
    if (std::ranges::find(content_, ref, &Content::ref) != content_.end()) continue;
    if (ref.size > max_content_bytes) return Error{"MatchSetup", "names content that is too large"};
    send(download_.emplace(ref).request());
    return std::nullopt;
  }
  const Result<RaceSetup> setup = unbake_setup(setup_, content_);
  if (!setup) return setup.error();
  Result<Race> race = Race::create(*setup);
  if (!race) return race.error();
  race_.emplace(*std::move(race));
  send(Loaded{race_->hash()});
  return std::nullopt;
}

MaybeError Client::run(const Frames& frames) {
  if (frames.first != race_->frame()) return Error{"Frames.first", "is not the next frame"};
  std::span<const AppliedInput> inputs = frames.inputs;
  std::span<const FrameHash> hashes = frames.hashes;
  for (std::uint32_t i = 0; i < frames.count; ++i) {
    const std::uint32_t frame = race_->frame();
    step_race(*race_, take_frame(inputs, frame));
    for (const FrameHash& theirs : take_frame(hashes, frame)) {
      const FrameHash ours{frame, race_->hash()};
      check(ours == theirs);
      send(HashReport{ours});
    }
  }
  if (!inputs.empty() || !hashes.empty()) return Error{"Frames", "lists a frame that it lacks"};
  return std::nullopt;
}

void Client::check(bool agrees) {
  ++hashes_checked_;
  if (!agrees) ++desyncs_;
}

void Client::send(const Message& message) {
  const Bytes bytes = encode_message(message);
  output_.insert(output_.end(), bytes.begin(), bytes.end());
}

}  // namespace pitwall

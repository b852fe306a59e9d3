#pragma once

#include "pitwall/protocol/handshake.hpp"
#include "pitwall/protocol/transfer.hpp"

namespace pitwall {

/// One player's side of one connection: it joins, loads the race, simulates each closed frame and
/// checks every hash. The host moves the bytes, over any ordered stream.
class Client {
 public:
  enum class Phase {
    greeting,
    lobby,    ///< Seated; the match waits for others.
    loading,  ///< Fetching content, or waiting for others to load.
    racing,
    ended,    ///< See `end()`.
    refused,  ///< See `rejection()`.
    failed,   ///< The server's bytes made no sense. See `error()`.
  };

  /// `known` is content that need not be fetched. It must hold the car that `hello` uploads.
  explicit Client(const Hello& hello, std::vector<Content> known = {});

  /// Takes bytes from the server, split anywhere.
  void receive(ByteView bytes);
  /// The bytes to send since the last call. While racing, they also tell the server that this
  /// player has decided on the next frame, so `ask` first.
  Bytes take_output();

  /// Asks for a press or a release on `frame`. If that has closed, it takes the next open one.
  void ask(std::uint32_t frame, Action action, Skill skill);
  /// Gives up the seat for good.
  void leave();

  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] bool done() const { return phase_ >= Phase::ended; }
  [[nodiscard]] const Welcome& welcome() const { return welcome_; }
  [[nodiscard]] const MatchSetup& setup() const { return setup_; }
  /// Everything known or fetched, for the host to keep.
  [[nodiscard]] std::span<const Content> content() const { return content_; }
  /// Null until it is loaded.
  [[nodiscard]] const Race* race() const { return race_ ? &*race_ : nullptr; }
  [[nodiscard]] std::uint32_t hashes_checked() const { return hashes_checked_; }
  /// How many of those differed from the server's.
  [[nodiscard]] std::uint32_t desyncs() const { return desyncs_; }
  [[nodiscard]] const MatchEnd& end() const { return end_; }
  [[nodiscard]] const Rejection& rejection() const { return rejection_; }
  [[nodiscard]] const Error& error() const { return error_; }

 private:
  MaybeError handle(const Message& message);
  MaybeError take_chunk(const ContentChunk& chunk);
  MaybeError load();
  MaybeError run(const Frames& frames);
  void check(bool agrees);
  void send(const Message& message);

  Phase phase_ = Phase::greeting;
  MessageReader reader_;
  Bytes output_;
  std::vector<Content> content_;
  Welcome welcome_;
  MatchSetup setup_;
  std::optional<ContentDownload> download_;
  std::optional<Race> race_;
  Inputs unsent_;
  std::uint32_t next_sequence_ = 0;
  std::uint32_t hashes_checked_ = 0;
  std::uint32_t desyncs_ = 0;
  MatchEnd end_;
  Rejection rejection_;
  Error error_;
};

}  // namespace pitwall

#pragma once

#include "protocol/message.hpp"

// Content moves a chunk for each request, so the receiver sets the pace and no queue grows.
namespace pitwall {

inline constexpr std::uint32_t content_chunk_bytes = 60U << 10;

/// The answer to `request`, out of `content`.
Result<ContentChunk> serve_chunk(const ContentRequest& request, std::span<const Content> content);

class ContentDownload {
 public:
  explicit ContentDownload(const ContentRef& wanted, std::uint32_t message_limit = 0)
      : wanted_(wanted), max_message_bytes_(message_limit) {}

  /// What to ask for next.
  [[nodiscard]] ContentRequest request() const;
  /// Gives the content with its last chunk, if it has the hash that named it.
  Result<std::optional<Content>> accept(const ContentChunk& chunk);

 private:
  ContentRef wanted_;
  std::uint32_t max_message_bytes_;
  Bytes received_;
};

/// A snapshot, as messages that each repeat `head`. It is pushed whole, since a race will not wait.
std::vector<StateChunk> split_state(const StateChunk& head, ByteView snapshot);

class StateDownload {
 public:
  /// Gives the snapshot with its last chunk.
  Result<std::optional<Bytes>> accept(const StateChunk& chunk);

 private:
  Bytes received_;
};

}  // namespace pitwall

#include "protocol/transfer.hpp"

#include <algorithm>
#include <utility>

namespace pitwall {
namespace {

/// Room for the other fields of a chunk's message.
constexpr std::uint32_t chunk_overhead_bytes = 256;
/// Less than a `Hello`, so that any server which took that takes these.
constexpr std::size_t state_chunk_bytes = 8U << 10;

std::uint32_t chunk_bytes_for(const ContentRequest& request) {
  if (request.max_message_bytes == 0) return content_chunk_bytes;
  return std::min(
      content_chunk_bytes,
      std::max(request.max_message_bytes, 2 * chunk_overhead_bytes) - chunk_overhead_bytes);
}

}  // namespace

Result<ContentChunk> serve_chunk(const ContentRequest& request, std::span<const Content> content) {
  const auto found = std::ranges::find(content, request.content, &Content::ref);
  if (found == content.end()) return Error{"ContentRequest.content", "is not on offer"};
  if (request.offset >= request.content.size) {
    return Error{"ContentRequest.offset", "is past the end"};
  }
  const ByteView bytes = found->bytes().subspan(
      request.offset, std::min(chunk_bytes_for(request), request.content.size - request.offset));
  return ContentChunk{request.content, request.offset, {bytes.begin(), bytes.end()}};
}

ContentRequest ContentDownload::request() const {
  return {wanted_, static_cast<std::uint32_t>(received_.size()), max_message_bytes_};
}

Result<std::optional<Content>> ContentDownload::accept(const ContentChunk& chunk) {
  if (chunk.content != wanted_ || chunk.offset != received_.size() || chunk.bytes.empty() ||
      chunk.bytes.size() > wanted_.size - received_.size()) {
    return Error{"ContentChunk", "is not the chunk that was asked for"};
  }
  received_.insert(received_.end(), chunk.bytes.begin(), chunk.bytes.end());
  if (received_.size() < wanted_.size) return std::optional<Content>();
  const Content content(std::exchange(received_, {}));
  if (content.ref() != wanted_) return Error{"ContentChunk", "the content does not match its hash"};
  return std::optional(content);
}

std::vector<StateChunk> split_state(const StateChunk& head, ByteView snapshot) {
  std::vector<StateChunk> chunks;
  std::size_t offset = 0;
  do {
    const ByteView part =
        snapshot.subspan(offset, std::min(state_chunk_bytes, snapshot.size() - offset));
    StateChunk& chunk = chunks.emplace_back(head);
    chunk.size = static_cast<std::uint32_t>(snapshot.size());
    chunk.offset = static_cast<std::uint32_t>(offset);
    chunk.bytes.assign(part.begin(), part.end());
    offset += part.size();
  } while (offset < snapshot.size());
  return chunks;
}

Result<std::optional<Bytes>> StateDownload::accept(const StateChunk& chunk) {
  if (chunk.offset != received_.size() || received_.size() + chunk.bytes.size() > chunk.size) {
    return Error{"StateChunk", "is not the next part of the snapshot"};
  }
  received_.insert(received_.end(), chunk.bytes.begin(), chunk.bytes.end());
  if (received_.size() < chunk.size) return std::optional<Bytes>();
  return std::optional(std::exchange(received_, {}));
}

}  // namespace pitwall

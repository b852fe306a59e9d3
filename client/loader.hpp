#pragma once

#include "pitwall/client/client.hpp"
#include "protocol/transfer.hpp"

namespace pitwall {

/// Gathers a match's content: what the host gave, then its cache, then the server.
class Loader {
 public:
  /// Takes the content and the cache out of `options`.
  explicit Loader(ClientOptions& options);

  /// What to ask the server for next. Empty once everything is here.
  Result<std::optional<ContentRequest>> next_request(const MatchSetup& setup);
  MaybeError take(const ContentChunk& chunk);

  [[nodiscard]] std::span<const Content> content() const { return content_; }
  /// The player's own car as it is sent, if there is one: all that a server may ask for.
  [[nodiscard]] std::span<const Content> upload() const { return upload_; }

 private:
  bool find(const ContentRef& ref);

  std::vector<Content> content_;
  std::vector<Content> upload_;
  std::function<Bytes(const ContentRef&)> load_cached_;
  std::function<void(const Content&)> store_cached_;
  std::optional<ContentDownload> download_;  ///< It outlasts a drop.
};

}  // namespace pitwall

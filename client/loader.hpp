#pragma once

#include "pitwall/client/client.hpp"
#include "protocol/transfer.hpp"

namespace pitwall {

/// Gathers a match's content: what the host gave, then its cache, then the server.
class Loader {
 public:
  explicit Loader(ClientOptions& options)
      : content_(std::move(options.known)),
        load_cached_(std::move(options.load_cached)),
        store_cached_(std::move(options.store_cached)) {
    if (options.baked_car) content_.push_back(*options.baked_car);
  }

  /// What to ask the server for next. Empty once everything is here.
  Result<std::optional<ContentRequest>> next_request(const MatchSetup& setup);
  MaybeError take(const ContentChunk& chunk);

  [[nodiscard]] std::span<const Content> content() const { return content_; }

 private:
  bool find(const ContentRef& ref);

  std::vector<Content> content_;
  std::function<Bytes(const ContentRef&)> load_cached_;
  std::function<void(const Content&)> store_cached_;
  std::optional<ContentDownload> download_;  ///< It outlasts a drop.
};

}  // namespace pitwall

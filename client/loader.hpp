#pragma once

#include "pitwall/client/client.hpp"
#include "protocol/transfer.hpp"

namespace pitwall {

/// The player's own car, as it is sent.
inline std::optional<Content> upload_of(const ClientOptions& options) {
  if (options.baked_car || options.car_json.empty()) return options.baked_car;
  return Content(Bytes(options.car_json.begin(), options.car_json.end()));
}

/// Gathers a match's content: what the host gave, then its cache, then the server.
class Loader {
 public:
  explicit Loader(ClientOptions& options)
      : content_(std::move(options.known)),
        load_cached_(std::move(options.load_cached)),
        store_cached_(std::move(options.store_cached)) {
    if (const auto car = upload_of(options)) content_.push_back(*car);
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

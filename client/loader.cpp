#include "client/loader.hpp"

#include <algorithm>

namespace pitwall {

Loader::Loader(ClientOptions& options)
    : content_(std::move(options.known)),
      load_cached_(std::move(options.load_cached)),
      store_cached_(std::move(options.store_cached)) {
  if (options.baked_car) {
    content_.push_back(*options.baked_car);
    upload_.push_back(*options.baked_car);
  } else if (!options.car_json.empty()) {
    upload_.emplace_back(Bytes(options.car_json.begin(), options.car_json.end()));
  }
}

bool Loader::find(const ContentRef& ref) {
  if (std::ranges::find(content_, ref, &Content::ref) != content_.end()) return true;
  if (!load_cached_) return false;
  const Content cached(load_cached_(ref));
  if (cached.ref() == ref) content_.push_back(cached);
  return cached.ref() == ref;
}

Result<std::optional<ContentRequest>> Loader::next_request(const MatchSetup& setup) {
  for (const ContentRef& ref : content_of(setup)) {
    if (download_) break;
    if (ref.size > max_content_bytes) return Error{"MatchSetup", "names content that is too large"};
    if (!find(ref)) download_.emplace(ref);
  }
  return download_ ? std::optional(download_->request()) : std::nullopt;
}

MaybeError Loader::take(const ContentChunk& chunk) {
  if (!download_) return Error{"ContentChunk", "came out of turn"};
  const Result<std::optional<Content>> whole = download_->accept(chunk);
  if (!whole) return whole.error();
  if (!*whole) return std::nullopt;
  content_.push_back(**whole);
  download_.reset();
  if (store_cached_) store_cached_(content_.back());
  return std::nullopt;
}

}  // namespace pitwall

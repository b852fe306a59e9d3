#pragma once

#include <atomic>
#include <memory>

namespace pitwall {

/// Limits the bytes of uploads that are in memory together. One thread reserves, and any may
/// release.
class UploadBudget {
 public:
  /// Its bytes count until the last copy is gone, which may be after the budget.
  using Reservation = std::shared_ptr<void>;

  explicit UploadBudget(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  /// Null if they do not fit.
  [[nodiscard]] Reservation reserve(std::size_t bytes) {
    if (bytes > max_bytes_ - *reserved_) return nullptr;
    *reserved_ += bytes;
    return {reserved_.get(), [reserved = reserved_, bytes](void*) { *reserved -= bytes; }};
  }

 private:
  std::size_t max_bytes_;
  std::shared_ptr<std::atomic<std::size_t>> reserved_ =
      std::make_shared<std::atomic<std::size_t>>();
};

}  // namespace pitwall

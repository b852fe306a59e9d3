#pragma once

#include <memory>

#include "pitwall/sim/world.hpp"

namespace pitwall {

/// Threads to lend to one world at a time. The caller is one of them.
class ThreadPool {
 public:
  explicit ThreadPool(std::size_t threads);
  ~ThreadPool();

  /// The pool must outlive whoever holds these.
  [[nodiscard]] Workers workers();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace pitwall

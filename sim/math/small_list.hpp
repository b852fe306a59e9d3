#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <type_traits>

namespace pitwall {

/// A list on the stack, whose unused room costs nothing to make. A full one ignores `push_back`.
template <class T, std::size_t Capacity>
class SmallList {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  static constexpr std::size_t capacity = Capacity;

  SmallList() {}
  SmallList(const SmallList& other) { *this = other; }
  SmallList& operator=(const SmallList& other) {
    if (this == &other) return *this;
    size_ = other.size_;
    for (std::size_t i = 0; i < other.size_; ++i) std::construct_at(items + i, other.items[i]);
    return *this;
  }
  ~SmallList() = default;

  void push_back(const T& item) {
    if (size_ < Capacity) std::construct_at(items + size_++, item);
  }
  /// New items are value-initialised.
  void resize(std::size_t size) {
    while (size_ < std::min(size, Capacity)) push_back({});
    size_ = std::min(size, size_);
  }
  void clear() { size_ = 0; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool full() const { return size_ == Capacity; }
  T& operator[](std::size_t i) { return items[i]; }
  const T& operator[](std::size_t i) const { return items[i]; }
  T* begin() { return items; }
  T* end() { return items + size_; }
  [[nodiscard]] const T* begin() const { return items; }
  [[nodiscard]] const T* end() const { return items + size_; }

 private:
  std::size_t size_ = 0;
  union {
    T items[Capacity];
  };
};

}  // namespace pitwall

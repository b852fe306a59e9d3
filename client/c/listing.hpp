#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>

// Moves structs across the ABI, where the caller's may be shorter or longer than ours.
namespace pitwall::abi {

template <class Item>
void write_struct(const Item& item, void* out, std::uint32_t size) {
  if (out == nullptr) return;
  std::memset(out, 0, size);
  std::memcpy(out, &item, std::min<std::size_t>(size, sizeof item));
}

template <class Item>
Item read_struct(const void* in, std::uint32_t size) {
  Item item{};
  if (in != nullptr) std::memcpy(&item, in, std::min<std::size_t>(size, sizeof item));
  return item;
}

/// The caller's array. It counts what does not fit.
template <class Item>
class Listing {
 public:
  Listing(Item* out, std::uint32_t size, std::uint32_t capacity)
      : out_(reinterpret_cast<unsigned char*>(out)),
        size_(size),
        capacity_(out == nullptr ? 0 : capacity) {}

  void add(const Item& item) {
    if (!full()) write_struct(item, out_ + std::size_t{count_} * size_, size_);
    ++count_;
  }
  [[nodiscard]] bool full() const { return count_ >= capacity_; }
  [[nodiscard]] std::uint32_t count() const { return count_; }

 private:
  unsigned char* out_;
  std::uint32_t size_;
  std::uint32_t capacity_;
  std::uint32_t count_ = 0;
};

/// Lists what `convert` makes of each item, and gives the whole count.
template <class Item, class Convert = std::identity>
std::uint32_t list_each(const auto& items, Item* out, std::uint32_t size, std::uint32_t capacity,
                        Convert convert = {}) {
  Listing listing(out, size, capacity);
  for (const auto& item : items) listing.add(std::invoke(convert, item));
  return listing.count();
}

/// Copies what fits, and gives the whole size.
inline std::uint32_t copy_bytes(std::span<const std::uint8_t> bytes, std::uint8_t* out,
                                std::uint32_t capacity) {
  if (out != nullptr)
    std::copy_n(bytes.begin(), std::min<std::size_t>(bytes.size(), capacity), out);
  return static_cast<std::uint32_t>(bytes.size());
}

inline std::span<const std::uint8_t> view_of(const std::uint8_t* bytes, std::uint32_t size) {
  return {bytes, bytes == nullptr ? 0 : size};
}

}  // namespace pitwall::abi

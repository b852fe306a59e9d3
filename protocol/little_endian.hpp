#pragma once

#include <algorithm>

#include "pitwall/protocol/bytes.hpp"

// For bytes that are signed, and so must have one encoding only.
namespace pitwall {

template <class Number>
void put(Bytes& out, Number value) {
  for (std::size_t i = 0; i < sizeof value; ++i) {
    out.push_back(static_cast<std::uint8_t>(static_cast<std::uint64_t>(value) >> (8 * i)));
  }
}

template <class Range>
void put_all(Bytes& out, const Range& bytes) {
  const std::size_t start = out.size();
  out.resize(start + std::size(bytes));
  std::copy(std::begin(bytes), std::end(bytes), out.data() + start);
}

/// Takes values off the front of some bytes. The caller checks that there are enough.
struct ByteCursor {
  ByteView rest;

  ByteView take_bytes(std::size_t count) {
    const ByteView taken = rest.first(count);
    rest = rest.subspan(count);
    return taken;
  }

  template <class Number>
  Number take() {
    const ByteView bytes = take_bytes(sizeof(Number));
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) value |= std::uint64_t{bytes[i]} << (8 * i);
    return static_cast<Number>(value);
  }

  template <class Array>
  Array take_array() {
    Array array{};
    std::ranges::copy(take_bytes(array.size()), array.begin());
    return array;
  }
};

}  // namespace pitwall

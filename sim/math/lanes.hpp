#pragma once

#include <cstdint>

namespace pitwall {

/// Data is laid out for this many lanes, whatever the width of the machine's vectors.
inline constexpr int lane_count = 8;

/// One number for each lane.
struct alignas(32) Column {
  float lane[lane_count];
};

template <int Width>
struct LaneTypes {
  using Float [[gnu::vector_size(4 * Width)]] = float;
  using Mask [[gnu::vector_size(4 * Width)]] = std::int32_t;
};

template <>
struct LaneTypes<1> {
  using Float = float;
  using Mask = bool;
};

/// Arithmetic on `Width` lanes at once. Every operation is one that IEEE 754 rounds exactly, so all
/// widths give the same bits. Code that is built for wider vectors than the program's baseline must
/// call only templates of its width: the linker may pick its copy of any other inline function.
template <int Width>
struct Lanes {
  using Float = typename LaneTypes<Width>::Float;
  using Mask = typename LaneTypes<Width>::Mask;

  static Float load(const Column& column, int first) {
    Float value;
    __builtin_memcpy(&value, column.lane + first, sizeof value);
    return value;
  }
  static void store(Column& column, int first, Float value) {
    __builtin_memcpy(column.lane + first, &value, sizeof value);
  }

  static Float all(float value) { return Float{} + value; }
  static Float min(Float a, Float b) { return a < b ? a : b; }
  static Float max(Float a, Float b) { return a > b ? a : b; }
  static Float clamp(Float value, Float least, Float most) { return max(min(value, most), least); }
  static Float only(Mask where, Float value) { return where ? value : Float{}; }
  static Mask both(Mask a, Mask b) { return a & b; }
  static Mask either(Mask a, Mask b) { return a | b; }
  /// 0 where it would overflow, so that an empty lane stays still.
  static Float inverse(Float value) { return only(value > 1e-30F, 1.0F / value); }

  static Float sqrt(Float value) {
    if constexpr (Width == 1) {
      return __builtin_sqrtf(value);
    } else {
      for (int i = 0; i < Width; ++i) value[i] = __builtin_sqrtf(value[i]);
      return value;
    }
  }

  static bool any(Mask mask) {
    if constexpr (Width == 1) {
      return mask;
    } else {
      std::uint64_t words[Width / 2];
      __builtin_memcpy(words, &mask, sizeof mask);
      std::uint64_t found = 0;
      for (const std::uint64_t word : words) found |= word;
      return found != 0;
    }
  }
};

}  // namespace pitwall

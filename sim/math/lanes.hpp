#pragma once

#include <cstdint>

#include "sim/math/triple.hpp"

namespace pitwall {

/// Data is laid out for this many lanes, whatever the width of the machine's vectors.
inline constexpr int lane_count = 8;

/// One number for each lane.
struct alignas(32) Column {
  float lane[lane_count];
};

inline Float3 lane_of(const Triple<Column>& columns, int lane) {
  return {columns.x.lane[lane], columns.y.lane[lane], columns.z.lane[lane]};
}
inline void set_lane(Triple<Column>& columns, int lane, Float3 value) {
  columns.x.lane[lane] = value.x;
  columns.y.lane[lane] = value.y;
  columns.z.lane[lane] = value.z;
}

/// A set of lanes, with bit i for lane i.
using LaneBits = std::uint32_t;

/// Four numbers that belong together, where a `Column` holds one number of many things.
using Four [[gnu::vector_size(16)]] = float;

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

  using Vector = Triple<Float>;

  /// One group of four floats from each lane.
  struct Group {
    Vector xyz;
    Float w;
  };

  /// `group_of(lane)` gives a lane's group, for the lanes from `first` on.
  template <class GroupOf>
  static Group gather(int first, GroupOf group_of) {
    const auto four = [&](int lane) {
      const auto& group = group_of(first + lane);
      static_assert(sizeof group == sizeof(Four));
      Four value;
      __builtin_memcpy(&value, &group, sizeof value);
      return value;
    };
    if constexpr (Width == 1) {
      const Four value = four(0);
      return {{value[0], value[1], value[2]}, value[3]};
    } else if constexpr (Width == 4) {
      return transposed({{four(0), four(1), four(2)}, four(3)});
    } else {
      const auto two = [&](int lane) {
        return __builtin_shufflevector(four(lane), four(lane + 4), 0, 1, 2, 3, 4, 5, 6, 7);
      };
      return transposed({{two(0), two(1), two(2)}, two(3)});
    }
  }

  /// The reverse: calls `take(lane, four)` for each lane, in order.
  template <class Take>
  static void scatter(int first, const Group& group, Take take) {
    if constexpr (Width == 1) {
      take(first, Four{group.xyz.x, group.xyz.y, group.xyz.z, group.w});
    } else {
      const Group turned = transposed(group);
      const Float rows[4]{turned.xyz.x, turned.xyz.y, turned.xyz.z, turned.w};
      for (int i = 0; i < 4; ++i) {
        take(first + i, __builtin_shufflevector(rows[i], rows[i], 0, 1, 2, 3));
      }
      if constexpr (Width == 8) {
        for (int i = 0; i < 4; ++i) {
          take(first + 4 + i, __builtin_shufflevector(rows[i], rows[i], 4, 5, 6, 7));
        }
      }
    }
  }

  /// `value_of(lane)` gives one float.
  template <class ValueOf>
  static Float gather_one(int first, ValueOf value_of) {
    const auto at = [&](int lane) -> float { return value_of(first + lane); };
    if constexpr (Width == 1) {
      return at(0);
    } else if constexpr (Width == 4) {
      return Float{at(0), at(1), at(2), at(3)};
    } else {
      return Float{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
    }
  }

  static Float load(const Column& column, int first) {
    Float value;
    __builtin_memcpy(&value, column.lane + first, sizeof value);
    return value;
  }
  static void store(Column& column, int first, Float value) {
    __builtin_memcpy(column.lane + first, &value, sizeof value);
  }

  static Vector load(const Triple<Column>& columns, int first) {
    return {load(columns.x, first), load(columns.y, first), load(columns.z, first)};
  }
  static void store(Triple<Column>& columns, int first, Vector value) {
    store(columns.x, first, value.x);
    store(columns.y, first, value.y);
    store(columns.z, first, value.z);
  }

  // Less 0 is exact even for -0, so it costs nothing.
  static Float all(float value) { return value - Float{}; }
  static Vector all(const Float3& value) { return {all(value.x), all(value.y), all(value.z)}; }
  static Float abs(Float a) {
    if constexpr (Width == 1) {
      return __builtin_fabsf(a);
    } else {
      return __builtin_bit_cast(Float, __builtin_bit_cast(Mask, a) & 0x7fffffff);
    }
  }
  static Vector abs(Vector a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
  static Vector choose(Mask first, Vector a, Vector b) {
    return {first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
  }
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

  static Mask mask_of(LaneBits bits, int first) {
    const auto own = static_cast<std::int32_t>(bits >> first);
    if constexpr (Width == 1) {
      return (own & 1) != 0;
    } else {
      return (lane_bits() & own) != 0;
    }
  }
  static LaneBits bits_of(Mask mask, int first) {
    if constexpr (Width == 1) {
      return LaneBits{mask} << first;
    } else {
      std::uint64_t words[Width / 2];
      const Mask bits = mask & lane_bits();
      __builtin_memcpy(words, &bits, sizeof bits);
      std::uint64_t found = 0;
      for (const std::uint64_t word : words) found |= word;
      return static_cast<LaneBits>(found | found >> 32) << first;
    }
  }

 private:
  static Mask lane_bits() {
    if constexpr (Width == 4) {
      return Mask{1, 2, 4, 8};
    } else {
      return Mask{1, 2, 4, 8, 16, 32, 64, 128};
    }
  }

  /// Within each run of four lanes.
  static Group transposed(const Group& in) {
    const auto weave = [](Float a, Float b, Float& low, Float& high) {
      if constexpr (Width == 4) {
        low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
        high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
      } else if constexpr (Width == 8) {
        low = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
        high = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
      }
    };
    Group half;
    weave(in.xyz.x, in.xyz.z, half.xyz.x, half.xyz.y);
    weave(in.xyz.y, in.w, half.xyz.z, half.w);
    Group out;
    weave(half.xyz.x, half.xyz.z, out.xyz.x, out.xyz.y);
    weave(half.xyz.y, half.w, out.xyz.z, out.w);
    return out;
  }
};

}  // namespace pitwall

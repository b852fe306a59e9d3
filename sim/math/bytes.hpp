#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "pitwall/sim/geometry.hpp"

// A writer and a reader with one call syntax, so that a single `transfer(io, state)` template lists
// a state's fields for both directions.
namespace pitwall {

static_assert(std::endian::native == std::endian::little, "stored state is little-endian");

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class ByteWriter {
 public:
  explicit ByteWriter(std::vector<std::uint8_t>& out) : out_(out) {}

  template <class... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }

 private:
  template <Scalar T>
  void put(T value) {
    const std::size_t at = out_.size();
    out_.resize(at + sizeof value);
    std::memcpy(out_.data() + at, &value, sizeof value);
  }
  void put(Vec3 v) { (*this)(v.x, v.y, v.z); }
  void put(Quat q) { (*this)(q.x, q.y, q.z, q.w); }
  void put(const Pose& pose) { (*this)(pose.position, pose.rotation); }

  std::vector<std::uint8_t>& out_;
};

/// Once the bytes run out, or hold a number that is not finite or a bool that is neither 0 nor 1,
/// `ok()` stays false and every read gives 0.
class ByteReader {
 public:
  explicit ByteReader(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }

  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] std::span<const std::uint8_t> rest() const { return rest_; }

 private:
  template <Scalar T>
  void get(T& value) {
    value = T{};
    ok_ = ok_ && rest_.size() >= sizeof value;
    if constexpr (std::is_same_v<T, bool>) ok_ = ok_ && rest_[0] <= 1;
    if (!ok_) return;
    std::memcpy(&value, rest_.data(), sizeof value);
    rest_ = rest_.subspan(sizeof value);
    if constexpr (std::is_floating_point_v<T>) {
      ok_ = std::isfinite(value);
      if (!ok_) value = 0;
    }
  }
  void get(Vec3& v) { (*this)(v.x, v.y, v.z); }
  void get(Quat& q) { (*this)(q.x, q.y, q.z, q.w); }
  void get(Pose& pose) { (*this)(pose.position, pose.rotation); }

  std::span<const std::uint8_t> rest_;
  bool ok_ = true;
};

}  // namespace pitwall

#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "pitwall/sim/geometry.hpp"
#include "sim/math/legend_writer.hpp"

// A writer and a reader with one call syntax, so that a single `transfer(io, state)` template lists
// a state's fields for both directions.
namespace pitwall {

static_assert(std::endian::native == std::endian::little, "stored state is little-endian");

class ByteWriter {
 public:
  explicit ByteWriter(std::vector<std::uint8_t>& out, StateLegend* legend = nullptr)
      : out_(out), legend_(legend) {}

  template <class... Fields>
  void operator()(const Fields&... fields) {
    if (legend_.is_kept()) (legend_.add_field<Fields>(), ...);
    const std::size_t size = out_.size();
    out_.resize(size + (sizeof fields + ...));
    std::uint8_t* at = out_.data() + size;
    ((std::memcpy(at, &fields, sizeof fields), at += sizeof fields), ...);
  }

  LegendWriter& legend() { return legend_; }

 private:
  std::vector<std::uint8_t>& out_;
  LegendWriter legend_;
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
  void get(Float3& v) { (*this)(v.x, v.y, v.z); }
  void get(Quat& q) { (*this)(q.x, q.y, q.z, q.w); }
  void get(Pose& pose) { (*this)(pose.position, pose.rotation); }

  std::span<const std::uint8_t> rest_;
  bool ok_ = true;
};

/// The fields that follow belong to this, or to `name[index]`.
template <class Io>
void name_owner(Io& io, std::string_view name, std::optional<std::size_t> index = {}) {
  if constexpr (std::is_same_v<Io, ByteWriter>) {
    if (io.legend().is_kept()) io.legend().add_owner(name, index, false);
  }
}

template <class Io, class... Fields>
void transfer_named(Io& io, const char* names, Fields&&... fields) {
  if constexpr (std::is_same_v<Io, ByteWriter>) io.legend().expect_names(names);
  io(fields...);
}

}  // namespace pitwall

/// `io(fields...)`, with each field named in a snapshot's legend as it is written here.
#define PITWALL_FIELDS(io, ...) ::pitwall::transfer_named(io, #__VA_ARGS__, __VA_ARGS__)

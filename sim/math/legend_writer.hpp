#pragma once

#include <optional>
#include <string_view>
#include <type_traits>

#include "pitwall/sim/geometry.hpp"
#include "pitwall/sim/snapshot.hpp"
#include "sim/math/triple.hpp"

namespace pitwall {

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// Builds a state's legend while the state is written, so that the two cannot disagree.
class LegendWriter {
 public:
  explicit LegendWriter(StateLegend* legend) : legend_(legend) {}

  /// If not, nothing may be added.
  [[nodiscard]] bool is_kept() const { return legend_ != nullptr; }
  void add_owner(std::string_view name, std::optional<std::size_t> index, bool is_body);
  /// The expressions of the next fields, between commas.
  void expect_names(std::string_view names) { names_ = names; }

  template <class T>
  void add_field() {
    if constexpr (Scalar<T>) {
      add(std::is_floating_point_v<T> ? Kind::real
          : std::is_signed_v<T>       ? Kind::integer
                                      : Kind::natural,
          sizeof(T), 1);
    } else if constexpr (std::is_same_v<T, Float3>) {
      add(Kind::real, sizeof(float), 3);
    } else {
      static_assert(std::is_same_v<T, Vec3> || std::is_same_v<T, Quat> || std::is_same_v<T, Pose>,
                    "only these are known to be doubles with no padding");
      add(Kind::real, sizeof(double), sizeof(T) / sizeof(double));
    }
  }

 private:
  using Kind = StateLegend::Field::Kind;
  void add(Kind kind, std::uint8_t width, std::uint8_t count);

  StateLegend* legend_;
  std::string_view names_;
};

}  // namespace pitwall

#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "server/workshop/scenes.hpp"

// The fairness report: how far one body veers in a scene, at each heading round the compass.
namespace pitwall::cli {

/// Yaws at evenly spaced headings, the first of which is 0.
struct YawSeries {
  std::vector<double> yaw_deg;

  [[nodiscard]] double heading_deg(std::size_t index) const;
  /// The amplitude of the part that goes once round with the compass.
  [[nodiscard]] double first_harmonic_deg() const;
  [[nodiscard]] double mean_deg() const;
  /// In size, so never negative.
  [[nodiscard]] double largest_deg() const;
};

struct HeadingSweep {
  /// Turns the scene's first car, or else its first moving body, about its own position. What is
  /// jointed to it turns with it.
  static HeadingSweep run(const NamedScene& scene, std::size_t headings, Simd simd,
                          std::size_t threads);

  [[nodiscard]] JsonObject json() const;
  [[nodiscard]] std::string table() const;
  [[nodiscard]] std::string svg() const;

  std::string subject;
  std::uint32_t frames = 0;
  std::array<YawSeries, 2> by_policy;
};

}  // namespace pitwall::cli

#pragma once

#include <span>
#include <string_view>

#include "server/telemetry/metrics.hpp"

namespace pitwall {

/// One series. Rows of one name stand together, and the first of them has the help.
template <class Id>
struct MetricRow {
  Id id;
  std::string_view name;
  std::string_view help;
  std::string_view label;
  std::string_view label_value;
};

struct HistogramRow {
  Metrics::Sample id;
  std::string_view name;
  std::string_view help;
  std::span<const double> bounds;
};

std::span<const MetricRow<Metrics::Count>> counter_rows();
std::span<const MetricRow<Metrics::Level>> gauge_rows();
std::span<const HistogramRow> histogram_rows();

std::span<const double> stage_bounds();
/// The last of each stands for any that is not listed.
std::span<const std::string_view> handshake_rejection_reasons();
std::span<const std::string_view> snapshot_rejection_reasons();

}  // namespace pitwall

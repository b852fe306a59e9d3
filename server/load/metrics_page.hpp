#pragma once

#include <map>
#include <string>
#include <string_view>

namespace pitwall {

/// One scrape of a server, or the difference between two.
class MetricsPage {
 public:
  MetricsPage() = default;
  explicit MetricsPage(std::string_view text);

  /// `series` is spelt as on the page, with its labels. 0 if it is not there.
  [[nodiscard]] double value(std::string_view series) const;
  /// Of every series of that name.
  [[nodiscard]] double sum(const std::string& name) const;
  /// The share of a histogram's samples that are at most `bound`, which is a bucket's.
  [[nodiscard]] double share_within(const std::string& histogram, double bound) const;
  /// The least bucket bound that at least this share of the samples is within.
  [[nodiscard]] double bound_of_share(const std::string& histogram, double share) const;
  [[nodiscard]] MetricsPage since(const MetricsPage& earlier) const;

 private:
  /// Counts by their upper bound.
  [[nodiscard]] std::map<double, double> buckets(const std::string& histogram) const;

  std::map<std::string, double, std::less<>> values_;
};

}  // namespace pitwall

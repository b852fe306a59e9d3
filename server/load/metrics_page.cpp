#include "server/load/metrics_page.hpp"

#include <algorithm>
#include <limits>

#include "server/base/numbers.hpp"

namespace pitwall {

MetricsPage::MetricsPage(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    const std::size_t space = line.rfind(' ');
    if (line.starts_with('#') || space == std::string_view::npos) continue;
    values_.emplace(line.substr(0, space),
                    parse_number<double>(line.substr(space + 1)).value_or(0));
  }
}

double MetricsPage::value(std::string_view series) const {
  const auto found = values_.find(series);
  return found == values_.end() ? 0 : found->second;
}

double MetricsPage::sum(const std::string& name) const {
  double total = value(name);
  for (const auto& [series, amount] : values_) {
    if (series.starts_with(name + "{")) total += amount;
  }
  return total;
}

std::map<double, double> MetricsPage::buckets(const std::string& histogram) const {
  const std::string opening = histogram + "_bucket{le=\"";
  std::map<double, double> counts;
  for (const auto& [series, count] : values_) {
    if (!series.starts_with(opening)) continue;
    const std::string bound = series.substr(opening.size(), series.rfind('"') - opening.size());
    counts[parse_number<double>(bound).value_or(std::numeric_limits<double>::infinity())] = count;
  }
  return counts;
}

double MetricsPage::share_within(const std::string& histogram, double bound) const {
  const double samples = value(histogram + "_count");
  return samples > 0 ? buckets(histogram)[bound] / samples : 0;
}

double MetricsPage::bound_of_share(const std::string& histogram, double share) const {
  const double wanted = share * value(histogram + "_count");
  for (const auto& [bound, count] : buckets(histogram)) {
    if (count >= wanted) return bound;
  }
  return 0;
}

MetricsPage MetricsPage::since(const MetricsPage& earlier) const {
  MetricsPage change = *this;
  for (auto& [series, amount] : change.values_) amount -= earlier.value(series);
  return change;
}

}  // namespace pitwall

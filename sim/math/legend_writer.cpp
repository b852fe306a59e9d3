#include "sim/math/legend_writer.hpp"

#include <algorithm>

#include "sim/math/checks.hpp"

namespace pitwall {
namespace {

/// `self.angles_[i]` becomes `angles`.
std::string name_of_expression(std::string_view expression) {
  while (expression.starts_with(' ')) expression.remove_prefix(1);
  for (const std::string_view holder : {"self.", "state.", "movement.", "body.", "assembly."}) {
    if (expression.starts_with(holder)) expression.remove_prefix(holder.size());
  }
  expression = expression.substr(0, expression.find('['));
  if (expression.ends_with('_')) expression.remove_suffix(1);
  return std::string(expression);
}

}  // namespace

void LegendWriter::add_owner(std::string_view name, std::optional<std::size_t> index,
                             bool is_body) {
  legend_->owners.push_back(
      {index ? item_path(name, std::to_string(*index)) : std::string(name), is_body});
}

void LegendWriter::add(Kind kind, std::uint8_t width, std::uint8_t count) {
  const std::size_t end = std::min(names_.find(','), names_.size());
  const StateLegend::Field field{name_of_expression(names_.substr(0, end)), kind, width, count};
  names_.remove_prefix(std::min(end + 1, names_.size()));

  std::vector<StateLegend::Field>& fields = legend_->fields;
  const auto known = std::ranges::find(fields, field);
  legend_->owners.back().fields.push_back(static_cast<std::uint16_t>(known - fields.begin()));
  if (known == fields.end()) fields.push_back(field);
}

}  // namespace pitwall

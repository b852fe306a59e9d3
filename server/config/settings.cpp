#include "server/config/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/base/files.hpp"
#include "server/base/numbers.hpp"
#include "server/base/spelling.hpp"

namespace pitwall {
namespace {

using Cause = Setting::Cause;

constexpr std::size_t max_secret_bytes = 1 << 16;

std::string_view without_margins(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blank)));
  return text.substr(0, text.find_last_not_of(blank) + 1);
}

struct SettingReader {
  const Setting& setting;
  std::string_view text;
  const std::filesystem::path& folder;

  Cause operator()(Address& target) const {
    const Result<Address> address = Address::parse(text);
    if (!address) return address.error().cause;
    target = *address;
    return std::nullopt;
  }
  Cause operator()(std::filesystem::path& target) const {
    target = text.empty() ? std::filesystem::path() : folder / text;
    return std::nullopt;
  }
  Cause operator()(std::string& target) const {
    target = setting.choices.empty() ? std::string(text) : lower_case(text);
    if (setting.choices.empty() || std::ranges::count(setting.choices, target) > 0) return {};
    return fmt::format("unknown value \"{}\"; {}", text, suggest(text, setting.choices));
  }
  Cause operator()(bool& target) const {
    const std::string word = lower_case(text);
    target = word == "true" || word == "1";
    if (target || word == "false" || word == "0") return std::nullopt;
    return fmt::format("\"{}\" is neither true nor false", text);
  }
  Cause operator()(std::optional<bool>& target) const { return (*this)(target.emplace()); }
  template <class Item>
  Cause operator()(std::vector<Item>& target) const {
    target.clear();
    for (std::size_t from = 0; from < text.size();) {
      const std::size_t comma = std::min(text.find(',', from), text.size());
      const SettingReader item{setting, without_margins(text.substr(from, comma - from)), folder};
      from = comma + 1;
      if (item.text.empty()) continue;
      if (Cause cause = item(target.emplace_back())) return cause;
    }
    return std::nullopt;
  }
  template <class Number>
  Cause operator()(Number& target) const {
    const std::optional<Number> number = parse_number<Number>(text);
    const auto value = static_cast<double>(number.value_or(0));
    if (!number || !(value >= setting.least && value <= setting.most)) {
      return fmt::format("\"{}\" is not a {}number from {} to {}", text,
                         std::is_integral_v<Number> ? "whole " : "", setting.least, setting.most);
    }
    target = *number;
    return std::nullopt;
  }
};

struct SettingPrinter {
  std::string operator()(const Address& address) const {
    return address == Address() ? "" : address.text();
  }
  std::string operator()(const std::filesystem::path& path) const { return path.string(); }
  std::string operator()(const std::optional<bool>&) const { return {}; }
  template <class Item>
  std::string operator()(const std::vector<Item>& items) const {
    std::string text;
    for (const Item& item : items) text += (text.empty() ? "" : ",") + (*this)(item);
    return text;
  }
  std::string operator()(const auto& value) const { return fmt::to_string(value); }
};

}  // namespace

std::string Setting::flag() const {
  std::string name = "--" + key;
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string Setting::variable() const {
  std::string name = "PITWALL_";
  for (const char c : key) name += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return name;
}

bool Setting::is_list() const {
  return std::holds_alternative<std::vector<std::string> Config::*>(member);
}

// Margins go because values that are read from files often end in a newline.
Cause Setting::assign(Config& config, std::string_view text,
                      const std::filesystem::path& folder) const {
  std::string value(without_margins(text));
  if (kind == Kind::secret_file) {
    if (value.empty()) return "must not be empty";
    const std::filesystem::path file = folder / value;
    const Result<std::string> held = read_text_file(file, max_secret_bytes);
    if (!held) return held.error().message();
    value = without_margins(*held);
    if (value.empty()) return file.string() + " is empty";
    if (std::error_code unknown; is_regular_file(file, unknown)) config.secret_files[key] = file;
  }
  if (Cause cause = check != nullptr ? check(value) : std::nullopt) return cause;
  const SettingReader reader{*this, value, folder};
  return std::visit([&](auto pointer) { return reader(config.*pointer); }, member);
}

std::vector<SettingHelp> settings() {
  const Config defaults;
  std::vector<SettingHelp> rows;
  for (const Setting& setting : setting_table()) {
    const std::string value = std::visit(
        [&](auto pointer) { return SettingPrinter()(defaults.*pointer); }, setting.member);
    rows.push_back({setting.key, setting.flag(), setting.variable(),
                    std::string(setting.value_name),
                    setting.meaning + (value.empty() ? "" : " [" + value + "]")});
  }
  return rows;
}

}  // namespace pitwall

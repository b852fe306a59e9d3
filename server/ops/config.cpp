// The only file that includes toml++.
#include "server/ops/config.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "server/content/files.hpp"
#include "server/content/spelling.hpp"
#include "server/ops/settings.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_config_bytes = 1 << 20;

/// As it would be typed after its flag.
std::optional<std::string> toml_value_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::to_string(real->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  return std::nullopt;
}

std::optional<std::string> apply_toml_key(Config& config, std::string_view key,
                                          const toml::node& node,
                                          const std::filesystem::path& folder) {
  if (node.is_table()) return "settings stand at the top of the file, with no [section]";
  const std::span<const Setting> table = setting_table();
  const auto setting = std::ranges::find(table, key, &Setting::key);
  if (setting == table.end()) {
    std::vector<std::string_view> keys(table.size());
    std::ranges::transform(table, keys.begin(), &Setting::key);
    return "unknown key; " + suggest(key, keys);
  }
  const std::optional<std::string> text = toml_value_text(node);
  if (!text) return "must be one string, number or boolean";
  return setting->assign(config, *text, folder);
}

MaybeError apply_config_file(Config& config, const std::filesystem::path& file) {
  const Result<std::string> text = read_text_file(file, max_config_bytes);
  if (!text) return Error{"", text.error().cause};
  try {
    for (const auto& [key, node] : toml::parse(*text)) {
      if (const auto cause = apply_toml_key(config, key.str(), node, file.parent_path())) {
        return Error{fmt::format("line {}: {}", key.source().begin.line, key.str()), *cause};
      }
    }
  } catch (const toml::parse_error& error) {
    const auto [line, column] = error.source().begin;
    return Error{fmt::format("line {}, column {}", line, column), std::string(error.description())};
  }
  return std::nullopt;
}

/// Empty counts as unset, as it does for a compose file's `${NAME}`.
const std::string* find_variable(const ConfigSources& sources, const std::string& name) {
  const auto found = sources.environment.find(name);
  return found == sources.environment.end() || found->second.empty() ? nullptr : &found->second;
}

}  // namespace

Result<Config> load_config(const ConfigSources& sources) {
  Config config;
  std::filesystem::path file = sources.file;
  if (const std::string* named = find_variable(sources, "PITWALL_CONFIG"); named && file.empty()) {
    file = *named;
  }
  if (const MaybeError error = file.empty() ? std::nullopt : apply_config_file(config, file)) {
    return Error{file.string(), error->message()};
  }
  for (const Setting& setting : setting_table()) {
    if (const auto flag = sources.flags.find(std::string(setting.key));
        flag != sources.flags.end()) {
      if (const auto cause = setting.assign(config, flag->second)) {
        return Error{setting.flag(), *cause};
      }
    } else if (const std::string* value = find_variable(sources, setting.variable())) {
      if (const auto cause = setting.assign(config, *value)) {
        return Error{setting.variable(), *cause};
      }
    }
  }
  return config;
}

MaybeError check_config_file(const std::filesystem::path& file) {
  Config config;
  return apply_config_file(config, file);
}

}  // namespace pitwall

// The only file that includes toml++.
#include "server/config/config.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>
#include <unistd.h>

#include <algorithm>

#include "server/base/files.hpp"
#include "server/base/spelling.hpp"
#include "server/config/settings.hpp"
#include "server/config/toml_limits.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_config_bytes = 1 << 20;
constexpr const char* backslash_advice = "; a path with backslashes goes in 'single quotes'";

/// A value as it would be typed after its flag, and where it was found.
struct GivenValue {
  const Setting* setting;
  std::string text;
  std::string origin;
  std::filesystem::path folder;
  bool in_file = false;  ///< If so, `origin` ends in its key.
};
using GivenValues = std::vector<GivenValue>;

const Setting* find_setting(std::string_view key) {
  const std::span<const Setting> table = setting_table();
  const auto found = std::ranges::find(table, key, &Setting::key);
  return found == table.end() ? nullptr : &*found;
}

std::optional<std::string> toml_value_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::to_string(real->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  return std::nullopt;
}

std::optional<std::string> toml_list_text(const toml::array& items) {
  std::string text;
  for (const toml::node& item : items) {
    const std::optional<std::string> word = toml_value_text(item);
    if (!word || word->find(',') != std::string::npos) return std::nullopt;
    text += *word + ",";
  }
  return text;
}

Result<GivenValue> read_toml_key(std::string_view key, const toml::node& node) {
  if (node.is_table()) return Error{"", "settings stand at the top of the file, with no [section]"};
  const Setting* setting = find_setting(key);
  if (setting == nullptr) {
    std::vector<std::string_view> keys;
    for (const Setting& known : setting_table()) keys.emplace_back(known.key);
    return Error{"", "unknown key; " + suggest(key, keys)};
  }
  const bool list = setting->is_list() && node.is_array();
  const auto text = list ? toml_list_text(*node.as_array()) : toml_value_text(node);
  // "D:\replays" is good TOML, with a carriage return in it.
  if (text && text->find_first_of("\b\t\n\f\r") < text->find_last_not_of("\n\r")) {
    return Error{"", fmt::format("holds a control character{}", backslash_advice)};
  }
  if (text) return GivenValue{setting, *text};
  return Error{"",
               list ? "must be strings without commas" : "must be one string, number or boolean"};
}

/// The parser's words may quote the line, and the line may hold a secret.
std::string describe_syntax_error(const toml::parse_error& error, std::string_view text) {
  for (auto line = error.source().begin.line; line > 1; --line) {
    text.remove_prefix(std::min(text.size(), text.find('\n') + 1));
  }
  text = text.substr(0, text.find('\n'));
  for (const Setting& setting : setting_table()) {
    if (setting.kind == Setting::Kind::secret && text.find(setting.key) != std::string::npos) {
      return setting.key + " must be given once, as a string in 'single quotes'";
    }
  }
  if (text.substr(0, text.size() - 1).find('\r') != std::string::npos) {
    return "a line ends in a lone CR, which TOML forbids; save the file with LF or CRLF";
  }
  const bool backslash = text.find('\\') != std::string::npos;
  return std::string(error.description()) + (backslash ? backslash_advice : "");
}

/// Each origin, like each error's field, begins with `prefix`.
Result<GivenValues> read_config_file(const std::filesystem::path& file, const std::string& prefix) {
  const Result<std::string> text = read_text_file(file, max_config_bytes);
  if (!text) return Error{prefix.empty() ? "" : file.string(), text.error().cause};
  if (MaybeError error = check_toml_limits(*text))
    return Error{prefix + error->field, error->cause};
  GivenValues values;
  try {
    for (const auto& [key, node] : toml::parse(*text)) {
      std::string origin = fmt::format("{}line {}: {}", prefix, key.source().begin.line, key.str());
      const Result<GivenValue> value = read_toml_key(key.str(), node);
      if (!value) return Error{origin, value.error().cause};
      values.push_back({value->setting, value->text, std::move(origin), file.parent_path(), true});
    }
  } catch (const toml::parse_error& error) {
    const auto [line, column] = error.source().begin;
    return Error{fmt::format("{}line {}, column {}", prefix, line, column),
                 describe_syntax_error(error, *text)};
  }
  return values;
}

/// Empty counts as unset, as it does for a compose file's `${NAME}`.
const std::string* find_variable(const ConfigSources& sources, const std::string& name) {
  const auto found = sources.environment.find(name);
  if (found == sources.environment.end() || found->second.empty()) return nullptr;
  // Kubernetes sets NAME_PORT to a URL for each Service, and one may well be named pitwall-agones.
  return name.ends_with("_PORT") && found->second.find("://") == 3 ? nullptr : &found->second;
}

/// Other tools use the prefix too, so only a near miss is an error.
MaybeError find_misspelt_variable(const ConfigSources& sources) {
  constexpr std::string_view prefix = "PITWALL_";
  std::vector<std::string_view> keys{"config"};
  for (const Setting& setting : setting_table()) keys.emplace_back(setting.key);
  for (const auto& [name, value] : sources.environment) {
    if (!name.starts_with(prefix) || find_variable(sources, name) == nullptr) continue;
    const std::string key = lower_case(name.substr(prefix.size()));
    const std::optional<std::string_view> meant = near_miss(key, keys);
    if (!meant) continue;
    const std::string variable = Setting{std::string(*meant)}.variable();
    if (variable == name) continue;
    return Error{name, fmt::format("unknown variable; did you mean \"{}\"?", variable)};
  }
  return std::nullopt;
}

GivenValues read_variables(const ConfigSources& sources) {
  GivenValues values;
  const std::string sidecar_port = "AGONES_SDK_HTTP_PORT";
  for (const Setting& setting : setting_table()) {
    std::string name = setting.variable();
    if (setting.key == "agones_port" && find_variable(sources, name) == nullptr)
      name = sidecar_port;
    if (const std::string* text = find_variable(sources, name)) {
      values.push_back({&setting, *text, name});
    }
  }
  return values;
}

GivenValues read_flags(const ConfigSources& sources) {
  GivenValues values;
  for (const Setting& setting : setting_table()) {
    const auto flag = sources.flags.find(setting.key);
    if (flag != sources.flags.end()) values.push_back({&setting, flag->second, setting.flag()});
  }
  return values;
}

/// A secret and its file are one setting.
std::string_view shared_key(const Setting& setting) {
  const std::string_view key = setting.key;
  return setting.kind == Setting::Kind::secret_file ? key.substr(0, key.rfind('_')) : key;
}

/// Sources come strongest first, so a value that is overruled is never read.
MaybeError apply_values(Config& config, const GivenValues& values) {
  const auto overruled = config.origins;
  for (const GivenValue& value : values) {
    const std::string_view key = shared_key(*value.setting);
    if (overruled.contains(key)) continue;
    const bool names_key = value.in_file && key == value.setting->key;
    const auto [earlier, first] =
        config.origins.emplace(key, Config::Origin{value.origin, names_key});
    if (!first) return Error{value.origin, "give this or " + earlier->second.text + ", not both"};
    if (const auto cause = value.setting->assign(config, value.text, value.folder)) {
      return Error{value.origin, *cause};
    }
  }
  return std::nullopt;
}

}  // namespace

Error Config::blame(std::string_view key, std::string cause) const {
  const auto origin = origins.find(key);
  if (origin == origins.end()) return {fmt::format("{} (by default)", key), std::move(cause)};
  const auto& [text, names_key] = origin->second;
  return {names_key ? text : fmt::format("{} (from {})", key, text), std::move(cause)};
}

std::map<std::string, std::string> read_environment() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) continue;
    variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

Result<Config> load_config(const ConfigSources& sources) {
  if (MaybeError error = find_misspelt_variable(sources)) return *error;
  Config config;
  if (MaybeError error = apply_values(config, read_flags(sources))) return *error;
  if (MaybeError error = apply_values(config, read_variables(sources))) return *error;
  std::filesystem::path file = sources.file;
  if (const std::string* named = find_variable(sources, "PITWALL_CONFIG"); named && file.empty()) {
    file = *named;
  }
  if (file.empty()) return config;
  const Result<GivenValues> values = read_config_file(file, file.string() + ": ");
  if (!values) return values.error();
  if (MaybeError error = apply_values(config, *values)) return *error;
  return config;
}

MaybeError check_config_file(const std::filesystem::path& file) {
  const Result<GivenValues> values = read_config_file(file, "");
  if (!values) return values.error();
  Config config;
  return apply_values(config, *values);
}

}  // namespace pitwall

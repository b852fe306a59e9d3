#pragma once

#include <optional>
#include <span>
#include <variant>

#include "server/config/config.hpp"

namespace pitwall {

/// One row of the table that flags, variables, TOML keys and help all come from.
struct Setting {
  /// Why a value will not do, if it will not.
  using Cause = std::optional<std::string>;
  using Check = Cause (*)(std::string_view text);
  /// A list is typed with commas, or as a TOML array.
  using Member = std::variant<Address Config::*, std::filesystem::path Config::*,
                              std::string Config::*, std::vector<std::string> Config::*,
                              bool Config::*, std::optional<bool> Config::*,
                              std::uint32_t Config::*, std::uint64_t Config::*, double Config::*>;
  enum class Kind {
    plain,
    secret,       ///< Never printed. It brings a row of the next kind, as `KEY_file`.
    secret_file,  ///< The value names a file that holds the secret.
  };

  std::string key;
  Member member;
  std::string_view value_name;
  std::string meaning;
  double least = 0;  ///< For a number.
  double most = 0;
  Kind kind = Kind::plain;
  std::span<const std::string_view> choices;
  Check check = nullptr;

  [[nodiscard]] std::string flag() const;
  [[nodiscard]] std::string variable() const;
  [[nodiscard]] bool is_list() const;
  /// A relative path starts at `folder`.
  [[nodiscard]] Cause assign(Config& config, std::string_view text,
                             const std::filesystem::path& folder = {}) const;
};

/// `check` must leave the text out of its cause.
Setting secret_setting(std::string key, std::string Config::* member, std::string meaning,
                       Setting::Check check = nullptr);
/// `choices` are in lower case, and outlive the table.
Setting choice_setting(std::string key, std::string Config::* member,
                       std::span<const std::string_view> choices, std::string meaning);
Setting checked_setting(std::string key, Setting::Member member, std::string_view value_name,
                        std::string meaning, Setting::Check check);
Setting::Cause must_be_given(std::string_view text);

template <auto parse>
Setting::Cause must_parse(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const auto parsed = parse(text);
  return parsed ? Setting::Cause() : parsed.error().message();
}

inline constexpr double day_s = 86'400;
inline constexpr double kibibyte = 1024;
inline constexpr double mebibyte = kibibyte * kibibyte;

std::vector<Setting> access_settings();
std::vector<Setting> match_settings();
std::vector<Setting> evidence_settings();
std::vector<Setting> delivery_settings();
std::vector<Setting> operations_settings();

/// All of those, with each secret's `KEY_file`.
std::span<const Setting> setting_table();

}  // namespace pitwall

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

/// Every setting, and after each secret its `KEY_file`.
std::span<const Setting> setting_table();

}  // namespace pitwall

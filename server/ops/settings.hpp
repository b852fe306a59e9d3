#pragma once

#include <span>
#include <variant>

#include "server/ops/config.hpp"

namespace pitwall {

/// One row of the table that flags, variables, TOML keys and help all come from.
struct Setting {
  std::string_view key;
  std::variant<Address Config::*, std::filesystem::path Config::*, std::string Config::*,
               std::optional<bool> Config::*, std::uint32_t Config::*, double Config::*>
      member;
  std::string_view value_name;
  std::string_view meaning;
  double least = 0;  ///< For a number.
  double most = 0;

  [[nodiscard]] std::string flag() const;
  [[nodiscard]] std::string variable() const;
  /// Gives the cause if `text` will not do. A relative path starts at `folder`.
  [[nodiscard]] std::optional<std::string> assign(Config& config, std::string_view text,
                                                  const std::filesystem::path& folder = {}) const;
};

std::span<const Setting> setting_table();

}  // namespace pitwall

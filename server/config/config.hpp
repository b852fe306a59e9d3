#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "server/config/access_config.hpp"
#include "server/config/delivery_config.hpp"
#include "server/config/evidence_config.hpp"
#include "server/config/match_config.hpp"
#include "server/config/operations_config.hpp"

namespace pitwall {

/// The server's settings. `settings()` says what each means.
struct Config : AccessConfig, MatchConfig, EvidenceConfig, DeliveryConfig, OperationsConfig {
  struct Origin {
    std::string text;  ///< `--listen`, `PITWALL_LISTEN` or `F.toml: line 3: listen`.
    bool names_key = false;
  };

  /// By key, for each that was given.
  std::map<std::string, Origin, std::less<>> origins;
  /// By `KEY_file`, each that can be read again: a pipe cannot.
  std::map<std::string, std::filesystem::path> secret_files;

  /// For a value that fails only in use. Names the key, and where its value came from.
  [[nodiscard]] Error blame(std::string_view key, std::string cause) const;
};

struct SettingHelp {
  std::string key;       ///< `open_track`
  std::string flag;      ///< `--open-track`
  std::string variable;  ///< `PITWALL_OPEN_TRACK`
  std::string value_name;
  std::string meaning;  ///< With its default.
};

std::vector<SettingHelp> settings();

struct ConfigSources {
  std::map<std::string, std::string> flags;        ///< By key.
  std::map<std::string, std::string> environment;  ///< By variable.
  std::filesystem::path file;                      ///< If empty, `PITWALL_CONFIG` may name one.
};

/// This process's, for `ConfigSources`.
std::map<std::string, std::string> read_environment();

/// Flag beats variable beats file. An error names the setting and where its value came from.
Result<Config> load_config(const ConfigSources& sources);

/// Validates a TOML file alone. The error gives the line and key; the caller adds the file's name.
MaybeError check_config_file(const std::filesystem::path& file);

}  // namespace pitwall

#include "server/ops/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/content/spelling.hpp"
#include "server/ops/log.hpp"
#include "server/ops/numbers.hpp"

namespace pitwall {
namespace {

constexpr double day_s = 86'400;
constexpr double kibibyte = 1024;
constexpr double mebibyte = kibibyte * kibibyte;

constexpr auto all_settings = std::to_array<Setting>({
    {"listen", &Config::listen, "HOST:PORT", "Players on TCP; port 0 picks one"},
    {"web", &Config::web, "HOST:PORT", "Players on WebSocket, at /play"},
    {"admin", &Config::admin, "HOST:PORT", "/metrics, /healthz, /readyz and /v1"},
    {"replays", &Config::replays, "DIR", "Where each match is recorded"},
    {"content", &Config::content, "DIR", "More cars and tracks, as NAME.car.json, NAME.track.json"},
    {"admin_token", &Config::admin_token, "TOKEN", "The bearer token for /v1"},
    {"log_level", &Config::log_level, "LEVEL", "debug, info, warn, error or off"},
    {"open_lobby", &Config::open_lobby, "BOOL",
     "Admit players without a ticket; by default only on loopback"},
    {"open_track", &Config::open_track, "NAME", "The open lobby's track"},
    {"open_seats", &Config::open_seats, "N", "The open lobby's seats", 1, 64},
    {"open_laps", &Config::open_laps, "N", "The open lobby's laps", 1, 1000},
    {"open_rounds", &Config::open_rounds, "N", "The open lobby's rounds", 1, 5},
    {"open_wait_s", &Config::open_wait_s, "SECONDS",
     "From the open lobby's first player until bots fill it", 0, day_s},
    {"handshake_timeout_s", &Config::handshake_timeout_s, "SECONDS",
     "From connecting until the client's Hello", 0.01, day_s},
    {"lobby_timeout_s", &Config::lobby_timeout_s, "SECONDS",
     "Until a match with a free seat is aborted", 0.01, day_s},
    {"load_timeout_s", &Config::load_timeout_s, "SECONDS",
     "Until a match starts without a player who is still loading", 0.01, day_s},
    {"drain_grace_s", &Config::drain_grace_s, "SECONDS",
     "Until a drain aborts the matches that still run", 0, day_s},
    {"tick_threads", &Config::tick_threads, "N",
     "Threads for paced matches, and as many for unpaced; 0 is one a core, up to 8", 0, 256},
    {"max_matches", &Config::max_matches, "N", "Live matches at once", 1, 100'000},
    {"max_car_bytes", &Config::max_car_bytes, "BYTES", "A car that a player brings, baked", 0,
     48 * mebibyte},
    {"max_verify_bytes", &Config::max_verify_bytes, "BYTES", "A replay sent to /v1/verify", 0,
     1024 * mebibyte},
    {"max_queue_bytes", &Config::max_queue_bytes, "BYTES",
     "Unsent to one player, past which the player is cut off", 128 * kibibyte, 1024 * mebibyte},
});

using Cause = std::optional<std::string>;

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
    if (text.empty() && setting.key == "replays") return "must name a folder";
    target = text.empty() ? std::filesystem::path() : folder / text;
    return std::nullopt;
  }
  Cause operator()(std::string& target) const {
    target = setting.key == "log_level" ? lower_case(text) : text;
    if (setting.key == "log_level" && std::ranges::find(log_levels, target) == log_levels.end()) {
      return fmt::format("unknown level \"{}\"; {}", text, suggest(text, log_levels));
    }
    return std::nullopt;
  }
  Cause operator()(std::optional<bool>& target) const {
    const std::string word = lower_case(text);
    target = word == "true" || word == "1";
    if (*target || word == "false" || word == "0") return std::nullopt;
    return fmt::format("\"{}\" is neither true nor false", text);
  }
  template <class Number>
  Cause operator()(Number& target) const {
    const std::optional<Number> number = parse_number<Number>(text);
    if (!number || !(*number >= setting.least && *number <= setting.most)) {
      return fmt::format("\"{}\" is not a {}number from {} to {}", text,
                         std::is_integral_v<Number> ? "whole " : "", setting.least, setting.most);
    }
    target = *number;
    return std::nullopt;
  }
};

struct SettingPrinter {
  std::string operator()(const Address& address) const { return address.text(); }
  std::string operator()(const std::filesystem::path& path) const { return path.string(); }
  std::string operator()(const std::optional<bool>&) const { return {}; }
  std::string operator()(const auto& value) const { return fmt::to_string(value); }
};

std::string_view without_margins(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blank)));
  return text.substr(0, text.find_last_not_of(blank) + 1);
}

}  // namespace

std::span<const Setting> setting_table() { return all_settings; }

std::string Setting::flag() const {
  std::string name = "--" + std::string(key);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string Setting::variable() const {
  std::string name = "PITWALL_";
  for (const char c : key) name += c == '_' ? c : static_cast<char>(c - 'a' + 'A');
  return name;
}

// Margins go because variables that are read from files often end in a newline.
Cause Setting::assign(Config& config, std::string_view text,
                      const std::filesystem::path& folder) const {
  const SettingReader reader{*this, without_margins(text), folder};
  return std::visit([&](auto pointer) { return reader(config.*pointer); }, member);
}

std::vector<SettingHelp> settings() {
  const Config defaults;
  std::vector<SettingHelp> rows;
  for (const Setting& setting : all_settings) {
    const std::string value = std::visit(
        [&](auto pointer) { return SettingPrinter()(defaults.*pointer); }, setting.member);
    rows.push_back({std::string(setting.key), setting.flag(), setting.variable(),
                    std::string(setting.value_name),
                    std::string(setting.meaning) + (value.empty() ? "" : " [" + value + "]")});
  }
  return rows;
}

}  // namespace pitwall

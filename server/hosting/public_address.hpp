#pragma once

#include <mutex>

#include "pitwall/protocol/answers.hpp"
#include "server/base/json_writer.hpp"
#include "server/base/url.hpp"
#include "server/config/access_config.hpp"

namespace pitwall {

/// Where the settings alone send players, which is the same from one start to the next.
Address configured_address(const AccessConfig& config);

/// Where players reach this server, which behind a proxy or in a container is not where it listens.
/// The settings come first, then what has been learned, then the ports themselves. Thread-safe.
class PublicAddress {
 public:
  /// How far an address can be reached from.
  enum class Scope : std::uint8_t { host, private_network, internet };

  explicit PublicAddress(const AccessConfig& config) : config_(config) {}

  void set_bound(Url listen, Url web);
  /// From an orchestrator. An empty host or a port of 0 is not known.
  void learn(std::string host, std::uint16_t listen_port, std::uint16_t web_port);
  void note_player(const std::string& ip);

  /// False if `host` has a narrower scope than this server's own address, or than any that a
  /// player has come from. One on a private network needs `move_to_private` too.
  [[nodiscard]] bool players_may_reach(const std::string& host) const;
  /// `asked_as` is the `Host` header of a request, for a port that listens on all addresses.
  [[nodiscard]] JsonObject json(std::string_view asked_as) const;
  [[nodiscard]] Redirect redirect(std::string_view asked_as) const;
  /// The hosts that the settings name.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  [[nodiscard]] Url choose(Url url, const std::string& setting, std::uint16_t learned_port,
                           std::string_view asked_as) const;

  const AccessConfig& config_;
  mutable std::mutex mutex_;
  Scope widest_player_ = Scope::host;
  Url listen_;
  Url web_;
  std::string learned_host_;
  std::uint16_t learned_listen_port_ = 0;
  std::uint16_t learned_web_port_ = 0;
};

}  // namespace pitwall

#include "server/hosting/public_address.hpp"

#include <algorithm>

#include "server/base/spelling.hpp"

namespace pitwall {
namespace {

bool is_wildcard_host(std::string_view host) {
  return host.empty() || host == "::" || host == "0.0.0.0";
}

/// One that only a search domain or a private resolver can make sense of.
bool is_private_name(std::string_view host) {
  if (host.ends_with('.')) host.remove_suffix(1);
  constexpr std::array endings{".local", ".internal", ".svc", ".home.arpa"};
  const std::string name = lower_case(host);
  return name.find_first_of(".:") == std::string::npos ||
         std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

PublicAddress::Scope scope_of_host(const std::string& host) {
  using Scope = PublicAddress::Scope;
  if (is_wildcard_host(host) || is_loopback_host(host)) return Scope::host;
  return is_private_ip(host) || is_private_name(host) ? Scope::private_network : Scope::internet;
}

std::string endpoint_url(const Url& url) {
  return url.origin() + (url.is_websocket() ? url.target : "");
}

JsonObject endpoint_json(const Url& url) {
  return JsonObject()
      .add("url", endpoint_url(url))
      .add("host", url.address.host)
      .add("port", url.address.port)
      .add("tls", url.secure());
}

}  // namespace

Address configured_address(const AccessConfig& config) {
  PublicAddress address(config);
  address.set_bound({.address = config.listen}, {.address = config.web});
  const Redirect redirect = address.redirect("");
  return {redirect.host, redirect.port};
}

void PublicAddress::set_bound(Url listen, Url web) {
  const std::lock_guard lock(mutex_);
  listen_ = std::move(listen);
  web_ = std::move(web);
}

void PublicAddress::learn(std::string host, std::uint16_t listen_port, std::uint16_t web_port) {
  const std::lock_guard lock(mutex_);
  learned_host_ = std::move(host);
  learned_listen_port_ = listen_port;
  learned_web_port_ = web_port;
}

void PublicAddress::note_player(const std::string& ip) {
  const Scope scope = scope_of_host(ip);
  const std::lock_guard lock(mutex_);
  widest_player_ = std::max(widest_player_, scope);
}

bool PublicAddress::players_may_reach(const std::string& host) const {
  const Scope scope = scope_of_host(host);
  // A proxy makes players from the internet look private, so only the operator knows that they are.
  if (scope == Scope::private_network && !config_.move_to_private) return false;
  const Scope own = scope_of_host(redirect("").host);
  const std::lock_guard lock(mutex_);
  return scope >= std::max(own, widest_player_);
}

JsonObject PublicAddress::json(std::string_view asked_as) const {
  const std::lock_guard lock(mutex_);
  return JsonObject()
      .add("listen",
           endpoint_json(choose(listen_, config_.public_listen, learned_listen_port_, asked_as)))
      .add("web", endpoint_json(choose(web_, config_.public_web, learned_web_port_, asked_as)));
}

Redirect PublicAddress::redirect(std::string_view asked_as) const {
  const std::lock_guard lock(mutex_);
  const Url listen = choose(listen_, config_.public_listen, learned_listen_port_, asked_as);
  const Url web = choose(web_, config_.public_web, learned_web_port_, asked_as);
  return {endpoint_url(listen), listen.address.host, listen.address.port, endpoint_url(web)};
}

std::vector<std::string> PublicAddress::names() const {
  std::vector<std::string> names{config_.public_host};
  for (const std::string& setting : {config_.public_listen, config_.public_web}) {
    if (const Result<Url> url = Url::parse_game(setting)) names.push_back(url->address.host);
  }
  return names;
}

Url PublicAddress::choose(Url url, const std::string& setting, std::uint16_t learned_port,
                          std::string_view asked_as) const {
  const std::string bound_host = url.address.host;
  if (learned_port != 0) url.address.port = learned_port;
  url.address.host = config_.public_host.empty() ? learned_host_ : config_.public_host;
  if (const Result<Url> given = Url::parse_game(setting)) {
    if (setting.find("://") != std::string::npos) return *given;
    url.address.port = given->address.port;
    if (!given->address.host.empty()) url.address.host = given->address.host;
  }
  if (!url.address.host.empty()) return url;
  const Result<Url> asked = Url::parse_http("http://" + std::string(asked_as));
  url.address.host = is_wildcard_host(bound_host) && asked ? asked->address.host : bound_host;
  return url;
}

}  // namespace pitwall

#include "server/base/url.hpp"

#include <algorithm>
#include <array>
#include <boost/url/encode.hpp>
#include <boost/url/params_view.hpp>
#include <boost/url/parse_query.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "server/base/spelling.hpp"

namespace pitwall {
namespace {

namespace urls = boost::urls;

struct SchemeFacts {
  std::string_view name;
  std::uint16_t port;  ///< 0 if it has none of its own.
  bool secure;
};

/// By `Url::Scheme`.
constexpr std::array<SchemeFacts, 6> url_schemes{{{"tcp", 0, false},
                                                  {"tls", 0, true},
                                                  {"ws", 80, false},
                                                  {"wss", 443, true},
                                                  {"http", 80, false},
                                                  {"https", 443, true}}};

const SchemeFacts& facts_of(Url::Scheme scheme) {
  return url_schemes[static_cast<std::size_t>(scheme)];
}

Result<Url> parse_url(std::string_view text, Url::Scheme first, Url::Scheme last,
                      const char* schemes) {
  const std::size_t mark = text.find("://");
  const auto facts =
      std::ranges::find(url_schemes, lower_case(text.substr(0, mark)), &SchemeFacts::name);
  Url url{static_cast<Url::Scheme>(facts - url_schemes.begin())};
  if (mark == std::string_view::npos || url.scheme < first || url.scheme > last) {
    return Error{"", std::string("a URL here begins with ") + schemes};
  }
  if (std::ranges::any_of(text, [](unsigned char c) { return c <= ' ' || c > '~'; })) {
    return Error{"", "a URL has no spaces and only ASCII: percent-encode the rest"};
  }
  // The target is sent as it was typed: receivers take some, such as `?a={b}`, that RFC 3986 does
  // not.
  text = text.substr(0, text.find('#')).substr(mark + 3);
  std::string authority(text.substr(0, text.find_first_of("/?")));
  url.target = text.substr(authority.size());
  if (!url.target.starts_with('/')) url.target = '/' + url.target;
  if (authority.find('@') != std::string::npos) {
    return Error{"", "a URL here takes no user name or password"};
  }
  if (facts->port != 0 && (authority.ends_with(']') || authority.find(':') == std::string::npos)) {
    authority += ':' + std::to_string(facts->port);
  }
  // Boost.URL 1.81 refuses a name that begins like an IPv4 address, such as 10.0.0.1.example.com.
  const Result<Address> address = Address::parse(authority);
  if (!address || address->host.empty()) {
    return Error{"", "the URL lacks a good host and port, as in example.com:7777 or [::1]:7777"};
  }
  url.address = *address;
  return url;
}

}  // namespace

Result<Url> Url::parse_game(std::string_view text) {
  if (text.find("://") == std::string_view::npos) {
    const Result<Address> address = Address::parse(text);
    if (!address) return address.error();
    return Url{Scheme::tcp, *address};
  }
  Result<Url> url = parse_url(text, Scheme::tcp, Scheme::wss, "tcp://, tls://, ws:// or wss://");
  if (url && url->is_websocket() && url->target == "/") url->target = "/play";
  return url;
}

Result<Url> Url::parse_http(std::string_view text) {
  return parse_url(text, Scheme::http, Scheme::https, "http:// or https://");
}

bool Url::secure() const { return facts_of(scheme).secure; }

bool Url::is_websocket() const { return scheme == Scheme::ws || scheme == Scheme::wss; }

std::string Url::authority() const {
  const std::string text = address.text();
  return address.port == facts_of(scheme).port ? text.substr(0, text.rfind(':')) : text;
}

std::string Url::origin() const { return std::string(facts_of(scheme).name) + "://" + authority(); }

Url Url::below(std::string_view path) const {
  const std::size_t query = std::min(target.find('?'), target.size());
  std::string joined = target.substr(0, query);
  if (!joined.ends_with('/')) joined += '/';
  joined.append(path.substr(path.starts_with('/') ? 1 : 0)).append(target, query);
  return {scheme, address, joined};
}

std::optional<QueryParameters> parse_query(std::string_view query) {
  const auto parsed = urls::parse_query(query);
  if (!parsed) return std::nullopt;
  QueryParameters parameters;
  for (const urls::param& each : urls::params_view(*parsed))
    parameters.emplace_back(each.key, each.value);
  return parameters;
}

std::string percent_decoded(std::string_view text) {
  const auto escaped = urls::make_pct_string_view(text);
  return escaped ? escaped->decode() : std::string(text);
}

std::string canonical_path(std::string_view path) {
  return urls::encode(percent_decoded(path), urls::unreserved_chars + '/');
}

}  // namespace pitwall

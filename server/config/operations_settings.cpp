#include "server/base/log.hpp"
#include "server/base/url.hpp"
#include "server/config/settings.hpp"

namespace pitwall {

std::vector<Setting> operations_settings() {
  return {
      choice_setting("log_level", &Config::log_level, log_levels,
                     "debug, info, warn, error or off"),
      choice_setting("log_format", &Config::log_format, log_formats,
                     "text, or json for an object a line"),
      {"tick_threads", &Config::tick_threads, "N",
       "Clock threads for paced matches. One more than this simulate them, and as many run "
       "unpaced ones; 0 is one for each core of the CPU quota, up to 8",
       0, 256},
      {"max_tick_load", &Config::max_tick_load, "SHARE",
       "The share of the server's time past which it takes no new paced match; 0 is no limit", 0,
       1},
      {"paced_first", &Config::paced_first, "BOOL",
       "While a paced match runs, give other matches, bakes and verifies only idle time"},
      {"hang_timeout_s", &Config::hang_timeout_s, "SECONDS",
       "Until a tick thread that does not answer fails /healthz", 0.05, day_s},
      {"drain_grace_s", &Config::drain_grace_s, "SECONDS",
       "Until a drain aborts the races that still run; inf lets them all end", 0,
       std::numeric_limits<double>::infinity()},
      {"drain_linger_s", &Config::drain_linger_s, "SECONDS",
       "How long a drained server goes on answering, so that a scrape sees it stop on purpose", 0,
       day_s},
      checked_setting(
          "move_to", &Config::move_to, "URL",
          "The admin port of another server of the fleet, which a drain gives its matches to",
          must_parse<Url::parse_http>),
      {"move_ca", &Config::move_ca, "FILE",
       "The certificates to believe when moving a match, as PEM, if not the system's"},
      checked_setting(
          "public_admin", &Config::public_admin, "URL",
          "Where the fleet reaches this server's own admin port, if move_to leads to many",
          must_parse<Url::parse_http>),
      {"agones", &Config::agones, "BOOL", "Report to the Agones sidecar"},
      {"agones_port", &Config::agones_port, "PORT",
       "The sidecar's HTTP port, unless AGONES_SDK_HTTP_PORT gives it", 1, 65'535},
      {"agones_counter", &Config::agones_counter, "NAME", "The Agones counter of match slots"},
      {"agones_idle_s", &Config::agones_idle_s, "SECONDS",
       "Until an allocated server with no match is Ready again; also the least that a retiring one "
       "stays",
       0.01, day_s},
  };
}

}  // namespace pitwall

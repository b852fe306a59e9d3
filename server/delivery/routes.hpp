#pragma once

#include "server/delivery/courier.hpp"
#include "server/hosting/match_status.hpp"

namespace pitwall {

/// One for each receiver in the settings, without its `done`. An error names the setting.
Result<std::vector<Courier::Route>> plan_routes(Services& services);

/// The body of a match's webhook.
std::string ending_event(const MatchStatus& status, std::int64_t now_ms);

}  // namespace pitwall

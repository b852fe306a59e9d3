#pragma once

#include "pitwall/client/verifier.hpp"
#include "server/base/json_writer.hpp"

// The JSON that the commands and the HTTP API share.
namespace pitwall {

std::vector<std::string> car_names(const RaceSetup& setup);

/// Empty if every player quit.
std::optional<std::uint8_t> rank_or_null(std::uint8_t rank);

/// To the millisecond.
double away_s(const SeatResult& result);

/// The name, the hash, and each rule by its path. A rule that is not in force is `null`.
JsonObject rules_json(const Rules& rules, const std::optional<ContentRef>& baked);

/// Adds `rules` and `rules_sha256`, unless the race had none, as under physics 1.
void add_rules(JsonObject& object, const std::string& name, const std::optional<ContentRef>& baked);

/// All but `standings` are by seat. `seat_results` may be empty.
JsonArray match_results_json(std::span<const Standing> standings,
                             std::span<const std::string> car_names,
                             std::span<const SeatSetup> seats,
                             std::span<const SeatResult> seat_results);

/// `signed by key 0123456789abcdef`, and whether that was checked.
std::string signer_words(const Verification& verification);

/// Adds its keys to `object`.
JsonObject verification_json(const Verification& verification, JsonObject object = {});

}  // namespace pitwall

#pragma once

#include <map>

#include "server/hosting/match_order.hpp"
#include "server/hosting/work_estimator.hpp"
#include "server/transport/http_message.hpp"

namespace pitwall {

/// What the play page chooses from, and its garage. Every call may be slow: make them all on one
/// background thread. The content folder is read at the first.
class LobbyContent {
 public:
  static constexpr std::size_t max_listed = 32;  ///< Of tracks, and of cars.
  static constexpr std::uint32_t max_laps = 10;

  LobbyContent(const Config& config, TrackCache& tracks) : config_(config), tracks_(tracks) {}

  /// The tracks, the cars and the catalogue of parts.
  JsonObject listing();
  /// Only what is listed.
  HttpResponse baked(ContentKind kind, const std::string& name);
  /// Bakes a car's JSON, and holds it to the class of those rules.
  HttpResponse check_car(std::string_view json, const std::string& rules_name);
  /// An open match, from an order that can only name what is listed.
  Result<MatchPlan> plan(std::string_view json);

 private:
  void load();
  std::optional<JsonObject> list_track(const std::string& name);
  std::optional<JsonObject> list_car(const std::string& name);

  const Config& config_;
  TrackCache& tracks_;
  WorkEstimator estimator_;
  std::optional<JsonObject> listing_;
  std::map<std::pair<ContentKind, std::string>, Content> baked_;
  std::map<std::string, Rules> rules_;
  std::map<std::string, std::string> rules_of_track_;
};

}  // namespace pitwall

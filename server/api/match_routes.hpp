#pragma once

#include "server/api/create_match_handler.hpp"

namespace pitwall {

struct ApiCall {
  HttpRequest request;
  std::string match_id;
  Respond respond;
};

HttpResponse unknown_match(const std::string& id);
/// The answer for a match that has been handed over to another server.
std::optional<HttpResponse> refuse_departed(const MatchRegistry& registry, const std::string& id);

/// Everything below `/v1/matches`. Use it on the admin loop.
class MatchRoutes {
 public:
  MatchRoutes(MatchRegistry& registry, const ReplayStore& store, CreateMatchHandler& creator,
              Loop& disk)
      : registry_(registry), store_(store), creator_(creator), disk_(disk) {}

  void create_match(ApiCall&& call);
  void list_matches(ApiCall&& call);
  void show_match(ApiCall&& call);
  void abort_match(ApiCall&& call);
  void issue_tickets(ApiCall&& call);
  void send_replay(ApiCall&& call);
  /// The same, but it never names an admin URL.
  void send_stored_replay(ApiCall&& call);

 private:
  /// Runs `answer` on the disk's thread, unless too many wait for it.
  void ask_disk(Respond respond, std::function<HttpResponse()> answer);

  MatchRegistry& registry_;
  const ReplayStore& store_;
  CreateMatchHandler& creator_;
  Loop& disk_;
  Quota disk_reads_{64};
};

}  // namespace pitwall

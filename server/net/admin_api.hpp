#pragma once

#include "server/net/directory.hpp"
#include "server/net/http.hpp"

namespace pitwall {

/// The routes of the admin port. Slow ones leave the port's thread, so that a probe never waits.
class AdminApi {
 public:
  AdminApi(Services& services, Directory& directory, Task drain)
      : services_(services), directory_(directory), drain_(std::move(drain)) {}

  /// `/v1` needs the token if one is set, and is shut without one unless the port is on loopback.
  [[nodiscard]] HttpSite site(bool on_loopback);

 private:
  struct Call {
    HttpRequest request;
    std::string match_id;
    Respond respond;
  };
  struct Route {
    std::string_view method;
    std::string_view path;  ///< A `*` stands for a match's id.
    void (AdminApi::*handle)(Call&&);
  };
  struct RememberedOrder {
    std::string key;
    Digest body;
    HttpResponse response;
  };

  [[nodiscard]] std::optional<HttpResponse> check_token(const HttpRequest& request,
                                                        bool on_loopback) const;
  void route(HttpRequest request, Respond respond);

  void health(Call&& call);
  void readiness(Call&& call);
  void metrics(Call&& call);
  void create_match(Call&& call);
  HttpResponse create_match_once(const HttpRequest& request);
  HttpResponse place_order(std::string_view body);
  void list_matches(Call&& call);
  void show_match(Call&& call);
  void abort_match(Call&& call);
  void send_replay(Call&& call);
  void verify(Call&& call);
  void drain(Call&& call);

  Services& services_;
  Directory& directory_;
  Task drain_;
  std::deque<RememberedOrder> orders_;  ///< The work loop owns these.
  std::atomic<int> verifications_ = 0;
};

}  // namespace pitwall

#pragma once

#include "server/api/order_desk.hpp"
#include "server/app/ports.hpp"

namespace pitwall {

/// The routes of the admin port. Slow ones leave the port's thread, so that a probe never waits.
class AdminApi {
 public:
  struct Call {
    HttpRequest request;
    std::string match_id;
    Respond respond;
  };
  struct Route {
    std::string_view method;
    std::string_view path;  ///< As in the OpenAPI file.
    void (AdminApi::*handle)(Call&&);
  };

  AdminApi(Services& services, Directory& directory, Ports& ports, Task drain)
      : services_(services), directory_(directory), ports_(ports), drain_(std::move(drain)) {}

  static std::span<const Route> routes();
  [[nodiscard]] HttpSite site();

 private:
  HttpSite::Screened screen(const HttpRequest& request);
  HttpSite::Screened admit_verification();
  [[nodiscard]] std::optional<HttpResponse> check_access(const HttpRequest& request) const;
  void route(HttpRequest request, Respond respond);

  void health(Call&& call);
  void readiness(Call&& call);
  void metrics(Call&& call);
  void show_key(Call&& call);
  void verify(Call&& call);
  void drain(Call&& call);

  // In admin_matches.cpp.
  void create_match(Call&& call);
  void list_matches(Call&& call);
  void show_match(Call&& call);
  void abort_match(Call&& call);
  void issue_tickets(Call&& call);
  void send_replay(Call&& call);
  /// Runs `answer` on the disk's thread, unless too many wait for it.
  void ask_disk(Respond respond, std::function<HttpResponse()> answer);

  Services& services_;
  Directory& directory_;
  Ports& ports_;
  Task drain_;
  OrderDesk desk_{services_, directory_, ports_.public_address()};
  /// Shared with each permit, which a connection may hold for longer than this lives.
  std::shared_ptr<std::atomic<int>> verifications_ = std::make_shared<std::atomic<int>>(0);
  std::atomic<int> disk_reads_ = 0;
};

}  // namespace pitwall

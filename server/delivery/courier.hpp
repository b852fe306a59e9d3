#pragma once

#include <map>
#include <set>

#include "server/net/http_client.hpp"
#include "server/net/services.hpp"

namespace pitwall {

/// One thing to deliver about one match.
struct Parcel {
  std::string match_id;
  std::string text;
  std::int64_t made_ms = 0;
  unsigned failures = 0;
};

/// Carries parcels to one receiver, again and again until each is taken or too old. Use it on the
/// delivery loop.
class Courier {
 public:
  static constexpr std::size_t max_parcels = 50'000;
  static constexpr std::size_t lanes = 4;

  /// A request that is not `whole` is sent, but even its success is no delivery.
  using Prepared = std::function<void(Result<OutgoingRequest>, bool whole)>;
  struct Route {
    std::string noun;
    Metrics::Count delivered;
    Metrics::Count retried;
    Metrics::Count abandoned;
    Metrics::Level queue;
    Metrics::Level oldest_s;
    /// Makes and signs one attempt. It may answer from any thread.
    std::function<void(const Parcel&, Prepared)> prepare;
    /// The parcel has left the courier's hands, delivered or abandoned.
    std::function<void(const std::string& match_id, bool delivered)> done;
  };

  Courier(Services& services, Route route);

  void add(Parcel parcel);
  /// The process is ending: tries everything now, and keeps the pauses short.
  void hurry();
  void publish_levels() const;

  [[nodiscard]] const std::string& noun() const { return route_.noun; }
  /// Whether the receiver has said that it wants nothing more. From any thread.
  [[nodiscard]] bool dismissed() const { return dismissed_; }

 private:
  void dispatch();
  void attempt(Parcel parcel);
  void settle(Parcel parcel, const Result<HttpResponse>& outcome);
  void retry(Parcel parcel, const Result<HttpResponse>& outcome);
  void finish(const Parcel& parcel, bool delivered);
  [[nodiscard]] double pause_s(const Parcel& parcel) const;

  Services& services_;
  Route route_;
  Alarm alarm_;
  std::multimap<Instant, Parcel> waiting_;  ///< By when each is due.
  std::multiset<std::int64_t> made_ms_;     ///< Of those and of the ones under way.
  std::size_t under_way_ = 0;
  Instant calm_until_;
  bool hurrying_ = false;
  std::atomic<bool> dismissed_ = false;
};

}  // namespace pitwall

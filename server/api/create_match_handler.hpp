#pragma once

#include <list>

#include "server/hosting/match_registry.hpp"
#include "server/hosting/public_address.hpp"
#include "server/hosting/work_estimator.hpp"
#include "server/storage/order_keys.hpp"
#include "server/transport/http.hpp"

namespace pitwall {

/// A matchmaker tries another server on any of these, so each has its `reason`.
HttpResponse order_refusal(const Rejection& rejection);

/// Turns the requests of `POST /v1/matches` into matches, each `Idempotency-Key` once. Use it on
/// the admin loop.
class CreateMatchHandler {
 public:
  /// Each holds its body in memory while it waits for its content to load.
  static constexpr std::size_t max_waiting = 256;
  static constexpr std::size_t max_waiting_bytes = 256 << 20;

  /// Content is loaded on `orders`.
  CreateMatchHandler(const Config& config, Metrics& metrics, MatchRegistry& registry,
                     ReplayStore& store, TrackCache& tracks, const PublicAddress& address,
                     Loop& admin, Loop& orders, Loop& disk)
      : config_(config),
        metrics_(metrics),
        registry_(registry),
        store_(store),
        tracks_(tracks),
        address_(address),
        admin_(admin),
        orders_(orders),
        disk_(disk) {}

  /// Takes up the keys of earlier processes. Call it before the first request.
  void recall();

  void take(HttpRequest request, Respond respond);
  /// A match's tickets, and where to use them.
  [[nodiscard]] JsonObject admission_json(const std::string& id,
                                          const MatchRegistry::Tickets& tickets,
                                          const HttpRequest& request) const;

 private:
  struct Remembered {
    Digest key;
    Digest body;
    std::optional<HttpResponse> answer;
    std::vector<Respond> waiting;  ///< For the answer.
  };

  using Key = std::optional<OrderKeys::Order>;

  void place(HttpRequest request, const Key& key, Respond respond);
  void open_match(Result<MatchPlan> plan, const HttpRequest& request, Key key,
                  const Respond& respond);
  void forget_oldest();
  void remember(std::list<Remembered>::iterator order, const HttpResponse& answer);

  const Config& config_;
  Metrics& metrics_;
  MatchRegistry& registry_;
  ReplayStore& store_;
  TrackCache& tracks_;
  const PublicAddress& address_;
  Loop& admin_;
  Loop& orders_;
  Loop& disk_;
  const OrderKeys keys_{ReplayFolder(config_.replays), registry_.storage_key()};
  WorkEstimator estimator_;  ///< Belongs to `orders_`.
  std::list<Remembered> remembered_;
  std::size_t waiting_ = 0;
  std::size_t waiting_bytes_ = 0;
};

}  // namespace pitwall

#pragma once

#include "server/agones/agones.hpp"
#include "server/api/admin_api.hpp"
#include "server/api/lobby_routes.hpp"
#include "server/app/ports.hpp"
#include "server/delivery/outbox.hpp"
#include "server/delivery/routes.hpp"
#include "server/hosting/session.hpp"
#include "server/hosting/tick_threads.hpp"

namespace pitwall {

/// The whole server, and the one place where its parts are built and joined.
class Server {
 public:
  /// It is serving when this returns. An error names the setting at fault.
  static Result<std::unique_ptr<Server>> start(Config config);
  /// Aborts whatever still runs, and seals its replay.
  ~Server();

  /// Takes no new match, and lets those that run end, within `drain_grace_s`. From any thread.
  void drain();
  /// Leaves every match to the next process on this disk, and waits for nothing else. From any
  /// thread.
  void suspend();
  /// SIGUSR1 suspends. The first SIGTERM or SIGINT drains, the second aborts every match, and any
  /// that finds nothing left but webhooks and uploads after that stops the wait for them.
  void drain_on_signals();
  /// Blocks until a drain has ended, and its webhooks and uploads have gone or had their time.
  void wait();

  [[nodiscard]] const Address& listen_address() const { return ports_.listen().address(); }
  [[nodiscard]] const Address& web_address() const { return ports_.web().address(); }
  [[nodiscard]] const Address& admin_address() const { return ports_.admin().address(); }
  [[nodiscard]] MatchRegistry& registry() { return *registry_; }
  [[nodiscard]] std::filesystem::path replay_path(const std::string& match_id) const {
    return store_->path_of(match_id);
  }

 private:
  explicit Server(Config config);
  MaybeError prepare();
  Result<std::optional<MatchPlan>> plan_open_lobby();
  MaybeError open_store(const Receivers& receivers);
  void join_parts(const DeliveryTargets& targets, const TlsTrust& fleet);
  void serve();
  void keep_house(unsigned round);
  void put_paced_first(bool on);
  void stop_threads();
  void begin_drain();
  void wait_for_deliveries();
  [[nodiscard]] bool refuses_matches() const;
  [[nodiscard]] Occupancy occupancy() const;

  const Config config_;
  const Log log_{config_.log_level, config_.log_format};
  Metrics metrics_;
  DatagramPort udp_{metrics_};
  SpareTime spare_time_;
  TrackCache tracks_;

  // Each kind of work has a thread of its own, so that disks, scrapes and bakes hold up no frame.
  const Task rest_ = [this] { spare_time_.give_way(); };
  Loop network_{"network", log_};        ///< Players' sockets.
  Loop admin_{"admin", log_};            ///< The admin port, and signals.
  Loop delivery_{"delivery", log_};      ///< Webhooks and uploads.
  Loop disk_{"disk", log_};              ///< Every file but the replays that are being written.
  Loop orders_{"orders", log_, rest_};   ///< Loading the content of new matches.
  Loop work_{"work", log_, rest_};       ///< Players' cars, and building races.
  Loop departures_{"departures", log_};  ///< Matches that move to another server,
  Loop arrivals_{"arrivals", log_};      ///< and those that come from one.
  Loop open_lobby_{"open-lobby", log_, rest_};  ///< Content and car checks for `/lobby`.
  Loop verify_{"verify", log_, rest_};
  TickThreads ticks_{config_, metrics_, log_, spare_time_, network_};
  TickWatch& watch_ = ticks_.watch();

  ConnectionGroup connections_{network_, metrics_, log_, config_.max_queue_bytes};
  /// An address may send one open lobby full of the largest cars.
  Quota walk_in_uploads_ =
      Quota::per_client(std::size_t{config_.open_seats} * config_.max_car_bytes);
  Ports ports_{config_, log_, metrics_, udp_, network_, admin_};

  // The store is opened only once the settings are known to be good, and the rest need it.
  std::unique_ptr<ReplayStore> store_;
  std::optional<Outbox> outbox_;
  std::optional<MatchRegistry> registry_;
  std::optional<CreateMatchHandler> creator_;
  std::optional<MatchRoutes> match_routes_;
  std::optional<Resumer> resumer_;
  std::optional<MatchMover> mover_;
  std::optional<MoveRoutes> move_routes_;
  std::optional<VerifyHandler> verifier_;
  std::optional<LobbyRoutes> lobby_routes_;
  std::optional<AdminApi> api_;
  std::optional<Agones> agones_;

  Timer grace_{admin_};
  Timer lobby_grace_{admin_};
  Timer housekeeping_{admin_};
  std::atomic<bool> renewing_ = false;
  std::uint64_t ended_at_release_ = 0;  ///< Matches, when memory was last given back.
  unsigned signals_ = 0;
  std::atomic<bool> suspended_ = false;
  std::atomic<bool> impatient_ = false;
};

}  // namespace pitwall

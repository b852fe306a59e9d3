#pragma once

#include "server/agones/agones.hpp"
#include "server/api/admin_api.hpp"
#include "server/app/ports.hpp"
#include "server/delivery/outbox.hpp"

namespace pitwall {

/// The whole server: three ports, and the matches behind them.
class Server {
 public:
  /// It is serving when this returns. An error names the setting at fault.
  static Result<std::unique_ptr<Server>> start(Config config);
  /// Aborts whatever still runs, and seals its replay.
  ~Server();

  /// Takes no new match, and lets those that run end, within `drain_grace_s`. From any thread.
  void drain();
  /// The first SIGTERM or SIGINT drains, the second aborts every match, and any that finds nothing
  /// left but webhooks and uploads after that stops the wait for them.
  void drain_on_signals();
  /// Blocks until a drain has ended, and its webhooks and uploads have gone or had their time.
  void wait();

  [[nodiscard]] const Address& listen_address() const { return ports_.listen().address(); }
  [[nodiscard]] const Address& web_address() const { return ports_.web().address(); }
  [[nodiscard]] const Address& admin_address() const { return ports_.admin().address(); }
  [[nodiscard]] Directory& directory() { return directory_; }
  [[nodiscard]] std::filesystem::path replay_path(const std::string& match_id) const {
    return services_.store->path_of(match_id);
  }

 private:
  explicit Server(Config config);
  MaybeError prepare();
  MaybeError prepare_open_lobby();
  MaybeError open_store();
  void serve();
  void keep_house(unsigned round);
  void begin_drain();
  void wait_for_deliveries();
  [[nodiscard]] Occupancy occupancy() const;

  Services services_;
  Outbox outbox_{services_};
  Directory directory_{services_, [this](const MatchStatus& status) { outbox_.report(status); }};
  Ports ports_{services_, directory_};
  AdminApi api_{services_, directory_, ports_, [this] { drain(); }};
  std::optional<Agones> agones_;
  Alarm grace_{services_.admin};
  Alarm housekeeping_{services_.admin};
  std::atomic<bool> renewing_ = false;
  unsigned signals_ = 0;
  std::atomic<bool> impatient_ = false;
};

}  // namespace pitwall

#pragma once

#include "server/net/admin_api.hpp"
#include "server/net/listener.hpp"

namespace pitwall {

/// The whole server: three ports, and the matches behind them.
class Server {
 public:
  /// It is serving when this returns. An error names the setting at fault.
  static Result<std::unique_ptr<Server>> start(Config config);
  /// Aborts whatever still runs, and seals its replay.
  ~Server();

  /// Takes no new match, and gives those that run `drain_grace_s` to end. From any thread.
  void drain();
  /// The first SIGTERM or SIGINT drains, and the second aborts every match.
  void drain_on_signals();
  /// Blocks until a drain has ended.
  void wait();

  [[nodiscard]] const Address& listen_address() const { return listen_.address(); }
  [[nodiscard]] const Address& web_address() const { return web_.address(); }
  [[nodiscard]] const Address& admin_address() const { return admin_.address(); }
  [[nodiscard]] Directory& directory() { return directory_; }

 private:
  explicit Server(Config config);
  MaybeError bind_ports();
  MaybeError prepare_open_lobby();
  void serve();

  Services services_;
  Directory directory_{services_};
  AdminApi api_{services_, directory_, [this] { drain(); }};
  HttpSite admin_site_;
  HttpSite web_site_;
  Listener listen_{services_.network, services_.log};
  Listener web_{services_.network, services_.log};
  Listener admin_{services_.admin, services_.log};
  Alarm grace_{services_.admin};
  bool signalled_ = false;
};

}  // namespace pitwall

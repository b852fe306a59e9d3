#pragma once

#include "server/config/config.hpp"
#include "server/hosting/public_address.hpp"
#include "server/transport/datagram_port.hpp"
#include "server/transport/host_check.hpp"
#include "server/transport/http.hpp"

namespace pitwall {

/// The server's three ports, and their certificate.
class Ports {
 public:
  using ServePlayer = std::function<void(std::shared_ptr<Stream>)>;

  Ports(const Config& config, const Log& log, Metrics& metrics, DatagramPort& udp, Loop& network,
        Loop& admin)
      : config_(config),
        log_(log),
        metrics_(metrics),
        udp_(udp),
        network_(network),
        admin_loop_(admin) {}

  /// An error names the setting at fault.
  MaybeError bind();
  /// `lobby_site` takes the web port's requests below `/lobby`.
  void start(HttpSite admin_site, const HttpSite& lobby_site, ServePlayer serve_player);
  /// Takes up the certificate if its files have changed. Call it on the disk loop.
  void renew_certificate();

  [[nodiscard]] const Listener& listen() const { return listen_; }
  [[nodiscard]] const Listener& web() const { return web_; }
  [[nodiscard]] const Listener& admin() const { return admin_; }
  [[nodiscard]] PublicAddress& public_address() { return public_address_; }
  [[nodiscard]] const AllowList& allow_list() const { return allow_list_; }

 private:
  MaybeError load_certificate();
  MaybeError bind_listen();
  [[nodiscard]] std::string certificate_stamp() const;
  [[nodiscard]] bool has_tls(std::string_view port) const;
  [[nodiscard]] Listener::Rules rules_of(std::string_view port) const;
  void welcome(Arrival arrival);

  const Config& config_;
  const Log& log_;
  Metrics& metrics_;
  DatagramPort& udp_;
  Loop& network_;
  Loop& admin_loop_;
  ServePlayer serve_player_;
  PublicAddress public_address_{config_};
  AllowList allow_list_;
  std::optional<TlsIdentity> identity_;
  std::string stamp_;  ///< Of the files, when they were last read.
  HttpSite admin_site_;
  HttpSite plain_admin_site_;  ///< For those who skip the TLS that the port has.
  HttpSite web_site_;
  Listener listen_{network_, log_};
  Listener web_{network_, log_};
  Listener admin_{admin_loop_, log_};
};

}  // namespace pitwall

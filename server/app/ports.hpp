#pragma once

#include "server/api/host_check.hpp"
#include "server/api/upload_budget.hpp"
#include "server/hosting/directory.hpp"
#include "server/hosting/public_address.hpp"
#include "server/transport/http.hpp"

namespace pitwall {

/// The server's three ports, and their certificate.
class Ports {
 public:
  Ports(Services& services, Directory& directory) : services_(services), directory_(directory) {}

  /// An error names the setting at fault.
  MaybeError bind();
  void start(HttpSite admin_site);
  /// Takes up the certificate if its files have changed. Call it on the disk loop.
  void renew_certificate();

  [[nodiscard]] const Listener& listen() const { return listen_; }
  [[nodiscard]] const Listener& web() const { return web_; }
  [[nodiscard]] const Listener& admin() const { return admin_; }
  [[nodiscard]] PublicAddress& public_address() { return public_address_; }
  [[nodiscard]] const Familiar& familiar() const { return familiar_; }

 private:
  MaybeError load_certificate();
  MaybeError bind_listen();
  [[nodiscard]] std::string certificate_stamp() const;
  [[nodiscard]] bool has_tls(std::string_view port) const;
  [[nodiscard]] Listener::Rules rules_of(std::string_view port) const;
  [[nodiscard]] bool refuses_matches() const;
  void welcome(Arrival arrival);

  Services& services_;
  Directory& directory_;
  PublicAddress public_address_{services_.config};
  Familiar familiar_;
  std::optional<TlsIdentity> identity_;
  std::string stamp_;  ///< Of the files, when they were last read.
  /// Enough for one open lobby full of the largest cars.
  UploadBudget walk_in_uploads_{std::size_t{services_.config.open_seats} *
                                services_.config.max_car_bytes};
  HttpSite admin_site_;
  HttpSite plain_admin_site_;  ///< For those who skip the TLS that the port has.
  HttpSite web_site_;
  Listener listen_{services_.network, services_.log};
  Listener web_{services_.network, services_.log};
  Listener admin_{services_.admin, services_.log};
};

}  // namespace pitwall

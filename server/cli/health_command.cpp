#include "server/cli/command.hpp"
#include "server/config/config.hpp"
#include "server/transport/http_client.hpp"

namespace pitwall::cli {
namespace {

class HealthCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Ask a running server whether it is healthy, as a container's health check
It asks /healthz, or with --ready /readyz. The exit status is 1 if the answer is no, or if none
comes in 4 s. With --json: status and answer.)");
    flags.toggle("--ready", ready_, "Ask whether it takes new matches");
    flags.text("--admin", "URL", url_,
               "Its admin port [the admin setting, as serve would find it]");
    flags.text("--config", "F.toml", config_file_, "The server's settings");
    flags.text("--ca", "FILE", authorities_, "PEM authorities to trust, for an https URL");
  }

  Exit run(Console& console) override {
    const Url url = admin_url().below(ready_ ? "/readyz" : "/healthz");
    const Result<HttpResponse> response = fetch({.url = url,
                                                 .limit = std::chrono::seconds(4),
                                                 .trust = or_fail(TlsTrust::load(authorities_))});
    if (!response) throw Failure(response.error().message(), Exit::refused);
    const std::string answer = response->body.substr(0, response->body.find('\n'));
    console.report(JsonObject().add("status", response->status).add("answer", answer),
                   printable(answer));
    return response->succeeded() ? Exit::done : Exit::refused;
  }

 private:
  [[nodiscard]] Url admin_url() const {
    if (!url_.empty()) {
      return or_fail_at(
          "--admin",
          Url::parse_http(url_.find("://") == std::string::npos ? "http://" + url_ : url_));
    }
    const Config config =
        or_fail(load_config({.environment = read_environment(), .file = config_file_}));
    Address address = config.admin;
    // A port on all addresses takes IPv4, even where the host has no IPv6.
    if (address.host.empty() || address.host == "0.0.0.0" || address.host == "::")
      address.host = "127.0.0.1";
    return {Url::Scheme::http, address};
  }

  bool ready_ = false;
  std::string url_;
  std::string config_file_;
  std::string authorities_;
};

}  // namespace

std::unique_ptr<Command> make_health_command() { return std::make_unique<HealthCommand>(); }

}  // namespace pitwall::cli

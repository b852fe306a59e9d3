#include <csignal>

#include "server/cli/command.hpp"
#include "server/conformance/check.hpp"
#include "server/net/server.hpp"
#include "server/ops/stop_signals.hpp"

namespace pitwall::cli {
namespace {

/// A stop signal that comes meanwhile drains the server, which by then may have work to finish.
std::unique_ptr<Server> start_server(const Config& config) {
  const DeferredStopSignals deferred;
  std::unique_ptr<Server> server = or_fail(Server::start(config));
  server->drain_on_signals();
  return server;
}

class ServeCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Run the server"; }

  void declare(Flags& flags) override {
    flags.text("--config", "F.toml", sources_.file,
               "Each setting below is also a key here (open_track) and a variable "
               "(PITWALL_OPEN_TRACK). Flag beats variable beats file");
    for (const SettingHelp& setting : settings()) {
      flags.text(setting.flag, setting.value_name, given_[setting.key], setting.meaning);
    }
  }

  Exit run(Console& console) override {
    exit_on_stop_signals();  // Until the server starts, there is nothing to drain.
    for (const auto& [key, value] : given_) {
      if (value) sources_.flags[key] = *value;
    }
    sources_.environment = read_environment();
    // A log collector that goes away, or a limit on file size, must not end the matches.
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
    const auto config = or_fail(load_config(sources_));
    if (const MaybeError error = check_this_host()) {
      throw Failure(
          "refusing to serve, as this build on this host fails the golden " + error->message(),
          Exit::refused);
    }
    const std::unique_ptr<Server> server = start_server(config);
    console.emit(JsonObject()
                     .add("event", "ready")
                     .add("listen", server->listen_address().text())
                     .add("web", server->web_address().text())
                     .add("admin", server->admin_address().text()));
    server->wait();
    return Exit::done;
  }

 private:
  ConfigSources sources_;
  std::map<std::string, std::optional<std::string>> given_;
};

}  // namespace

std::unique_ptr<Command> make_serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace pitwall::cli

#include <csignal>
#include <cstdlib>
#include <future>

#include "server/app/server.hpp"
#include "server/base/stop_signals.hpp"
#include "server/cli/command.hpp"
#include "server/conformance/check.hpp"

namespace pitwall::cli {
namespace {

/// A stop signal that comes meanwhile drains the server, which by then may have work to finish.
std::unique_ptr<Server> start_server(const Config& config) {
  const DeferredStopSignals deferred;
  std::unique_ptr<Server> server = or_fail(Server::start(config));
  server->drain_on_signals();
  return server;
}

/// A thread that hangs in a call to the disk can never be joined, so the process then ends without
/// it. The next start goes on from the claims and the outbox, as it does after a crash.
void stop_server(std::unique_ptr<Server> server, const Config& config) {
  // The store waits for its writes and then for its syncs, and the other threads need a moment.
  const Duration patience = from_seconds(2 * config.disk_timeout_s) + std::chrono::seconds(5);
  const std::future<void> stopped = std::async(std::launch::async, [&server] { server.reset(); });
  if (stopped.wait_for(patience) == std::future_status::ready) return;
  // A log of its own, which writes the line as it is destroyed.
  Log(config.log_level, config.log_format)
      .error("exiting without a thread that hangs; the disk may have stalled");
  std::_Exit(static_cast<int>(Exit::done));
}

class ServeCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Run the server
It prints one line of JSON with its addresses once it is ready, and logs to stderr. SIGTERM or
SIGINT lets running matches finish, a second one aborts them, and SIGUSR1 leaves them for the
next start to resume.)");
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
    std::unique_ptr<Server> server = start_server(config);
    console.emit(JsonObject()
                     .add("event", "ready")
                     .add("listen", server->listen_address().text())
                     .add("web", server->web_address().text())
                     .add("admin", server->admin_address().text()));
    server->wait();
    stop_server(std::move(server), config);
    return Exit::done;
  }

 private:
  ConfigSources sources_;
  std::map<std::string, std::optional<std::string>> given_;
};

}  // namespace

std::unique_ptr<Command> make_serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace pitwall::cli

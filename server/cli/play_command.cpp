#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>

#include <array>
#include <csignal>

#include "server/app/server.hpp"
#include "server/cli/command.hpp"
#include "server/viewer/files.hpp"

namespace pitwall::cli {
namespace {

/// The page makes its links from its own address, so that must be one that others can reach.
std::string address_for_friends() {
  std::array<char, INET_ADDRSTRLEN> text{"127.0.0.1"};
  ifaddrs* all = nullptr;
  if (getifaddrs(&all) != 0) return text.data();
  for (const ifaddrs* each = all; each != nullptr; each = each->ifa_next) {
    const bool leads_out = (each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
    if (!leads_out || each->ifa_addr == nullptr || each->ifa_addr->sa_family != AF_INET) continue;
    const auto* address = reinterpret_cast<const sockaddr_in*>(each->ifa_addr);
    inet_ntop(AF_INET, &address->sin_addr, text.data(), text.size());
    break;
  }
  freeifaddrs(all);
  return text.data();
}

class PlayCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Serve the game, to race bots or friends in a browser
    pitwall play              # for yourself
    pitwall play --web :7780  # for friends on your network)");
    flags.text("--web", "HOST:PORT", address_,
               "Where to serve it; anyone who can reach that may play [127.0.0.1:7780, or a free "
               "port]");
    flags.text("--content", "DIR", content_, "More cars and tracks to choose from");
    flags.text("--replays", "DIR", replays_, "Where the replays go [replays]");
  }

  Exit run(Console& console) override {
    if (viewer_files().empty()) throw Failure(std::string(how_to_get_the_viewer));
    std::signal(SIGPIPE, SIG_IGN);
    const std::unique_ptr<Server> server = start();
    server->drain_on_signals();
    Address address = server->web_address();
    if (address.host.empty() || address.host == "0.0.0.0" || address.host == "::") {
      address.host = address_for_friends();
    }
    const std::string url = "http://" + address.text() + "/play";
    console.report(JsonObject().add("event", "ready").add("url", url),
                   "Play at " + url + " (Ctrl-C stops it)");
    server->wait();
    return Exit::done;
  }

 private:
  [[nodiscard]] std::unique_ptr<Server> start() const {
    Config config;
    config.listen = config.admin = {"127.0.0.1", 0};
    config.content = content_;
    config.replays = replays_;
    config.origins["content"] = {"--content", true};
    config.origins["replays"] = {"--replays", true};
    config.log_level = "warn";
    config.open_lobby = true;
    config.drain_grace_s = 0;
    // The browser shares this host, and would leave no idle time in which to load a match.
    config.paced_first = false;
    if (address_) {
      config.web = or_fail_at("--web", Address::parse(*address_));
      // A link may name this host as the player's own address bar does.
      config.allowed_hosts = {config.web.host};
      config.origins["web"] = {"--web", true};
      return or_fail(Server::start(config));
    }
    // The usual port comes first, because a browser keeps its garage by the address.
    if (auto server = Server::start(config)) return *std::move(server);
    config.web.port = 0;
    return or_fail(Server::start(config));
  }

  std::optional<std::string> address_;
  std::string content_;
  std::string replays_ = "replays";
};

}  // namespace

std::unique_ptr<Command> make_play_command() { return std::make_unique<PlayCommand>(); }

}  // namespace pitwall::cli

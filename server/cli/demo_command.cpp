#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <thread>

#include "server/app/server.hpp"
#include "server/cli/results.hpp"
#include "server/cli/rules_flag.hpp"
#include "server/cli/verdict.hpp"
#include "server/config/secrets.hpp"
#include "server/hosting/match_order.hpp"
#include "server/load/remote_bot.hpp"
#include "server/storage/reports.hpp"
#include "server/storage/state_folder.hpp"
#include "server/viewer/files.hpp"

namespace pitwall::cli {
namespace {

constexpr std::uint32_t demo_seats = 8;
constexpr std::uint32_t demo_laps = 1;

Bot play_demo_seat(const Address& server, const std::string& ticket) {
  Bot bot(Client({.ticket = ticket, .mode = ClientOptions::Mode::confirm, .datagrams = true}),
          std::nullopt);
  or_fail(play_remotely(bot, server));
  if (bot.client().phase() == Client::Phase::refused) {
    throw Failure("the server refused a bot: " + bot.client().rejection().detail, Exit::refused);
  }
  return bot;
}

/// The track as a line, with each seat's number where its car is.
std::string draw_progress(const MatchStatus& status) {
  constexpr std::size_t width = 50;
  std::string road(width + 1, '.');
  for (auto row = status.standings.rbegin(); row != status.standings.rend(); ++row) {
    const auto place = static_cast<std::size_t>(std::clamp(row->progress, 0.0, 1.0) * width);
    road[place] = static_cast<char>('0' + row->seat);
  }
  const Standing& leader = status.standings.front();
  return fmt::format("frame {:4}  |{}|  seat {} ({}) leads", status.frame, road, leader.seat,
                     status.car_names[leader.seat]);
}

std::string invitation(const Address& web, const std::string& ticket) {
  if (viewer_files().empty()) return "There is no picture: " + std::string(how_to_get_the_viewer);
  return fmt::format("Watch it in the viewer: http://{}/#watch={}", web.text(), ticket);
}

/// By the program's path, because after ./dev run it is not on the PATH.
std::string view_command_line(const std::string& replay) {
  std::error_code failure;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", failure);
  return fmt::format("{} view {}", failure ? "pitwall" : program.string(), replay);
}

class DemoCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Race 8 bots against a server over loopback, and verify the replay
It prints an address at which to watch the race.)");
    rules_.declare(flags);
    flags.choice("--pace", pace_, {"real", "fast"}, "At 60 frames a second, or unpaced [real]");
    flags.text("--replays", "DIR", replays_, "Where the replay goes [a new temporary folder]");
    flags.number("--seed", seed_, 0, UINT64_MAX, "Draws the grid and the bots' play [1]");
  }

  Exit run(Console& console) override {
    const Rules rules = rules_.load(console);
    const Config config = demo_config();
    // Before the server, so that on a failure the server goes first and sends the bots home.
    std::vector<std::future<Bot>> bots;
    const std::unique_ptr<Server> server = or_fail(Server::start(config));
    server->drain_on_signals();
    const std::shared_ptr<HostedMatch> match = create_match(*server, config, rules);
    const MatchRegistry::Tickets tickets = server->registry().issue_tickets(match->id());
    console.say(fmt::format("{} bots race {} lap of oval, against a server on {}", demo_seats,
                            demo_laps, server->listen_address().text()));
    if (pace_ == "real") console.say(invitation(server->web_address(), tickets.spectator));
    bots.reserve(tickets.seats.size());
    for (const std::string& ticket : tickets.seats) {
      bots.push_back(
          std::async(std::launch::async, play_demo_seat, server->listen_address(), ticket));
    }
    const MatchStatus status = watch(console, *match, bots);
    std::uint32_t checked = 0;
    std::uint32_t desyncs = 0;
    for (std::future<Bot>& playing : bots) {
      const Bot bot = playing.get();
      checked += bot.client().stats().hashes_checked;
      desyncs += bot.client().stats().desyncs;
    }
    if (status.state == MatchState::aborted) {
      throw Failure("the match was aborted: " + status.abort_reason, Exit::refused);
    }
    console.say("\n" + results_table(status.standings, status.car_names, status.setup.seats));
    console.say(fmt::format("\nThe bots checked {} hashes, with {} desyncs", checked, desyncs));

    const std::string replay = server->replay_path(match->id());
    const Verification verification =
        verify_file(replay, {.trusted = or_fail(keys_trusted_by_user())});
    console.report(status_json(status)
                       .add("frames", status.frame)
                       .add("desyncs", desyncs)
                       .add("replay", replay)
                       .add("verdict", verdict_name(verification.verdict)),
                   describe_verdict(replay, verification));
    if (!viewer_files().empty()) console.say("See it again: " + view_command_line(replay));
    return desyncs > 0 ? Exit::refused : exit_for(verification.verdict);
  }

 private:
  [[nodiscard]] Config demo_config() const {
    Config config;
    config.listen = config.web = config.admin = {"127.0.0.1", 0};
    config.replays = replays_.empty() ? std::filesystem::temp_directory_path() /
                                            ("pitwall-demo-" + random_hex(4))
                                      : std::filesystem::path(replays_);
    config.log_level = "warn";
    config.open_lobby = false;
    config.drain_grace_s = 0;
    config.tick_threads = 1;
    config.paced_first = false;
    return config;
  }

  [[nodiscard]] std::shared_ptr<HostedMatch> create_match(Server& server, const Config& config,
                                                          const Rules& rules) const {
    const MatchOrder order{.seats = demo_seats,
                           .laps = demo_laps,
                           .seed = seed_,
                           .pace = pace_ == "fast" ? Pace::fast : Pace::real,
                           .inline_rules = rules};
    TrackCache tracks;
    const auto created = server.registry().create(or_fail(plan_match(order, config, tracks)));
    if (const auto* rejection = std::get_if<Rejection>(&created)) throw Failure(rejection->detail);
    return std::get<0>(created);
  }

  /// Shows a line for each second of the race, until it is over.
  static MatchStatus watch(Console& console, HostedMatch& match,
                           const std::vector<std::future<Bot>>& bots) {
    const auto has_stopped = [](const std::future<Bot>& bot) {
      return bot.wait_for(Duration::zero()) == std::future_status::ready;
    };
    for (std::uint32_t next_line = frames_per_second;;) {
      if (std::ranges::any_of(bots, has_stopped)) match.abort("a bot stopped early");
      MatchStatus status = match.status();
      if (status.over()) return status;
      if (status.frame >= next_line) {
        console.say(draw_progress(status));
        next_line = (status.frame / frames_per_second + 1) * frames_per_second;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(8));
    }
  }

  RulesFlag rules_;
  std::string pace_ = "real";
  std::string replays_;
  std::uint64_t seed_ = 1;
};

}  // namespace

std::unique_ptr<Command> make_demo_command() { return std::make_unique<DemoCommand>(); }

}  // namespace pitwall::cli

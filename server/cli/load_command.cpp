#include <fmt/core.h>

#include <algorithm>

#include "server/base/process.hpp"
#include "server/cli/command.hpp"
#include "server/config/config.hpp"
#include "server/content/content.hpp"
#include "server/load/child_server.hpp"
#include "server/load/load_trial.hpp"

namespace pitwall::cli {
namespace {

constexpr std::string_view load_heading =
    "matches  under 2 ms late  under 0.25 s lag  mean frame  tick load  server cores  memory  "
    "generator cores";

std::string load_row(const LoadFigures& step) {
  return fmt::format(
      "{:>7}  {:>14.2f}%  {:>15.2f}%  {:>7.3f} ms  {:>9.2f}  {:>12.2f}  {:>3.0f} MB  {:>15.2f}",
      step.matches, 100 * step.on_time, 100 * step.keeping_up, 1e3 * step.frame_mean_s,
      step.tick_load, step.server_cores, step.memory_bytes / 1e6, step.generator_cores);
}

std::string load_costs(const LoadFigures& step) {
  return fmt::format(
      "A match takes {:.1f} ms of CPU a second, so a core's time is {:.0f} matches. Each player is "
      "sent {:.1f} KB/s.{}",
      1e3 / step.matches_per_core(), step.matches_per_core(), step.sent_bytes_per_player_s / 1e3,
      step.bytes_per_match
          ? fmt::format(" Each further match takes {:.2f} MB.", *step.bytes_per_match / 1e6)
          : "");
}

/// Doubles while the server is far from its limit, then adds an eighth.
std::size_t next_load(const LoadFigures& step) {
  return step.matches +
         (step.tick_load < 0.3 ? step.matches : std::max<std::size_t>(1, step.matches / 8));
}

class LoadCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Find how many matches a host holds, with light clients in every seat
It starts a server as another process, and adds matches until over 1% of ticks begin more than 2
ms late, or find the simulation more than 0.25 s behind. The exit status is 1 if no step held.

With --json: holds, and steps, each with matches, held, ticks_under_2_ms_late,
ticks_under_250_ms_lag, matches_per_core, cpu_s_per_match_second, bytes_per_match and more.

    pitwall load --cores 1 --track jungle --play race)");
    flags.number("--matches", matches_, 1, 100'000,
                 "Measure only this many [more and more, until it falls behind]");
    flags.number("--seconds", seconds_, 1, 1'000'000, "How long to measure each load [10]");
    flags.text("--track", "NAME", plan_.track, "One that the server has [oval]");
    flags.choice("--play", play_, {"random", "race"},
                 "Press about once a second, or as bots did in the same race offline [random]");
    flags.number("--seats", plan_.seats, 1, 8, "Players in a match [8]");
    flags.number("--laps", laps_, 1, 99,
                 "A match that ends is replaced [5 of a known loop, else 1]");
    flags.number("--drops", plan_.drops_per_minute, 0, 6000,
                 "Cut this many clients a minute; three in four rejoin [0]");
    flags.toggle("--no-udp", no_udp_, "Use TCP or WebSocket alone");
    flags.number("--cores", cores_, 1, 1024, "Confine its own server to this many cores [all]");
    flags.text("--content", "DIR", content_, "More tracks for its own server");
    flags.text("--admin", "URL", admin_,
               "Load this server, with the token in PITWALL_ADMIN_TOKEN. The matches are real: "
               "they send webhooks and are uploaded [start its own]");
    flags.text("--connect", "URL", connect_, "Its player port [the address that it gives]");
    flags.text("--ca", "FILE", authorities_, "PEM authorities to trust for its TLS");
  }

  Exit run(Console& console) override {
    raise_descriptor_limit();
    plan_.datagrams = !no_udp_;
    plan_.laps = laps_ ? *laps_ : usual_laps();
    if (!connect_.empty()) plan_.connect = or_fail_at("--connect", Url::parse_game(connect_));
    if (!admin_.empty() && (cores_ > 0 || !content_.empty())) {
      throw Failure("--cores and --content are for its own server, so not with --admin");
    }
    if (play_ == "race") rehearse_races();
    const auto child = admin_.empty() ? or_fail(ChildServer::start(cores_, content_)) : nullptr;
    LoadTrial trial(child ? AdminClient{child->admin()} : given_admin(), plan_);

    console.say(load_heading);
    std::vector<LoadFigures> steps;
    for (std::size_t load = matches_.value_or(1);; load = next_load(steps.back())) {
      steps.push_back(trial.measure(load, std::chrono::seconds(seconds_)));
      console.say(load_row(steps.back()));
      if (matches_ || !steps.back().fault().empty()) break;
    }
    if (steps.back().failed_clients > 0)
      console.note("the last client to fail: " + trial.last_failure());
    return conclude(console, steps);
  }

 private:
  /// An open track has one lap, and a track that only the server knows may be open.
  [[nodiscard]] std::uint32_t usual_laps() const {
    const Result<TrackSpec> track = load_track(plan_.track, {.folder = content_, .paths = false});
    return track && track->closed ? 5 : 1;
  }

  void rehearse_races() {
    constexpr std::size_t most_races = 16;
    MatchOrder order{.track = plan_.track, .seats = plan_.seats, .laps = plan_.laps};
    while (plan_.rehearsals.size() < std::min(matches_.value_or(most_races), most_races)) {
      order.seed = plan_.rehearsals.size() + 1;
      plan_.rehearsals.push_back(or_fail_at("--play race", rehearse(order, content_)));
    }
  }

  [[nodiscard]] AdminClient given_admin() const {
    const bool has_scheme = admin_.find("://") != std::string::npos;
    return {or_fail_at("--admin", Url::parse_http(has_scheme ? admin_ : "http://" + admin_)),
            or_fail(load_config({.environment = read_environment()})).admin_token,
            or_fail(TlsTrust::load(authorities_))};
  }

  Exit conclude(Console& console, const std::vector<LoadFigures>& steps) const {
    JsonArray rows;
    const LoadFigures* best = nullptr;
    for (const LoadFigures& step : steps) {
      rows.add(step.json());
      if (step.fault().empty()) best = &step;
    }
    const LoadFigures& last = steps.back();
    if (best != nullptr) {
      console.say(fmt::format("It holds {} matches of {} players on {}.", best->matches,
                              plan_.seats, plan_.track));
    }
    if (best != &last) console.say(fmt::format("At {}, {}.", last.matches, last.fault()));
    if (last.running > 0) console.say(load_costs(best != nullptr ? *best : last));
    if (play_ == "race" && last.finished > 0) {
      console.say(
          fmt::format("Of {} races that finished, {} ended on the hash that they had offline.",
                      last.finished, last.as_rehearsed));
    }
    if (last.generator_cores > 0.8)
      console.note("this generator was near its own limit: run several");
    if (console.json()) {
      console.emit(
          JsonObject().add("holds", best != nullptr ? best->matches : 0).add("steps", rows));
    }
    return best != nullptr ? Exit::done : Exit::refused;
  }

  LoadPlan plan_;
  std::optional<std::size_t> matches_;
  std::optional<std::uint32_t> laps_;
  std::uint32_t seconds_ = 10;
  unsigned cores_ = 0;
  bool no_udp_ = false;
  std::string play_ = "random";
  std::string content_;
  std::string admin_;
  std::string connect_;
  std::string authorities_;
};

}  // namespace

std::unique_ptr<Command> make_load_command() { return std::make_unique<LoadCommand>(); }

}  // namespace pitwall::cli

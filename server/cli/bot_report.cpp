#include "server/cli/bot_report.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "server/base/text.hpp"
#include "server/cli/results.hpp"
#include "server/storage/reports.hpp"

namespace pitwall::cli {
namespace {

JsonObject network_json(const Client& client, const BotWatch& watch) {
  const ClientStats& stats = client.stats();
  const auto tenths = [](double value) { return std::round(value * 10) / 10; };
  JsonObject json;
  return json.add("udp", watch.used_udp)
      .add("round_trip_ms", tenths(stats.round_trip_s * 1000))
      .add("longest_lead_frames", tenths(watch.longest_lead_frames))
      .add("inputs", stats.inputs_applied)
      .add("sent_inputs", stats.inputs_sent)
      .add("late_inputs", stats.inputs_late)
      .add("refused_inputs", stats.inputs_refused)
      .add("unanswered_frames",
           stats.inputs_waiting == 0 ? 0 : std::max(client.frame() - watch.answered_frame, 1U))
      .add("rollbacks", stats.rollbacks)
      .add("snapshots", stats.snapshots)
      .add("rejoins", watch.traffic.rejoins)
      .add("pauses", watch.pauses)
      .add("longest_rejoin_ms", tenths(to_seconds(watch.traffic.longest_rejoin) * 1000))
      .add("bytes_received", watch.traffic.bytes_received)
      .add("bytes_sent", watch.traffic.bytes_sent);
}

/// By the bot's own simulation, unless it was away for the last frames.
std::optional<MatchEnd> result_seen_by(const Client& client) {
  if (client.race() == nullptr) {
    return client.end().standings.empty() ? std::nullopt : std::optional(client.end());
  }
  const Race& race = *client.race();
  if (race.frame() < client.end().frames) return client.end();
  return MatchEnd{.frames = race.frame(), .hash = race.hash(), .standings = race.standings()};
}

void report_results(Console& console, const Client& client, const MatchEnd& result,
                    JsonObject& json) {
  const auto names = car_names(*client.race_setup());
  json.add("results",
           match_results_json(result.standings, names, client.setup().seats, client.end().seats));
  console.say(results_table(result.standings, names, client.setup().seats));
}

/// For a bot that came back after the end with nothing loaded, and so knows no cars or players.
void report_ranks(Console& console, const MatchEnd& result, JsonObject& json) {
  JsonArray rows;
  for (const Standing& row : result.standings) {
    rows.add(JsonObject()
                 .add("seat", row.seat)
                 .add("rank", rank_or_null(row.rank))
                 .add("status", status_name(row.status))
                 .add("time_s", row.time_s));
    const std::string rank = rank_or_null(row.rank) ? fmt::format("Rank {}", row.rank) : "No rank";
    console.say(fmt::format("{}: seat {}, {}", rank, row.seat, status_name(row.status)));
  }
  json.add("results", rows);
}

}  // namespace

void BotWatch::look(Console& console, const Client& client) {
  const Welcome& welcome = client.welcome();
  if (!welcome.match_id.empty() && !std::exchange(seated, true)) {
    const std::string role =
        welcome.spectator ? "Watching" : fmt::format("Seat {} in", welcome.seat);
    console.say(role + " match " + printable(welcome.match_id));
  }
  if (client.phase() == Client::Phase::racing && !std::exchange(racing, true))
    console.say("Racing");
  if (std::exchange(connection, client.connection()) != client.connection() && !client.done()) {
    constexpr std::array words{"connected", "reconnecting", "paused"};
    console.note(fmt::format("pitwall: {}", words[static_cast<std::size_t>(connection)]));
    if (connection == Client::Connection::paused) ++pauses;
  }
  const ClientStats& stats = client.stats();
  const std::uint32_t answered = stats.inputs_applied + stats.inputs_refused;
  if (std::exchange(answers, answered) != answered || stats.inputs_waiting == 0)
    answered_frame = client.frame();
  used_udp = used_udp || client.stats().datagrams_work;
  longest_lead_frames = std::max(longest_lead_frames, client.stats().lead_frames);
}

Exit report_rejection(Console& console, const Rejection& rejection) {
  const std::string message = "the server refused: " + rejection.detail;
  console.note("pitwall: " + printable(message));
  JsonArray mismatches;
  for (const auto& [name, server, client] : rejection.mismatches) {
    mismatches.add(JsonObject().add("name", name).add("server", server).add("client", client));
  }
  if (console.json()) {
    console.emit(JsonObject()
                     .add("error", message)
                     .add("reason", rejection.reason)
                     .add("mismatches", mismatches));
  }
  return Exit::refused;
}

Exit report_play(Console& console, const Client& client, const BotWatch& watch) {
  const std::optional<MatchEnd> result = result_seen_by(client);
  const bool finished = client.end().outcome == Outcome::finished;
  if (!finished) console.note("pitwall: the match was aborted: " + printable(client.end().reason));
  JsonObject json;
  json.add("match", client.welcome().match_id)
      .add("seat", client.welcome().spectator ? std::nullopt : std::optional(client.welcome().seat))
      .add("state", finished ? "finished" : "aborted");
  if (!finished) json.add("reason", client.end().reason);
  json.add("frames", result ? result->frames : 0)
      .add("hash", result ? std::optional(hash_to_hex(result->hash)) : std::nullopt)
      .add("hashes_checked", client.stats().hashes_checked)
      .add("desyncs", client.stats().desyncs)
      .add("network", network_json(client, watch));
  if (result) {
    client.race() != nullptr ? report_results(console, client, *result, json)
                             : report_ranks(console, *result, json);
    console.say(fmt::format("{} frames, hash {}; {} hashes checked, {} desyncs", result->frames,
                            hash_to_hex(result->hash), client.stats().hashes_checked,
                            client.stats().desyncs));
  }
  if (console.json()) console.emit(json);
  return finished && client.stats().desyncs == 0 ? Exit::done : Exit::refused;
}

}  // namespace pitwall::cli

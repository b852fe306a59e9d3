#include "server/dispute/dispute.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "server/dispute/story_summary.hpp"
#include "server/dispute/wording.hpp"
#include "server/storage/reports.hpp"

namespace pitwall {
namespace {

const Standing& standing_in(const std::vector<Standing>& standings, std::uint8_t seat) {
  return *std::ranges::find(standings, seat, &Standing::seat);
}

std::string start_words(std::uint64_t unix_ms) {
  const auto seconds = static_cast<std::time_t>(unix_ms / 1000);
  std::tm utc{};
  if (unix_ms == 0 || gmtime_r(&seconds, &utc) == nullptr) return {};
  return fmt::format(", begun {}-{:02}-{:02} {:02}:{:02}:{:02} UTC", 1900LL + utc.tm_year,
                     utc.tm_mon + 1, utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec);
}

std::string verdict_words(const Verification& verification) {
  if (verification.verdict == Verdict::holds) {
    return "The replay holds: simulated again, its inputs give its result.";
  }
  if (verification.verdict == Verdict::untrusted) {
    return fmt::format(
        "The replay is UNTRUSTED: {}. Anyone could have made it, so this story is "
        "no evidence of a match.",
        verification.reason);
  }
  return fmt::format("The replay is incomplete, and holds for its {}: {}.",
                     counted(verification.frames, "frame"), verification.reason);
}

}  // namespace

std::string Dispute::title() const {
  const MatchSetup& setup = replay.header.setup;
  const std::string& player = setup.seats[story.seat].player_id;
  return fmt::format("The race of {}{}{}", player.empty() ? "" : "player " + player + " in ",
                     seat_words(replay.setup, story.seat),
                     setup.match_id.empty() ? "" : ", match " + setup.match_id);
}

std::vector<std::string> Dispute::preamble() const {
  const RaceSetup& setup = replay.setup;
  std::vector lines{
      fmt::format("{} on {}, {}{}{}.", counted(setup.cars.size(), "car"), setup.track.name,
                  counted(setup.laps, "lap"),
                  setup.rounds > 1 ? " in each of " + counted(setup.rounds, "round") : "",
                  start_words(replay.header.started_unix_ms))};
  if (const auto& baked = replay.header.setup.rules) {
    lines.front() +=
        fmt::format(" The rules are \"{}\" (sha256 {:.16}).", setup.rules.name, to_hex(baked->id));
  }
  lines.push_back(verdict_words(verification));
  if (verification.verdict != Verdict::untrusted) {
    lines.push_back("It is " + signer_words(verification) + '.');
  }
  if (verification.receipts)
    lines.push_back("It bears out " + counted(*verification.receipts, "receipt") + '.');
  if (verification.abort_reason) {
    lines.push_back("The match was aborted: " + *verification.abort_reason + '.');
  }
  return lines;
}

std::string Dispute::timeline_title() const {
  return fmt::format("Frames {} to {}", story.range.from, std::min(story.range.to, replay.frames));
}

std::string Dispute::what_if_outcome() const {
  if (what_if->standings == story.standings) return "The result would be the same.";
  return fmt::format("The car would be {}. In truth it was {}.",
                     standing_words(standing_in(what_if->standings, story.seat)),
                     standing_words(standing_in(story.standings, story.seat)));
}

TextTable Dispute::what_if_table() const {
  TextTable rows{{"car", "what happened", "what if"}};
  for (const Standing& real : story.standings) {
    rows.push_back({seat_words(replay.setup, real.seat), standing_words(real),
                    standing_words(standing_in(what_if->standings, real.seat))});
  }
  return rows;
}

JsonObject Dispute::json() const {
  const auto strings = [](const std::vector<std::string>& lines) {
    JsonArray array;
    for (const std::string& line : lines) array.add(line);
    return array;
  };
  const std::vector<SeatSetup>& seats = replay.header.setup.seats;
  JsonObject object = verification_json(
      verification, JsonObject().add("file", file).add("sha256", to_hex(file_sha256)));
  object.add("seat", story.seat).add("car", replay.setup.cars[story.seat].name);
  if (!seats[story.seat].player_id.empty()) object.add("player_id", seats[story.seat].player_id);
  object.add("from", story.range.from)
      .add("to", std::min(story.range.to, replay.frames))
      .add("summary", strings(story.summary))
      .add("finish", story.finish);
  std::array<JsonArray, topic_names.size()> topics;
  for (const Moment& moment : story.moments) {
    topics[static_cast<std::size_t>(moment.topic)].add(
        JsonObject(moment.facts).add("text", moment.text));
  }
  for (std::size_t i = 0; i < topics.size(); ++i) object.add(topic_names[i], topics[i]);
  if (!what_if) return object;
  return object.add(
      "what_if", JsonObject()
                     .add("happened", false)
                     .add("changes", strings(what_if->changes))
                     .add("outcome", what_if_outcome())
                     .add("frames", what_if->frames)
                     .add("results", match_results_json(what_if->standings, verification.car_names,
                                                        seats, what_if->seats)));
}

}  // namespace pitwall

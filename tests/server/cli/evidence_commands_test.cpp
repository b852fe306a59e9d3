#include <nlohmann/json.hpp>

#include "server/base/files.hpp"
#include "server/dispute/story_summary.hpp"
#include "server/storage/state_folder.hpp"
#include "tests/protocol/played_sprint.hpp"
#include "tests/server/cli/run.hpp"

namespace pitwall {
namespace {

using Catch::Contains;
using samples::must;
using samples::PlayedSprint;
using testing::contents_of;
using testing::ProgramRun;
using CommandLine = std::vector<std::string>;

struct EvidenceRig : testing::Scratch {
  EvidenceRig() {
    REQUIRE_FALSE(must(StateFolder::of_user()).trust(samples::sprint_key().public_key()));
  }

  std::string save(const std::string& name, const std::vector<ReplayRecord>& records) const {
    REQUIRE_FALSE(write_file(path(name), encode_replay(records, samples::sprint_key())));
    return path(name);
  }

  static nlohmann::json json_of(CommandLine arguments) {
    arguments.emplace_back("--json");
    return nlohmann::json::parse(testing::output_of(std::move(arguments)));
  }

  static std::string refusal_of(CommandLine arguments) {
    const ProgramRun run(std::move(arguments));
    CHECK(run.status == 2);
    return run.err;
  }

  const PlayedSprint played{samples::sprint_presses()};
  const std::string replay = save("m1.pwr", played.records);
  const std::string key = to_hex(samples::sprint_key().public_key());
};

TEST_CASE_METHOD(EvidenceRig, "Keys from keygen sign replays that verify after a rotation") {
  const nlohmann::json made = json_of({"keygen", path("new.key")});
  const std::string secret = contents_of(path("new.key"));
  CHECK_THAT(refusal_of({"keygen", path("new.key")}), Contains("never written over"));
  CHECK(contents_of(path("new.key")) == secret);
  CHECK(json_of({"keygen", "--public", path("new.key")})["key_id"] == made["key_id"]);
  testing::output_of({"race", "--track", samples::content_folder / "sprint.track.json", "--cars",
                      "speed", "--record", path("a.pwr"), "--signing-key", path("new.key")});
  CHECK_THAT(ProgramRun({"verify", path("a.pwr")}).out, Contains("the signer was not checked"));

  const ProgramRun only_new({"verify", folder(), "--key", path("new.key.pub"), "--threads", "2"});
  CHECK(only_new.status == 1);
  CHECK_THAT(only_new.out, Catch::StartsWith(path("a.pwr") + ": holds") &&
                               Contains("m1.pwr: mismatch") && Contains("holds: 1, mismatch: 1"));
  CHECK(ProgramRun({"verify", folder(), "--key", path("new.key.pub"), "--key", key}).status == 0);
  // As Notepad would save a list of both.
  const std::string ring =
      write("keys.txt", "\xef\xbb\xbf# ours\r\n" + key + "  # retired\r\n\r\n" +
                            contents_of(path("new.key.pub")));
  CHECK(ProgramRun({"verify", folder(), "--key", ring}).status == 0);
  // As `GET /v1/key` gives it, and as jq prints that.
  const nlohmann::json answer{{"key_id", "0123456789abcdef"}, {"public_key", key}};
  CHECK(ProgramRun({"verify", replay, "--key", answer.dump()}).status == 0);
  CHECK(ProgramRun({"verify", path("a.pwr"), "--key", answer.dump()}).status == 1);
  const std::string answers =
      write("key.json", answer.dump(2) + "\n" + contents_of(path("new.key.pub")));
  CHECK(ProgramRun({"verify", folder(), "--key", answers}).status == 0);
  CHECK_THAT(refusal_of({"verify", replay, "--key", write("401.json", R"({"error":"no token"})")}),
             Contains("line 1: not an Ed25519 public key"));

  CHECK_THAT(refusal_of({"verify", replay, "--key", ""}), Contains("--key"));
  CHECK_THAT(refusal_of({"verify", replay, "--key", write("none", "\n")}), Contains("no key"));
  CHECK_THAT(refusal_of({"verify", replay, "--key", made["key_id"]}), Contains("64 digits"));
  CHECK_THAT(refusal_of({"verify", replay, "--key", path("new.key")}), Contains("is a secret key"));
}

TEST_CASE_METHOD(EvidenceRig, "Verify holds a replay to a file of receipts") {
  REQUIRE_FALSE(write_file(path("kept"), played.receipts));
  CHECK(json_of({"verify", replay, "--receipts", path("kept")})["receipts"] == 3);
  const std::string remade = save("remade.pwr", PlayedSprint({}, 150).records);
  CHECK(ProgramRun({"verify", remade, "--key", key}).status == 0);
  CHECK(ProgramRun({"verify", remade, "--key", key, "--receipts", path("kept")}).status == 1);
  CHECK_THAT(refusal_of({"verify", replay, "--receipts", replay}),
             Contains("not a Pitwall receipt"));
}

TEST_CASE_METHOD(EvidenceRig, "A huge file is refused without being read") {
  std::filesystem::resize_file(replay, std::uintmax_t{1} << 36);
  const ProgramRun run({"verify", replay});
  CHECK(run.status == 2);
  CHECK_THAT(run.out, Contains("larger than the limit"));
}

TEST_CASE_METHOD(EvidenceRig, "A dispute says when each press came and why it did nothing") {
  const std::string words =
      testing::output_of({"dispute", replay, "--player", "ada", "--key", key});
  CHECK_THAT(words,
             Contains("because the light was not yet green") &&
                 Contains("asked for frame 197 and arrived 4 ms into frame 200, 3 frames late") &&
                 Contains("because the last use was too recent") && Contains("48 ms") &&
                 Contains("as expected") && !Contains("bob"));

  const nlohmann::json story =
      json_of({"dispute", replay, "--seat", "0", "--from", "200", "--to", "209"});
  REQUIRE(story["inputs"].size() == 1);
  CHECK(story["inputs"][0]["frame"] == 200);
  CHECK(story["inputs"][0]["effect"] == "acted");
  const auto time_of = [&](int seat) {
    return std::ranges::find(played.end.standings, seat, &Standing::seat)->time_s.value();
  };
  CHECK(story["finish"]["time_s"] == time_of(0));
  CHECK(story["finish"]["gaps"][0]["behind_s"] == Approx(time_of(0) - time_of(1)).margin(1e-9));

  CHECK_THAT(refusal_of({"dispute", replay}), Contains("--seat or --player"));
  CHECK_THAT(refusal_of({"dispute", replay, "--seat", "2"}), Contains("has 2 seats"));
  CHECK_THAT(refusal_of({"dispute", replay, "--player", "eve"}), Contains("ada, bob"));
  CHECK_THAT(refusal_of({"dispute", replay, "--seat", "0", "--html", replay}), Contains("itself"));
}

TEST_CASE_METHOD(EvidenceRig, "A dispute names who dealt each hit") {
  const nlohmann::json race =
      json_of({"race", "--track", "oval", "--cars", "heavy,control,speed,control", "--record",
               path("brawl.pwr")});
  const auto& events = race["events"];
  const auto hit = std::find_if(events.begin(), events.end(), [](const auto& event) {
    return event["event"] == "hit" && event.contains("by");
  });
  REQUIRE(hit != events.end());
  const std::string frame = (*hit)["frame"].dump();
  const auto told_to = [&](const char* whom) {
    return testing::output_of({"dispute", path("brawl.pwr"), "--seat", (*hit)[whom].dump(),
                               "--from", frame, "--to", frame});
  };
  CHECK_THAT(told_to("seat"), Contains("Hit by seat " + (*hit)["by"].dump()));
  CHECK_THAT(told_to("by"), Contains("Dealt") && Contains("of seat " + (*hit)["seat"].dump()));
}

TEST_CASE_METHOD(EvidenceRig, "A dispute tells a car that crossed first how a penalty beat it") {
  Story story{.standings = {{1, 1, RacerStatus::finished, 11.25},
                            {0, 2, RacerStatus::finished, 13.249, 1, 1, 1}}};
  summarize_story(must(load_replay(must(read_file(replay)))), story);
  CHECK_THAT(story.summary.at(0),
             Contains("crossed the line at 11.249 s, and 1 respawn added 2 s"));
  CHECK_THAT(story.summary.at(1), Contains("1.999 s behind seat 1") && Contains("0.001 s ahead"));
}

TEST_CASE_METHOD(EvidenceRig,
                 "A dispute's summary has the respawns of a car with no one crossing") {
  Replay loaded = must(load_replay(must(read_file(replay))));
  Story story{.standings = {{0, 1, RacerStatus::disabled, std::nullopt, 0, 0.5, 3}},
              .respawns_by_round = {{0, 2}, {2, 1}}};
  loaded.setup.rounds = GENERATE(1U, 3U);
  summarize_story(loaded, story);
  CHECK_THAT(story.summary.at(0),
             Contains(loaded.setup.rounds == 1
                          ? "It had 3 respawns, with 6 s of penalties."
                          : "3 respawns, with 6 s of penalties: 2 in round 1, 1 in round 3."));
}

TEST_CASE_METHOD(EvidenceRig, "A what-if gives the race that those inputs would have") {
  std::vector<samples::Press> presses = samples::sprint_presses();
  std::string change;
  SECTION("moved") {
    change = GENERATE("move:boost@200:197", "on-time");
    presses[1].frame = presses[1].arrival.frame = 197;
  }
  SECTION("removed") {
    change = "remove:boost@200";
    presses.erase(presses.begin() + 1);
  }
  SECTION("added") {
    change = "add:boost@185";
    presses.push_back({185, 185});
  }
  const MatchEnd other = PlayedSprint(presses).end;
  REQUIRE(other.standings != played.end.standings);
  const nlohmann::json story = json_of({"dispute", replay, "--seat", "0", "--what-if", change});
  CHECK(story["what_if"]["happened"] == false);
  CHECK(story["hash"] == hash_to_hex(played.end.hash));
  for (std::size_t i = 0; i < 2; ++i) {
    CHECK(story["what_if"]["results"][i]["time_s"] == other.standings[i].time_s.value());
  }
}

TEST_CASE_METHOD(EvidenceRig, "A what-if that makes no sense says what would") {
  const auto refusal = [&](const char* change) {
    return refusal_of({"dispute", replay, "--seat", "0", "--what-if", change});
  };
  CHECK_THAT(refusal("remove:boost@199"), Contains("the nearest is on frame 200"));
  CHECK_THAT(refusal("add:bost@200"), Contains("\"boost\""));
  CHECK_THAT(refusal("move:boost@200"), Contains("NEW_FRAME"));
  CHECK_THAT(refusal("add:boost@99999"), Contains("the replay has only"));
}

TEST_CASE_METHOD(EvidenceRig, "A dispute's page stands alone and keeps a player's id as text") {
  const std::string hostile = "<script>alert(1)</script>\nResult: 1st";
  const std::string file =
      save("x.pwr", PlayedSprint(samples::sprint_presses(), 220, hostile).records);
  const std::string words = testing::output_of(
      {"dispute", file, "--seat", "0", "--html", path("x.html"), "--what-if", "on-time"});
  CHECK_THAT(words, !Contains("\nResult: 1st") && Contains("this is not what happened"));
  CHECK_THAT(contents_of(path("x.html")),
             !Contains("<script") && !Contains("://") && Contains("&lt;script&gt;") &&
                 Contains("3 frames late") && Contains("this is not what happened") &&
                 Contains(key));
}

TEST_CASE_METHOD(EvidenceRig, "A dispute tells no story from a replay that does not hold") {
  std::vector<ReplayRecord> records = played.records;
  std::get<MatchEnd>(records.back()).standings[0].time_s = 1;
  const ProgramRun forged(
      {"dispute", save("f.pwr", records), "--seat", "0", "--html", path("f.html")});
  CHECK(forged.status == 1);
  CHECK_THAT(forged.out, !Contains("boost"));
  CHECK_FALSE(exists(folder() / "f.html"));
  records.pop_back();
  const ProgramRun cut({"dispute", save("c.pwr", records), "--seat", "0"});
  CHECK(cut.status == 3);
  CHECK_THAT(cut.out, Contains("incomplete") && Contains("boost"));
}

TEST_CASE_METHOD(EvidenceRig, "Inspect prints a replay of any physics and exports telemetry") {
  std::vector<ReplayRecord> records = played.records;
  std::get<ReplayHeader>(records[0]).setup.physics_version = 99;
  const nlohmann::json contents = json_of({"inspect", save("later.pwr", records)});
  CHECK(contents["signers"][0]["public_key"] == key);
  CHECK(contents["seats"][1]["player_id"] == "bob");
  CHECK(contents["inputs"][1]["asked_frame"] == 197);
  CHECK(contents["notes"][1]["round_trip_ms"] == 48);
  CHECK(contents["end"]["hash"] == hash_to_hex(played.end.hash));

  std::istringstream csv(testing::output_of(
      {"inspect", replay, "--csv", "--seat", "0", "--from", "200", "--to", "201"}));
  std::vector<std::vector<std::string>> rows;
  for (std::string line; std::getline(csv, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
    CHECK(rows.back().size() == rows[0].size());
  }
  REQUIRE(rows.size() == 3);
  const auto charge = std::ranges::find(rows[0], "charge") - rows[0].begin();
  CHECK(std::stoi(rows[1].at(charge)) > std::stoi(rows[2].at(charge)));
}

}  // namespace
}  // namespace pitwall

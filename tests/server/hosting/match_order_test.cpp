#include "server/hosting/match_order.hpp"

#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using samples::must;

Result<MatchPlan> plan_from(std::string_view json) {
  const Result<MatchOrder> order = parse_match_order(json);
  if (!order) return order.error();
  Config config;
  config.content = samples::content_folder;
  TrackCache tracks;
  return plan_match(*order, config, tracks);
}

TEST_CASE("An order seats its players first and the server's bots after them") {
  const MatchPlan plan = must(plan_from(R"({"track": "oval", "seats": 3, "bots": 1, "laps": 2,
      "seed": 9007199254740991, "pace": "fast", "physics_version": 2,
      "players": [{"player_id": "ann", "car": "speed"}, {}]})"));
  CHECK(std::tuple(plan.laps, plan.seed, plan.pace) ==
        std::tuple(2U, (1ULL << 53) - 1, Pace::fast));
  REQUIRE(plan.seats.size() == 3);
  CHECK(plan.seats[0].player_id == "ann");
  CHECK(plan.seats[0].car.name == "speed");
  CHECK(plan.seats[0].car_is_fixed);
  CHECK_FALSE((plan.seats[1].car_is_fixed || plan.seats[1].bot));
  CHECK(plan.seats[2].bot);
}

TEST_CASE("An order sets the strength of all its bots, and of one") {
  const MatchPlan plan = must(plan_from(R"({"seats": 2, "bots": 2, "bot_strength": "novice",
      "players": [{}, {"bot_strength": "amateur"}]})"));
  CHECK(lineup_of(plan).bot_strengths == std::vector{BotStrength::novice, BotStrength::amateur});
  CHECK(must(plan_from("{}")).seats[0].bot_strength == BotStrength::expert);
  CHECK_THAT(plan_from(R"({"bot_strength": "expret"})").error().message(),
             Catch::Contains("bot_strength") && Catch::Contains("expert"));
}

TEST_CASE("An order sets the rules, the grid and the bots' cars") {
  const MatchPlan plan = must(plan_from(R"({"seats": 3, "bots": 2, "grid": [2, 0, 1],
      "rules": {"name": "light", "class": {"max_mass": 0.3}},
      "players": [{}, {"car": "speed"}, {"car": "control"}]})"));
  CHECK(plan.seats[0].car.name == "control");
  CHECK(std::tuple(plan.seats[1].bot, plan.seats[1].car.name) == std::tuple(true, "speed"));
  const Race race = must(build_race(lineup_of(plan)));
  CHECK(race.rules().name == "light");
  CHECK(race.grid_slot(2) == 0);
  CHECK(must(plan_from("{}")).rules->name == "battle");

  const auto heavy = bake_car(must(load_car("heavy")));
  CHECK_THAT(inspect_car(heavy, *plan.rules).error().message(),
             Catch::Contains("class of \"light\""));
  CHECK_FALSE(find_car("heavy", {}, *plan.rules));
}

TEST_CASE("An order's rules and grid are refused by field, and open no file") {
  const std::string file = PITWALL_SOURCE_DIR "/examples/children.rules.json";
  const auto [json, words] = GENERATE_COPY(table<std::string, std::string>({
      {R"({"rules": "../children.rules.json"})", "rules: unknown rules"},
      {R"({"rules": {"base": ")" + file + "\"}}", "rules.base: unknown rules"},
      {R"({"rules": {"respawn": {"penalty_s": -1}}})", "rules.respawn.penalty_s: "},
      {R"({"rules": {"class": {"max_mass": 0.3}}, "players": [{"car": "heavy"}, {}]})",
       "players[0].car: "},
      {R"({"rules": {"class": {"max_mass": 0.1}}})", "no built-in car may race"},
      {R"({"rules": {"teams": [{"name": "a", "seats": [0]}]}})", "seat 1 is in no team"},
      {R"({"grid": [0, 0]})", "grid: must list each"},
      {R"({"grid": [0, 2]})", "grid[1]: "},
  }));
  const Result<MatchPlan> plan = plan_from(json);
  REQUIRE_FALSE(plan);
  CHECK_THAT(plan.error().message(), Catch::Contains(words));
}

TEST_CASE("Matches on one track share it while any lasts and race as on their own copy") {
  const MatchOrder order{.track = GENERATE("oval", "urban"), .seed = 3};
  TrackCache tracks;
  std::weak_ptr<const PavedTrack> cached;
  {
    const MatchPlan first = must(plan_match(order, {}, tracks));
    const MatchPlan second = must(plan_match(order, {}, tracks));
    cached = first.paved_track;
    REQUIRE(first.paved_track != nullptr);
    CHECK(second.paved_track == first.paved_track);
    CHECK(second.track.content.bytes().data() == first.track.content.bytes().data());
    CHECK(must(plan_match({.track = "snowy"}, {}, tracks)).paved_track != first.paved_track);

    Lineup lineup = lineup_of(first);
    Race shared = must(build_race(lineup));
    lineup.paved_track = nullptr;
    Race own = must(build_race(lineup));
    CHECK(shared.snapshot().config == own.snapshot().config);
    for (int frame = 0; frame < 600; ++frame) {
      shared.step({});
      own.step({});
    }
    CHECK(shared.hash() == own.hash());
  }
  CHECK(cached.expired());
}

TEST_CASE("An order that differs from one that was built is tried itself") {
  Config config;
  config.content = samples::content_folder;
  TrackCache tracks;
  const MatchPlan plan = must(plan_match({.track = "sprint", .seats = 4}, config, tracks));
  CHECK(tracks.has_built(key_of(lineup_of(plan).setup)));
  CHECK(plan.seats[3].car.content.bytes().data() == plan.seats[0].car.content.bytes().data());
  for (int attempt = 0; attempt < 2; ++attempt) {
    CHECK_FALSE(plan_match({.track = "sprint", .seats = 4, .laps = 2}, config, tracks));
  }
}

TEST_CASE("An order that was saved on Windows reads like any other") {
  using namespace std::string_view_literals;
  for (const std::string_view json : {"\xef\xbb\xbf{\r\n}\r\n"sv, "\xff\xfe{\0}\0"sv}) {
    CHECK(must(parse_match_order(json)).seats == 2);
  }
}

TEST_CASE("A bad order is refused by its field") {
  const auto [json, expected] = GENERATE(table<std::string, std::string>({
      {"", "body"},
      {"[]", "must be an object"},
      {R"({"seets": 2})", "did you mean \"seats\"?"},
      {R"({"seats": 9})", "seats: must be a whole number from 1 to 8"},
      {R"({"seats": 2, "bots": 3})", "bots: must be a whole number from 0 to 2"},
      {R"({"laps": "1"})", "laps: must be a number without quotes"},
      {R"({"seed": 9007199254740993})", "seed: must be a whole number"},
      {R"({"pace": "slow"})", "pace: \"slow\" is unknown"},
      {R"({"physics_version": 1})",
       "physics_version: this release opens replays of version 1 but races only version 2; leave "
       "the key out, and send clients that have not updated to a server of the older release"},
      {R"({"physics_version": 1001})",
       "physics_version: this release opens replays of version 1001"},
      {R"({"physics_version": 99})", "physics_version: this build lacks 99"},
      {R"({"players": [{}]})", "players: lists 1, but 2 seats are for players"},
      {R"({"players": [{}, {"car": "sped"}]})", "players[1].car: unknown car"},
      {R"({"track": "ovel"})", "did you mean \"oval\"?"},
      {R"({"track": "sprint", "laps": 2})", "laps: must be 1"},
      {R"({"track": "../content/sprint"})", "unknown track"},
      {R"({"track": "/etc/passwd"})", "unknown track"},
      {R"({"track": "file:///etc/passwd"})", "unknown track"},
      {R"({"track": {"route": 1}})", "track.route: must be a list"},
      {R"({"when_not_full": "bot"})", "did you mean \"bots\"?"},
      {R"({"spectator_delay_s": 121})", "spectator_delay_s: must be from 0 to 120"},
  }));
  CHECK_THAT(plan_from(json).error().message(), Catch::Contains(expected));
}

TEST_CASE("An order may hold its track and cars inline but they open no file") {
  const std::string track = testing::contents_of(testing::example_path("oval.track.json"));
  const std::string car = testing::contents_of(testing::example_path("plain.car.json"));
  const auto order = [](const std::string& with_track, const std::string& with_car) {
    return R"({"seats": 1, "track": )" + with_track + R"(, "players": [{"car": )" + with_car +
           "}]}";
  };
  const MatchPlan plan = must(plan_from(order(track, car)));
  CHECK(plan.seats[0].car_is_fixed);
  CHECK(plan.seats[0].car.content.ref() ==
        bake_car(must(load_car(testing::example_path("plain.car.json")))).ref());

  const std::string mesh = R"({"mesh": ")" + testing::example_path("plain.car.json") + "\"}";
  const std::string scenery =
      R"("bodies": [{"name": "a", "fixed": true, "shapes": [)" + mesh + "]}], ";
  for (const std::string& json :
       {order(testing::edited(track, "\"route\"", scenery + "\"route\""), car),
        order(track, testing::edited(car, "\"shapes\"", R"("look": "a.glb", "shapes")"))}) {
    CHECK_THAT(plan_from(json).error().message(), Catch::Contains("only a file on disk"));
  }

  Config strict;
  strict.max_car_bytes = 100;
  TrackCache tracks;
  CHECK_THAT(
      plan_match(must(parse_match_order(order(track, car))), strict, tracks).error().message(),
      Catch::Contains("max_car_bytes"));
}

TEST_CASE("A car that a player brings must be a car within the race limits") {
  CarSpec car = must(load_car("speed"));
  CHECK(must(inspect_car(bake_car(car))).name == "speed");
  CarSpec renamed = car;
  renamed.name = "\x1b[2J";
  CHECK_THAT(inspect_car(bake_car(renamed)).error().message(), Catch::Contains("printable"));
  car.parts[0].mass = 5;
  CHECK_FALSE(inspect_car(bake_car(car)));
  CHECK_FALSE(inspect_car(Content(Bytes(100, 1))));
}

}  // namespace
}  // namespace pitwall

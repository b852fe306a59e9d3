#include <catch2/catch.hpp>
#include <memory>

#include "pitwall/c/client.h"
#include "pitwall/c/readings.h"
#include "pitwall/c/replay.h"
#include "pitwall/c/zones.h"
#include "pitwall/client/client.hpp"
#include "pitwall/client/verifier.hpp"
#include "protocol/message.hpp"
#include "protocol/replay_recorder.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using ReplayHandle = std::unique_ptr<PitwallReplay, decltype(&pitwall_replay_free)>;
using ClientHandle = std::unique_ptr<PitwallClient, decltype(&pitwall_client_free)>;

ReplayHandle open_replay(const Bytes& file) {
  return {pitwall_replay_open(file.data(), file.size(), nullptr, 0), pitwall_replay_free};
}

ReplayHandle verified(const Bytes& file) {
  ReplayHandle replay = open_replay(file);
  while (pitwall_replay_verify(replay.get()) == PITWALL_VERDICT_PENDING) continue;
  return replay;
}

ClientHandle new_client() {
  return {pitwall_client_new("ticket", nullptr, 0), pitwall_client_free};
}

ClientHandle client_holding(std::span<const Content> content) {
  ClientHandle client = new_client();
  for (const Content& each : content) {
    pitwall_client_set(client.get(), PITWALL_OPTION_CONTENT, each.bytes().data(), each.ref().size);
  }
  return client;
}

void say_to(const ClientHandle& client, const Message& message) {
  const Bytes bytes = encode_message(message);
  pitwall_client_receive(client.get(), bytes.data(), bytes.size());
  pitwall_client_update(client.get(), 0);
}

template <class Item, class Handle, class... Leading>
std::vector<Item> list_all(auto list, Handle handle, Leading... leading) {
  std::vector<Item> items(list(handle, leading..., nullptr, sizeof(Item), 0));
  list(handle, leading..., items.data(), sizeof(Item), items.size());
  return items;
}

Vec3 from_c(PitwallVector v) { return {v.x, v.y, v.z}; }

/// Runs `race` for some frames, with these inputs on the green light.
Bytes record_race(const RaceSetup& setup, Race& race, std::uint32_t frames,
                  const std::vector<Input>& opening = {}) {
  ReplayRecorder recorder(setup);
  while (race.frame() < frames) {
    const std::vector<Input> inputs =
        race.frame() == samples::green_light ? opening : std::vector<Input>{};
    race.step(inputs);
    recorder.record_frame(race, inputs);
  }
  recorder.finish(race, "stopped");
  return encode_replay(recorder.take_records());
}

TEST_CASE("the C ABI gives each seat's parts and darts where the simulation has them") {
  RaceSetup setup = samples::sprint_setup(3);
  setup.cars[0] = samples::must(load_car("heavy"));
  Race race = samples::must(Race::create(setup));
  const ReplayHandle replay = verified(
      record_race(setup, race, samples::green_light + 1, {{2, Action::press, Skill::weapon}}));
  REQUIRE(pitwall_replay_seek(replay.get(), UINT32_MAX) == race.frame());

  const PitwallRace* shown = pitwall_replay_race(replay.get());
  const auto pieces = list_all<PitwallPiece>(pitwall_race_pieces, shown);
  const auto states = list_all<PitwallPieceState>(pitwall_race_piece_states, shown);
  std::vector<int> shooters;
  std::size_t parts = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].kind == PITWALL_PIECE_DART && states[i].visible)
      shooters.push_back(pieces[i].seat);
    if (pieces[i].part == PITWALL_NONE) continue;
    const Pose pose = race.world().part_pose(race.grid_slot(pieces[i].seat), pieces[i].part);
    CHECK(length(from_c(states[i].position) - pose.position) < 1e-6);
    CHECK(pitwall_race_text(shown, PITWALL_TEXT_PIECE_NAME, i) ==
          setup.cars[pieces[i].seat].parts[pieces[i].part].name);
    ++parts;
  }
  CHECK(parts == setup.cars[0].parts.size() + 2 * setup.cars[1].parts.size());
  CHECK(shooters == std::vector{2});

  const auto cars = list_all<PitwallCar>(pitwall_race_cars, shown);
  CHECK(cars[2].held == 1U << PITWALL_WEAPON);
  CHECK(cars[2].charge == race.skills(2).charge);
  CHECK(cars[0].charge == cars[0].full_charge);
}

TEST_CASE("the C ABI gives each seat's wheels and motor as the simulation reads them") {
  RaceSetup setup = samples::sprint_setup(2);
  setup.cars[0] = samples::must(load_car("kit"));
  setup.grid = {1, 0};
  Race race = samples::must(Race::create(setup));
  const ReplayHandle replay = verified(record_race(setup, race, samples::green_light + 10));
  pitwall_replay_seek(replay.get(), UINT32_MAX);
  const PitwallRace* shown = pitwall_replay_race(replay.get());
  const CarReadings expected = race.world().readings(1);

  const auto wheels = list_all<PitwallWheel>(pitwall_race_wheels, shown, 0U);
  REQUIRE(wheels.size() == expected.wheels.size());
  CHECK(wheels.back().part == static_cast<int>(expected.wheels.back().part));
  CHECK(wheels.back().speed_mps == static_cast<float>(expected.wheels.back().speed_mps));
  CHECK(wheels.back().load_n == static_cast<float>(expected.wheels.back().load_n));
  CHECK(pitwall_race_wheels(shown, 2, nullptr, 0, 0) == 0);

  const auto motors = list_all<PitwallMotor>(pitwall_race_motors, shown);
  CHECK(std::tuple(motors.at(0).electric, motors.at(1).electric) == std::tuple(1U, 0U));
  CHECK(motors[0].rpm > 0);
  CHECK(motors[0].rpm == static_cast<float>(expected.power.value().motor_rpm));
}

TEST_CASE("the C ABI gives a track's branches, gaps and places") {
  RaceSetup setup = samples::sprint_setup(1);
  setup.track = samples::must(load_track(PITWALL_SOURCE_DIR "/examples/detour.track.json"));
  Race race = samples::must(Race::create(setup));
  const ReplayHandle replay = verified(record_race(setup, race, 1));
  const PitwallRace* shown = pitwall_replay_race(replay.get());

  const auto route = list_all<PitwallSection>(pitwall_race_route, shown);
  const auto gap = std::ranges::find(route, 1U, &PitwallSection::gap);
  REQUIRE(gap != route.end());
  CHECK(gap->centre.z == -11);
  CHECK(gap->branch == PITWALL_NONE);
  CHECK(std::count_if(route.begin(), gap, [](const auto& cut) { return cut.open_right; }) > 0);
  CHECK(std::count_if(route.begin(), gap, [](const auto& cut) { return cut.open_left; }) == 0);

  const auto branch = list_all<PitwallSection>(pitwall_race_branches, shown);
  REQUIRE_FALSE(branch.empty());
  CHECK(branch.front().centre.z == -5);
  CHECK(branch.back().centre.z == -17);
  CHECK(branch.back().branch == 0);

  std::array<int, 3> declared{};
  for (const PitwallMark& mark : list_all<PitwallMark>(pitwall_race_marks, shown))
    declared.at(mark.kind) += static_cast<int>(mark.declared);
  CHECK(declared == std::array{3, 8, 3});
}

TEST_CASE("the C ABI gives a track's zones and gravity, and says which car is in which zone") {
  RaceSetup setup = samples::sprint_setup(2);
  setup.track.gravity = Vec3{0, -4, 0};
  setup.track.zones = {{"pit", RouteStretch{}, {.grip = 0.5, .recharge = 7}},
                       {"cloud", ZoneBox{{{0, 5, 0}}, {1, 2, 3}}, {.out = true}}};
  Race race = samples::must(Race::create(setup));
  const ReplayHandle replay = open_replay(record_race(setup, race, 0));
  const PitwallRace* shown = pitwall_replay_race(replay.get());

  const auto zones = list_all<PitwallZone>(pitwall_race_zones, shown);
  REQUIRE(zones.size() == 2);
  CHECK(pitwall_race_zone_name(shown, 0) == std::string("cloud"));
  CHECK(zones[0].out == 1);
  CHECK(zones[1].grip == 0.5F);
  CHECK(zones[1].recharge == 7);
  const auto cuts = list_all<PitwallZoneCut>(pitwall_race_zone_cuts, shown, 0U);
  REQUIRE(cuts.size() == 2);
  CHECK(from_c(cuts[1].position) == Vec3{0, 5, -1.5});
  CHECK(cuts[1].height == 2);
  PitwallVector gravity{};
  pitwall_race_gravity(shown, &gravity, sizeof gravity);
  CHECK(gravity.y == -4);
  CHECK(pitwall_race_in_zone(shown, 1, 0) == 0);
  CHECK(pitwall_race_in_zone(shown, 1, 1) == 1);

  CHECK(pitwall_race_in_zone(shown, 2, 1) == 0);
  CHECK(pitwall_race_in_zone(shown, 1, 2) == 0);
  CHECK(pitwall_race_zones(nullptr, nullptr, 0, 0) == 0);
  CHECK(pitwall_race_zone_name(shown, 2) == std::string());
}

TEST_CASE("each shape's triangles face outwards and enclose its volume") {
  const auto [shape, volume] = GENERATE(
      table<Shape, double>({{{{}, Box{{1, 2, 3}}}, 6},
                            {{{}, Sphere{1}}, 4 * pi / 3},
                            {{{{0, 1, 0}, rotation_by({0, 1, 0})}, Cylinder{1, 2}}, 2 * pi},
                            {{{}, Capsule{1, 2}}, 10 * pi / 3},
                            {{{},
                              Hull{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                   {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}}},
                             1.0 / 6}}));
  RaceSetup setup = samples::sprint_setup(1);
  setup.track.bodies = {{.name = "rock", .pose = {{9, 0, 0}}, .shapes = {shape}, .fixed = true}};
  Race race = samples::must(Race::create(setup));
  const ReplayHandle replay = open_replay(record_race(setup, race, 0));
  const auto vertices = list_all<PitwallVertex>(
      pitwall_race_mesh, pitwall_replay_race(replay.get()), 0U, PITWALL_MESH_LOOK);

  double enclosed = 0;
  double least_agreement = 1;
  for (std::size_t i = 0; i < vertices.size(); i += 3) {
    const Vec3 a = from_c(vertices[i].position);
    const Vec3 area =
        cross(from_c(vertices[i + 1].position) - a, from_c(vertices[i + 2].position) - a);
    enclosed += dot(a, area) / 6;
    least_agreement = std::min(least_agreement, dot(normalized(area), from_c(vertices[i].normal)));
  }
  CHECK(enclosed == Approx(volume).epsilon(0.03));
  CHECK(least_agreement > 0.9);
}

TEST_CASE("a caller's struct may be shorter or longer than the library's") {
  const ReplayHandle replay = open_replay(encode_replay(samples::record_sprint(0, 1)));
  const PitwallRace* race = pitwall_replay_race(replay.get());
  const auto cars = list_all<PitwallCar>(pitwall_race_cars, race);

  const std::size_t size = GENERATE(std::size_t{16}, sizeof(PitwallCar) + 16);
  Bytes memory(3 * size, 0xee);
  Bytes expected = memory;
  const std::uint32_t capacity = GENERATE(1, 3);
  for (std::size_t seat = 0; seat < std::min<std::size_t>(capacity, cars.size()); ++seat) {
    std::fill_n(&expected[seat * size], size, 0);
    std::copy_n(reinterpret_cast<const std::uint8_t*>(&cars[seat]),
                std::min(size, sizeof(PitwallCar)), &expected[seat * size]);
  }
  CHECK(pitwall_race_cars(race, reinterpret_cast<PitwallCar*>(memory.data()), size, capacity) == 2);
  CHECK(memory == expected);
}

TEST_CASE("a replay shows no frame that it has not verified") {
  std::vector<ReplayRecord> records = samples::record_sprint(200);
  CHECK(pitwall_replay_seek(open_replay(encode_replay(records)).get(), 100) == 0);
  CHECK(pitwall_replay_seek(verified(encode_replay(records)).get(), 250) == 250);

  for (ReplayRecord& record : records) {
    auto* frames = std::get_if<ReplayFrames>(&record);
    if (frames != nullptr && !frames->inputs.empty()) frames->inputs[0].input.skill = Skill::jump;
  }
  const ReplayHandle forged = verified(encode_replay(records));
  CHECK(pitwall_replay_verify(forged.get()) == PITWALL_VERDICT_MISMATCH);
  CHECK(pitwall_replay_seek(forged.get(), 250) == 200);
}

TEST_CASE("null handles and values out of range do no harm across the C ABI") {
  PitwallRaceState state{.frame = 7};
  pitwall_race_state(pitwall_client_race(nullptr, PITWALL_PREDICTED), &state, sizeof state);
  CHECK(state.frame == 0);
  CHECK(pitwall_client_new(nullptr, nullptr, 1U << 20) == nullptr);

  const ReplayHandle nothing = verified({});
  CHECK(pitwall_replay_verify(nothing.get()) == PITWALL_VERDICT_UNUSABLE);
  CHECK(pitwall_replay_race(nothing.get()) == nullptr);
  CHECK(*pitwall_replay_text(nothing.get(), PITWALL_TEXT_REASON, 0) != '\0');

  const ReplayHandle replay = open_replay(encode_replay(samples::record_sprint(0, 1)));
  const PitwallRace* race = pitwall_replay_race(replay.get());
  for (const std::int32_t wild : {-1, 256, INT32_MAX}) {
    CHECK(pitwall_race_mesh(race, wild, PITWALL_MESH_LOOK, nullptr, 0, 0) == 0);
    CHECK(*pitwall_race_text(race, PITWALL_TEXT_CAR_NAME, wild) == '\0');
    CHECK(*pitwall_race_text(race, wild, 0) == '\0');
    CHECK(*pitwall_name(wild, 0) == '\0');
    CHECK(*pitwall_name(PITWALL_NAMES_SKILL, wild) == '\0');
    CHECK(pitwall_client_set(new_client().get(), wild, nullptr, 0) == 0);
  }
}

TEST_CASE("a C client gives its output in pieces of any size and fails on nonsense") {
  const ClientHandle client = new_client();
  const Bytes nonsense(64, 0xff);
  CHECK(pitwall_client_set(client.get(), PITWALL_OPTION_BAKED_CAR, nonsense.data(), 64) == 0);

  Bytes output;
  std::array<std::uint8_t, 7> piece{};
  while (const std::uint32_t size = pitwall_client_take_output(client.get(), piece.data(), 7)) {
    output.insert(output.end(), piece.begin(), piece.begin() + size);
  }
  CHECK(output == Client({.ticket = "ticket"}).take_output());
  CHECK(pitwall_client_set(client.get(), PITWALL_OPTION_MATCH_ID, nonsense.data(), 1) == 0);

  pitwall_client_receive(client.get(), nonsense.data(), 64);
  pitwall_client_update(client.get(), 0);
  PitwallClientStatus status{};
  pitwall_client_status(client.get(), &status, sizeof status);
  CHECK(status.phase == PITWALL_PHASE_FAILED);
  CHECK(status.seat == PITWALL_NONE);
  CHECK(*pitwall_client_text(client.get(), PITWALL_TEXT_PROBLEM) != '\0');
}

TEST_CASE("a C client that was away at the end gives the server's result") {
  const RaceSetup setup = samples::sprint_setup(1);
  const std::array content{bake_track(setup.track), bake_car(setup.cars[0])};
  const ClientHandle client = client_holding(content);
  say_to(client, Welcome{"match"});
  say_to(client, MatchSetup{.track = content[0].ref(), .seats = {{content[1].ref()}}});
  say_to(client, Frames{0, 1});
  REQUIRE(pitwall_client_reconnect(client.get()) == 1);
  say_to(client, Welcome{"match"});
  say_to(client, MatchEnd{.frames = 900, .standings = {{.seat = 0, .rank = 1, .time_s = 12}}});

  const PitwallRace* race = pitwall_client_race(client.get(), PITWALL_CONFIRMED);
  CHECK(list_all<PitwallCar>(pitwall_race_cars, race).at(0).time_s == 12);
  PitwallRaceState state{};
  pitwall_race_state(race, &state, sizeof state);
  CHECK(state.over == 1);
}

TEST_CASE("a C client gives the lobby's roster, and then the match's own rules") {
  RaceSetup setup = samples::sprint_setup(1);
  setup.rules = {.name = "ours", .teams = {{"red", {0}}}};
  setup.rules.skills.boost.frames = 90;
  setup.rules.skills.weapon.enabled = false;
  const std::array content{bake_track(setup.track), bake_car(setup.cars[0]),
                           bake_rules(setup.rules)};
  const ClientHandle client = client_holding(content);
  say_to(client, Welcome{"match"});
  say_to(client, Roster{"sprint", "ours", {{"ann", "speed", "red", true}}});
  const auto seats = list_all<PitwallRosterSeat>(pitwall_client_roster, client.get());
  CHECK(std::tuple(seats.at(0).present, seats.at(0).bot) == std::tuple(1U, 0U));
  const auto roster_text = [&](PitwallRaceText text, std::uint32_t seat) -> std::string {
    return pitwall_client_roster_text(client.get(), text, seat);
  };
  CHECK(roster_text(PITWALL_TEXT_RULES_NAME, 0) == "ours");
  CHECK(roster_text(PITWALL_TEXT_PLAYER_ID, 0) == "ann");
  CHECK(roster_text(PITWALL_TEXT_CAR_NAME, 1).empty());

  say_to(client,
         MatchSetup{
             .track = content[0].ref(), .seats = {{content[1].ref()}}, .rules = content[2].ref()});
  const PitwallRace* race = pitwall_client_race(client.get(), PITWALL_CONFIRMED);
  CHECK(pitwall_race_rule(race, "skills.boost.frames") == 90);
  CHECK(pitwall_race_rule(race, "skills.weapon") == 0);
  for (const char* path : {"skills.weapon.ram.cost", "skills.boost.", "", "nothing"}) {
    CHECK(pitwall_race_rule(race, path) < 0);
  }
  CHECK(pitwall_race_text(race, PITWALL_TEXT_RULES_SHA256, 0) == to_hex(content[2].ref().id));
  CHECK(pitwall_race_text(race, PITWALL_TEXT_TEAM_NAME, 0) == std::string("red"));
  CHECK(list_all<PitwallCar>(pitwall_race_cars, race).at(0).team_rank == 1);
}

template <class Enum>
void check_names(PitwallNames names, Enum last, std::string_view (*name_of)(Enum)) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    CHECK(pitwall_name(names, value) == name_of(static_cast<Enum>(value)));
  }
}

TEST_CASE("the C ABI names each value as the JSON does") {
  check_names(PITWALL_NAMES_EFFECT, Effect::not_held, effect_name);
  check_names(PITWALL_NAMES_EVENT, RaceEvent::Kind::off_course, event_name);
  check_names(PITWALL_NAMES_STATUS, RacerStatus::out, status_name);
  check_names(
      PITWALL_NAMES_SKILL, Skill::weapon,
      +[](Skill skill) { return skill_names[static_cast<std::size_t>(skill)]; });
  std::vector<std::string_view> materials;
  for (int value = PITWALL_MATERIAL_RUBBER; value <= PITWALL_MATERIAL_ICE; ++value) {
    materials.emplace_back(pitwall_name(PITWALL_NAMES_MATERIAL, value));
  }
  CHECK_THAT(materials, Catch::UnorderedEquals(material_names()));
}

}  // namespace
}  // namespace pitwall

#include "pitwall/protocol/content.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

Result<Rules> rules_of(const std::string& json) {
  return load_rules(Scratch().write("r.rules.json", json));
}

TEST_CASE("A rules file changes only what it names") {
  const Rules read = loaded(
      rules_of(R"({"base": "battle", "skills": {"boost": {"frames": 90}, "weapon": null}})"));
  Rules expected = loaded(load_rules("battle"));
  expected.name = "custom";
  expected.skills.boost.frames = 90;
  auto& weapon = expected.skills.weapon;
  weapon.enabled = weapon.blade.enabled = weapon.ram.enabled = weapon.launcher.enabled = false;
  CHECK(bake_rules(read).ref() == bake_rules(expected).ref());
  CHECK(find_rule(read, "skills.boost.cost") == 80);
  CHECK_FALSE(find_rule(read, "skills.weapon.ram.cost"));
  Rules classless = loaded(load_rules("battle"));
  classless.name = "open";
  classless.car_class = {};
  CHECK(bake_rules(loaded(load_rules("open"))).ref() == bake_rules(classless).ref());
  CHECK(loaded(rules_of("{}")).car_class.enabled);
}

TEST_CASE("Rules stand on a chain of bases, which must end") {
  const Scratch scratch;
  scratch.write("bases/quiet.rules.json", R"({"skills": null, "points": [3, 1]})");
  const Rules rules = loaded(load_rules(scratch.write(
      "top.rules.json", R"({"base": "bases/quiet.rules.json", "skills": {"jump": {"cost": 5}}})")));
  CHECK(rules.points == std::vector<std::uint32_t>{3, 1});
  CHECK(rules.skills.has(Skill::jump));
  CHECK_FALSE(rules.skills.has(Skill::boost));
  CHECK_THAT(
      load_error(load_rules(scratch.write("loop.rules.json", R"({"base": "loop.rules.json"})"))),
      Catch::Contains("is one its own base?"));

  scratch.write("battle.rules.json", R"({"name": "ours", "base": "battle", "damage": null})");
  const Rules ours = loaded(load_rules("battle", {scratch.folder(), false}));
  CHECK(std::tuple(ours.name, ours.damage.enabled) == std::tuple("ours", false));
}

TEST_CASE("A mistake in a rules file is refused by name") {
  const auto [json, words] = GENERATE(table<std::string, std::string>({
      {R"({"skills": {"bost": {}}})", R"(skills: unknown key "bost"; did you mean "boost"?)"},
      {R"({"skills": {"boost": {"frames": 0}}})", "skills.boost.frames: "},
      {R"({"skills": {"boost": {"frames": 1.5}}})", "skills.boost.frames: must be a whole number"},
      {R"({"skills": {"boost": {"cost": null}}})", "skills.boost.cost: must have a value"},
      {R"({"skills": {"boost": false}})", "skills.boost: must be an object, or null"},
      {R"({"skills": {"weapon": {"launcher": {"cooldown_frames": 1}}}})", "cooldown_frames: "},
      {R"({"class": {"max_top_speed_mps": 100}})", "class.max_top_speed_mps: "},
      {R"({"class": {"min_mass": 0.45}})", "class.min_mass: must not be above"},
      {R"({"cars_touch": 0})", "cars_touch: "},
      {R"({"points": [1, 2]})", "points: must not give a lower rank more"},
      {R"({"teams": [{"name": "a", "seats": [0]}, {"name": "b", "seats": [0]}]})", "already in a"},
      {R"({"base": "batle"})", R"(base: unknown rules "batle"; did you mean "battle"?)"},
      {R"({"parts": []})", "is a car, not a rules file"},
  }));
  CHECK_THAT(load_error(rules_of(json)),
             Catch::Contains("r.rules.json: ") && Catch::Contains(words));
}

TEST_CASE("Baked rules keep every value, and are checked again when they are read") {
  Rules rules{.name = "all", .points = {9, 4}, .teams = {{"a", {1}}, {"b", {0, 2}}}};
  for (const RuleField& field : rule_fields(rules)) REQUIRE_FALSE(field.set(field.most));
  rules.car_class.parts = loaded(load_car("heavy")).parts;
  const Content baked = bake_rules(rules);
  Rules back = loaded(unbake_rules(baked.bytes()));
  for (const RuleField& field : rule_fields(back)) CHECK(field.get() == field.most);
  CHECK(back.teams.at(1).seats == rules.teams[1].seats);
  CHECK(back.car_class.parts.size() == rules.car_class.parts.size());
  CHECK(bake_rules(back).ref() == baked.ref());

  rules.skills.jump.speed_mps = 1000;
  CHECK_THAT(load_error(unbake_rules(bake_rules(rules).bytes())),
             Catch::StartsWith("skills.jump.speed_mps: "));
  for (const Rules& forged : {Rules{.name = "a\nb"}, Rules{.teams = {{"a\nb", {0}}}}}) {
    CHECK_THAT(load_error(unbake_rules(bake_rules(forged).bytes())),
               Catch::Contains("name: must be 1 to 64 bytes of printable text"));
  }
  CHECK_FALSE(unbake_rules(bake_car(loaded(load_car("heavy"))).bytes()));
}

}  // namespace
}  // namespace pitwall::testing

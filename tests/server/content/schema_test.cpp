#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "pitwall/sim/race.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using SchemaJson = nlohmann::json;
using KeySet = std::set<std::string>;

/// Holds the objects that no example does.
const std::string scene_of_rare_objects = R"({"$schema": "scene.schema.json", "frames": 1,
  "world": {"substeps": 4}, "ground": {"material": {"friction": 1}},
  "track": {"route": [{"position": [0, 0, 0]}, {"position": [0, 0, -9]}], "closed": false,
            "branches": [{"name": "side", "from": 0, "to": 1, "route": [{"position": [2, 0, -4]}]}],
            "zones": [{"name": "pad", "stretch": {"to": 1}, "push": 5}]},
  "cars": [{"name": "a", "car": "speed", "inputs": [{"frame": 0, "skill": "boost", "until": 1}]}],
  "bodies": [{"name": "b", "shapes": [{"capsule": {"radius": 1, "length": 1}}, {"scale": 2, "mesh":
    {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], "triangles": [[0, 1, 2], [0, 1, 3]]}}]}]})";

const std::string rules_of_rare_objects = R"({"base": "open", "damage": {}, "time_limit": {},
  "slipstream": {},
  "skills": {"heat": {}, "brake": {}, "jump": {}, "slam": {}, "swerve": {}, "stabilize": {},
             "weapon": {"blade": {}, "ram": {}, "launcher": {}}},
  "points": [3, 1], "teams": [{"name": "red", "seats": [0]}]})";

/// Follows a document through the schemas, checking its types, names, ranges and keys.
class SchemaWalk {
 public:
  struct Place {
    SchemaJson document;
    SchemaJson::json_pointer object;
  };

  SchemaWalk() {
    for (const auto& entry : std::filesystem::directory_iterator(PITWALL_SOURCE_DIR "/schemas")) {
      files_[entry.path().filename()] = SchemaJson::parse(contents_of(entry.path()));
    }
  }

  void walk(const std::string& kind, const std::string& text) {
    document_ = SchemaJson::parse(text, nullptr, true, /*ignore_comments=*/true);
    const std::string file = kind + ".schema.json";
    visit(file, files_.at(file), SchemaJson::json_pointer());
  }

  [[nodiscard]] const SchemaJson& common(const std::string& name) const {
    return files_.at("common.schema.json").at("$defs").at(name);
  }
  /// Its own, or that of what it refers to.
  [[nodiscard]] bool has_description(const SchemaJson& schema) const {
    if (schema.contains("description")) return true;
    const std::string link = schema.value("$ref", "#");
    const SchemaJson::json_pointer inside(link.substr(link.find('#') + 1) + "/description");
    return link != "#" && std::ranges::any_of(files_, [&](const auto& file) {
             return file.second.contains(inside);
           });
  }
  [[nodiscard]] std::size_t kinds_of_object() const {
    std::size_t count = 0;
    for (const auto& [name, schema] : files_) {
      const SchemaJson leaves = schema.flatten();
      for (const auto& leaf : leaves.items()) count += leaf.value() == "object" ? 1 : 0;
    }
    return count;
  }

  std::vector<std::string> faults;
  /// For each kind of object, the first that was met.
  std::map<const SchemaJson*, Place> objects;

 private:
  static bool has_type(const SchemaJson& value, const SchemaJson& schema) {
    const std::string type = schema.value("type", "object");
    return type == value.type_name() || (type == "integer" && value.is_number_integer());
  }

  static bool in_range(const SchemaJson& value, const SchemaJson& schema) {
    if (value.is_array()) {
      return value.size() >= schema.value("minItems", 0U) &&
             value.size() <= schema.value("maxItems", value.size());
    }
    if (schema.contains("enum")) return std::ranges::count(schema["enum"], value) > 0;
    return !value.is_number() ||
           (value >= schema.value("minimum", value) && value <= schema.value("maximum", value) &&
            value > schema.value("exclusiveMinimum", -1e300));
  }

  void visit(const std::string& file, const SchemaJson& schema,
             const SchemaJson::json_pointer& at) {
    const SchemaJson& value = document_.at(at);
    if (const std::string link = schema.value("$ref", ""); !link.empty()) {
      const std::size_t mark = std::min(link.find('#'), link.size());
      const std::string target = mark == 0 ? file : link.substr(0, mark);
      const SchemaJson::json_pointer inside(link.substr(std::min(mark + 1, link.size())));
      visit(target, files_.at(target).at(inside), at);
    } else if (schema.contains("anyOf")) {
      visit(file, schema["anyOf"][has_type(value, schema["anyOf"][0]) ? 0 : 1], at);
    } else if (!has_type(value, schema) || !in_range(value, schema)) {
      faults.push_back(at.to_string());
    } else if (value.is_array()) {
      for (std::size_t i = 0; i < value.size(); ++i) visit(file, schema.at("items"), at / i);
    } else if (value.is_object()) {
      if (!objects.contains(&schema)) objects.emplace(&schema, Place{document_, at});
      for (const std::string& key : schema.value("required", KeySet{})) {
        if (!value.contains(key)) faults.push_back((at / key).to_string());
      }
      for (const auto& member : value.items()) {
        visit(file, schema.at("properties").at(member.key()), at / member.key());
      }
    }
  }

  std::map<std::string, SchemaJson> files_;
  SchemaJson document_;
};

void walk_every_sample(SchemaWalk& schemas) {
  schemas.walk("scene", scene_of_rare_objects);
  schemas.walk("rules", rules_of_rare_objects);
  for (const char* folder : {"/server/content/builtin", "/examples"}) {
    for (const auto& entry :
         std::filesystem::directory_iterator(PITWALL_SOURCE_DIR + std::string(folder))) {
      if (entry.path().extension() != ".json") continue;
      INFO(entry.path());
      schemas.walk(entry.path().stem().extension().string().substr(1), contents_of(entry.path()));
      CAPTURE(schemas.faults);
      REQUIRE(schemas.faults.empty());
    }
  }
}

/// The loader lists the keys that it knows when it meets one that is like none of them.
KeySet keys_the_loader_knows(SchemaWalk::Place place) {
  const Scratch scratch;
  for (const char* name : {"plain.car.json", "oval.track.json"}) {
    scratch.write(name, contents_of(example_path(name)));
  }
  place.document[place.object / "qqqqqqqqqqqq"] = 0;
  const std::string message =
      load_error(load_any(scratch.write("file.json", place.document.dump()), Limits::none));
  REQUIRE_THAT(message, Catch::Contains(", of: "));
  std::istringstream list(message.substr(message.find(", of: ") + 5));
  KeySet keys;
  for (std::string key; std::getline(list >> std::ws, key, ',');) keys.insert(key);
  return keys;
}

TEST_CASE("Every example fits the schemas, which describe exactly the loader's keys") {
  SchemaWalk schemas;
  walk_every_sample(schemas);
  CHECK(schemas.objects.size() == schemas.kinds_of_object());
  for (const auto& [schema, place] : schemas.objects) {
    KeySet keys;
    for (const auto& member : schema->at("properties").items()) keys.insert(member.key());
    keys.erase("$schema");
    for (const std::string& key : keys) {
      CAPTURE(key, place.object.to_string());
      CHECK(schemas.has_description(schema->at("properties").at(key)));
    }
    INFO(place.object.to_string());
    CHECK(keys == keys_the_loader_knows(place));
  }
}

TEST_CASE("The rules' schema gives each rule its range and its default") {
  const SchemaJson root =
      SchemaJson::parse(contents_of(PITWALL_SOURCE_DIR "/schemas/rules.schema.json"));
  Rules rules = loaded(load_rules("open"));
  for (const RuleField& field : rule_fields(rules)) {
    if (std::holds_alternative<RuleField::Group>(field.target)) continue;
    INFO(field.path);
    SchemaJson schema = root;
    std::istringstream keys{std::string(field.path)};
    for (std::string key; std::getline(keys, key, '.');) {
      const SchemaJson member = schema.at("properties").at(key);
      schema = member.contains("anyOf") ? member["anyOf"][0] : member;
    }
    if (schema["type"] == "boolean") {
      CHECK(schema["default"] == (field.get() == 1));
      continue;
    }
    CHECK(schema["minimum"] == field.least);
    CHECK(schema["maximum"] == field.most);
    CHECK(schema.value("default", -1.0) == field.get().value_or(-1));
  }
}

TEST_CASE("The schemas name every material and skill, and refuse a wrong value") {
  SchemaWalk schemas;
  const std::vector<std::string_view> materials = material_names();
  CHECK(schemas.common("material")["anyOf"][0]["enum"].get<KeySet>() ==
        KeySet(materials.begin(), materials.end()));
  CHECK(schemas.common("skill")["enum"].get<KeySet>() ==
        KeySet(skill_names.begin(), skill_names.end()));
  schemas.walk("track", R"({"route": [{"position": [0, 0], "wall": "mud"}, {"width": 0}]})");
  CHECK(schemas.faults == std::vector<std::string>{"/route/0/position", "/route/0/wall",
                                                   "/route/1/position", "/route/1/width"});
}

}  // namespace
}  // namespace pitwall::testing

#include <rules_generated.h>

#include <algorithm>

#include "pitwall/protocol/content.hpp"
#include "protocol/content_format.hpp"
#include "protocol/flat.hpp"

namespace pitwall {
namespace {

/// A rule that the bytes lack keeps its default, so that rules outlive the release that baked them.
MaybeError unbake_rule_values(flat::Unpacker& in, const wire::BakedRules& baked, Rules& rules) {
  const std::vector<RuleField> fields = rule_fields(rules);
  for (const wire::Rule* rule : in.tables(baked.values(), [](const auto& each) { return &each; })) {
    const auto field = std::ranges::find(fields, in.text(rule->path()), &RuleField::path);
    if (field == fields.end()) return Error{"", "the baked rules have one that this build lacks"};
    if (auto error = field->set(rule->value())) return error;
  }
  return std::nullopt;
}

}  // namespace

Content bake_rules(const Rules& rules) {
  flat::Builder out;
  Rules copy = rules;
  const auto name = out.CreateString(rules.name);
  const auto values = out.tables(rule_fields(copy), [&](const RuleField& field) {
    return wire::CreateRule(out, out.CreateString(field.path), field.get());
  });
  const auto points = out.CreateVector(rules.points);
  const auto teams = out.tables(rules.teams, [&](const Team& team) {
    const auto team_name = out.CreateString(team.name);
    return wire::CreateTeam(out, team_name, out.CreateVector(team.seats));
  });
  flat::Offset<flatbuffers::Vector<std::uint8_t>> parts;
  if (!rules.car_class.parts.empty()) {
    // A class pays no heed to looks, and its parts together may have more art than a car may.
    for (PartSpec& part : copy.car_class.parts) part.art = nullptr;
    const Content car = bake_car({.parts = copy.car_class.parts});
    parts = out.CreateVector(car.bytes().data(), car.bytes().size());
  }
  wire::FinishBakedRulesBuffer(
      out, wire::CreateBakedRules(out, content_format_version, name, values, points, teams, parts));
  return Content(out.bytes());
}

Result<Rules> unbake_rules(ByteView baked) {
  flat::Unpacker in(baked);
  const auto* root = in.root<wire::BakedRules>(wire::BakedRulesIdentifier());
  if (root == nullptr) return Error{"", "not baked rules"};
  if (root->format_version() != content_format_version) {
    return Error{"format_version",
                 "the baked rules have " + std::to_string(root->format_version()) +
                     ", this build reads " + std::to_string(content_format_version)};
  }
  Rules rules{.name = in.text(root->name()),
              .points = in.numbers(root->points()),
              .teams = in.tables(root->teams(), [&](const wire::Team& team) {
                return Team{in.text(team.name()), in.numbers(team.seats())};
              })};
  if (auto error = unbake_rule_values(in, *root, rules)) return *error;
  if (root->class_parts() != nullptr) {
    Result<CarSpec> car = unbake_car(in.numbers(root->class_parts()));
    if (!car) return car.error().within("class.parts");
    rules.car_class.parts = std::move(car->parts);
  }
  if (!in.ok()) return Error{"", "the baked rules hold a value that is out of range"};
  if (auto error = check_rules(rules)) return *error;
  return rules;
}

}  // namespace pitwall

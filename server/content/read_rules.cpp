// A rules file changes what it names in its base. The simulation's `rule_fields` gives the keys.
#include <algorithm>

#include <fmt/core.h>

#include "server/content/readers.hpp"

namespace pitwall {
namespace {

constexpr int max_base_depth = 8;

/// The key of `path` in the object at `group`, or nothing if it lies elsewhere.
std::string_view key_in(std::string_view group, std::string_view path) {
  if (group.empty()) return path.substr(0, path.find('.'));
  if (!path.starts_with(group) || !path.substr(group.size()).starts_with('.')) return {};
  return key_in({}, path.substr(group.size() + 1));
}

Team read_team(const Field& field) {
  field.allow_keys({"name", "seats"});
  Team team{field["name"].name()};
  for (const Field& seat : field["seats"].items()) {
    team.seats.push_back(static_cast<std::uint8_t>(seat.whole(0, max_race_seats - 1)));
  }
  return team;
}

/// A list takes the place of the base's. `null` is an empty one.
template <class Item, class Read>
void read_rule_list(const Field& object, std::string_view key, std::vector<Item>& list, Read read) {
  const std::optional<Field> member = object.find(key);
  if (!member) return;
  list.clear();
  if (member->is_null()) return;
  for (const Field& item : member->items()) list.push_back(read(item));
}

class RulesReader {
 public:
  RulesReader(const Field& root, Rules& rules) : root_(root), rules_(rules) {}

  void read() {
    read_object(root_, "", {"name", "base", "points", "teams"});
    rules_.name = "custom";
    root_.read_into("name", rules_.name, &Field::name);
    read_rule_list(root_, "points", rules_.points,
                   [](const Field& item) { return item.whole(0, max_rank_points); });
    read_rule_list(root_, "teams", rules_.teams, read_team);
    root_.refuse_if(check_rules(rules_));
  }

 private:
  /// `keys` are those that are no `RuleField`.
  void read_object(const Field& object, const std::string& group,
                   std::vector<std::string_view> keys = {}) {
    const auto others = static_cast<std::ptrdiff_t>(keys.size());
    for (const RuleField& field : fields_) {
      const std::string_view key = key_in(group, field.path);
      if (!key.empty() && std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
    object.allow_keys(keys);
    keys.erase(keys.begin(), keys.begin() + others);
    for (const std::string_view key : keys) {
      if (const auto member = object.find(key)) {
        read_member(*member, group.empty() ? std::string(key) : fmt::format("{}.{}", group, key));
      }
    }
  }

  void read_member(const Field& member, const std::string& path) {
    const auto field = std::ranges::find(fields_, path, &RuleField::path);
    if (field == fields_.end()) return read_object(member, path);
    if (std::holds_alternative<bool*>(field->target)) return set(*field, member.flag());
    if (!std::holds_alternative<RuleField::Group>(field->target)) {
      return set(*field, member.is_null() ? std::nullopt : std::optional(member.number()));
    }
    if (member.is_null()) return take_away(path);
    if (!member.is_object()) member.refuse("must be an object, or null to do without it");
    set(*field, 1);
    if (path != "class") return read_object(member, path);
    read_object(member, path, {"parts"});
    read_rule_list(member, "parts", rules_.car_class.parts, read_part);
  }

  void set(const RuleField& field, std::optional<double> value) const {
    root_.refuse_if(field.set(value));
  }

  /// Forgets the base's numbers too, so that a later file gets back only what it names.
  void take_away(const std::string& group) {
    Rules defaults = *load_rules("open");
    const std::vector<RuleField> originals = rule_fields(defaults);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (fields_[i].path != group && key_in(group, fields_[i].path).empty()) continue;
      const bool is_group = std::holds_alternative<RuleField::Group>(fields_[i].target);
      set(fields_[i], is_group ? 0 : originals[i].get());
    }
    if (group == "class") rules_.car_class.parts.clear();
  }

  const Field& root_;
  Rules& rules_;
  std::vector<RuleField> fields_ = rule_fields(rules_);
};

Rules read_rules_over_base(const Field& root, const ContentScope& scope, int depth) {
  expect_kind(root, ContentKind::rules);
  const std::optional<Field> named = root.find("base");
  Rules rules;
  // The built-in `open` stands on nothing.
  if (named || !root.source().builtin) {
    const std::string name = named ? named->text() : std::string(default_rules);
    const Field& asker = named ? *named : root;
    if (depth == max_base_depth) {
      asker.refuse(fmt::format("bases go more than {} deep; is one its own base?", max_base_depth));
    }
    // A file that takes the place of built-in rules in a content folder can still build on them.
    const bool builtin = std::ranges::count(builtin_names(ContentKind::rules), name) > 0;
    Result<Source> source =
        find_source(name, ContentKind::rules, builtin ? ContentScope{} : scope, &root.source());
    if (!source) asker.refuse(source.error().message());
    rules =
        read_rules_over_base(Field::parse(*std::move(source), root.warnings()), scope, depth + 1);
  }
  RulesReader(root, rules).read();
  return rules;
}

}  // namespace

Rules read_rules(const Field& root, const ContentScope& scope) {
  return read_rules_over_base(root, scope, 0);
}

bool has_rule_keys(const Field& field) {
  Rules rules;
  return field.has("base") || field.has("points") || field.has("teams") ||
         std::ranges::any_of(rule_fields(rules), [&](const RuleField& rule) {
           // A track may have a grid too.
           return !rule.path.starts_with("grid") && field.has(key_in({}, rule.path));
         });
}

}  // namespace pitwall

#include "server/content/content.hpp"
#include "pitwall/protocol/art.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "server/base/spelling.hpp"
#include "server/content/readers.hpp"
#include "server/content/sent_car.hpp"
#include "server/content/sub_mesh.hpp"
#include "sim/math/warnings.hpp"

namespace pitwall {
namespace {

/// A caller may load one file eight times, and it warns once.
void add_new_warnings(const Warnings& found, Warnings& warnings) {
  std::set<std::string> seen;
  for (const Error& warning : warnings) seen.insert(warning.message());
  for (Error& warning : one_for_each_cause(found)) {
    if (!seen.contains(warning.message())) warnings.push_back(std::move(warning));
  }
}

template <class Read>
Result<std::invoke_result_t<Read, Field>> load_with(Result<Source> source, Warnings* warnings,
                                                    Read read) {
  if (!source) return source.error();
  try {
    Warnings found;
    Result<std::invoke_result_t<Read, Field>> loaded =
        read(Field::parse(*std::move(source), warnings != nullptr ? &found : nullptr));
    if (warnings != nullptr) add_new_warnings(found, *warnings);
    return loaded;
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
}

/// Runs before the race limits, of which a mesh in millimetres would break the wrong one first.
MaybeError check_meshes(const CarSpec& car) {
  constexpr double largest_part = 1;
  for (const PartSpec& part : car.parts) {
    for (const Shape& shape : part.shapes) {
      const auto* hull = std::get_if<Hull>(&shape.geometry);
      if (const double extent = hull != nullptr ? extent_of(hull->vertices) : 0;
          extent > largest_part) {
        return Error{fmt::format("parts[{}]", part.name), wrong_units_advice(extent)};
      }
    }
  }
  const MaybeError error = check_looks(car);
  return error && error->field.ends_with(".look") ? with_art_advice(*error) : error;
}

TrackSpec read_race_track(const Field& root) {
  TrackSpec track = read_track(root);
  root.refuse_if(check_race_limits(track));
  return track;
}

}  // namespace

CarSpec read_race_car(const Field& root) {
  CarSpec car = read_car(root);
  root.refuse_if(check_meshes(car));
  root.refuse_if(check_race_limits(car));
  return car;
}

std::optional<ContentKind> kind_by_keys(const Field& field) {
  if (field.has("parts") || field.has("choices")) return ContentKind::car;
  if (field.has("route") || field.has("pieces")) return ContentKind::track;
  if (field.has("frames") || field.has("cars")) return ContentKind::scene;
  if (has_rule_keys(field)) return ContentKind::rules;
  return std::nullopt;
}

void expect_kind(const Field& field, ContentKind kind) {
  constexpr std::array<std::string_view, 4> own_keys{"parts", "route", "frames", "base"};
  const std::optional<ContentKind> found = kind_by_keys(field);
  if (found && found != kind && !field.has(own_keys[static_cast<std::size_t>(kind)])) {
    field.refuse(fmt::format("is a {}, not a {}", kind_noun(*found), kind_noun(kind)));
  }
}

Result<CarSpec> load_car(std::string_view name, const ContentScope& scope, Warnings* warnings) {
  return load_with(find_source(name, ContentKind::car, scope), warnings, read_race_car);
}

bool is_json_text(std::string_view bytes) {
  using namespace std::string_view_literals;
  // Past white space, a byte order mark and UTF-16's zeros. A baked file has its identifier there.
  const std::size_t first = bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF\xFE\xFF\0"sv);
  return first != std::string_view::npos && (bytes[first] == '{' || bytes[first] == '/');
}

Result<SentCar> read_sent_car(std::string_view json) {
  if (json.size() > max_car_json_bytes) {
    return Error{"car", fmt::format("is {} bytes of JSON, and the limit is {}; bake a larger one",
                                    json.size(), max_car_json_bytes)};
  }
  Result<std::string> text = decode_text(std::string(json));
  if (!text) return text.error().within("car");
  const auto read = [](const Field& root) {
    // Building a car takes more than linear time in these, so they are counted first.
    constexpr std::size_t most_shapes = 256;
    std::size_t shapes = 0;
    expect_kind(root, ContentKind::car);
    for (const Field& part : root.items_of("parts")) {
      shapes += 1 + (part.is_object() ? part.items_of("shapes").size() : 0);
    }
    if (shapes > most_shapes) root["parts"].refuse("has far more parts and shapes than may race");
    SentCar sent{read_car(root)};
    try {
      root.refuse_if(check_meshes(sent.car));
      root.refuse_if(check_race_limits(sent.car));
    } catch (const Refusal& refusal) {
      sent.past_limits = refusal.error;
    }
    return sent;
  };
  return load_with(Source{"car", *std::move(text)}, nullptr, read);
}

Result<TrackSpec> load_track(std::string_view name, const ContentScope& scope, Warnings* warnings) {
  return load_with(find_source(name, ContentKind::track, scope), warnings, read_race_track);
}

Result<SceneSpec> load_scene(std::string_view name, const ContentScope& scope, Warnings* warnings) {
  return load_with(find_source(name, ContentKind::scene, scope), warnings,
                   [&](const Field& root) { return read_scene(root, scope); });
}

Result<Rules> load_rules(std::string_view name, const ContentScope& scope, Warnings* warnings) {
  return load_with(find_source(name, ContentKind::rules, scope), warnings,
                   [&](const Field& root) { return read_rules(root, scope); });
}

Result<AnyContent> load_any(std::string_view name, Limits limits, Warnings* warnings) {
  std::optional<ContentKind> by_name;
  std::string hint;
  for (const ContentKind kind : content_kinds) {
    const std::vector<std::string> builtins = builtin_names(kind);
    if (const auto meant =
            near_miss(name, std::vector<std::string_view>(builtins.begin(), builtins.end()))) {
      hint = fmt::format("; did you mean the built-in {} \"{}\"?", kind_name(kind), *meant);
    }
    if (name.ends_with(file_suffix(kind)) || std::ranges::count(builtins, name) > 0) by_name = kind;
  }
  const auto read = [&](const Field& root) -> AnyContent {
    const std::optional<ContentKind> kind = by_name ? by_name : kind_by_keys(root);
    if (!kind) {
      root.refuse(
          R"(is not a car, track, scene or rules file: it has no "parts", "route", "frames" or "base")");
    }
    if (kind == ContentKind::track) {
      return limits == Limits::race ? read_race_track(root) : read_track(root);
    }
    if (kind == ContentKind::rules) return read_rules(root, {});
    if (kind == ContentKind::scene) return read_scene(root, {});
    return limits == Limits::race ? read_race_car(root) : read_car(root);
  };
  Result<Source> source = by_name ? find_source(name, *by_name, {}) : read_source(name);
  if (!source) return Error{source.error().field, source.error().cause + hint};
  return load_with(std::move(source), warnings, read);
}

}  // namespace pitwall

#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pitwall/sim/lab.hpp"
#include "pitwall/sim/track.hpp"

// JSON in, baked cars, tracks, scenes and rules out. An error's or a warning's `message()` reads
// `FILE: FIELD: CAUSE`. Safe to call from any thread.
namespace pitwall {

/// Where a name is looked for: in `folder`, then among the built-ins, then as a path.
struct ContentScope {
  /// Holds `NAME.car.json`, `NAME.track.json` and `NAME.rules.json`. Empty for none.
  std::filesystem::path folder;
  /// Must be false for a name that came over the network.
  bool paths = true;
};

using Warnings = std::vector<Error>;

/// With the file's name before its field.
Error in_file(const std::string& file, Error error);

/// A car that may race: it is within the race limits. No class is checked.
Result<CarSpec> load_car(std::string_view name, const ContentScope& scope = {},
                         Warnings* warnings = nullptr);
/// Its route and the race limits are checked here; `Race::create` checks its bodies and joints.
Result<TrackSpec> load_track(std::string_view name, const ContentScope& scope = {},
                             Warnings* warnings = nullptr);
/// Race limits do not bind its cars or its track.
Result<SceneSpec> load_scene(std::string_view name, const ContentScope& scope = {},
                             Warnings* warnings = nullptr);

inline constexpr std::string_view default_rules = "battle";
/// With its bases, which `scope` also finds.
Result<Rules> load_rules(std::string_view name, const ContentScope& scope = {},
                         Warnings* warnings = nullptr);

enum class ContentKind { car, track, scene, rules };
inline constexpr std::array content_kinds{ContentKind::car, ContentKind::track, ContentKind::scene,
                                          ContentKind::rules};

std::string_view kind_name(ContentKind kind);
std::string_view part_type_name(PartType type);
/// What follows "a" in a sentence.
std::string_view kind_noun(ContentKind kind);
std::vector<std::string> builtin_names(ContentKind kind);
/// The built-in cars that have skills and weapons, and are matched with each other.
inline std::vector<std::string> game_car_names() { return {"control", "heavy", "speed"}; }
/// The built-in tracks that are wide enough for those cars to fight on.
inline std::vector<std::string> game_track_names() { return {"jungle", "oval", "snowy", "urban"}; }
/// The built-in car for a track with lanes.
inline constexpr std::string_view lane_car_name = "kit";

using AnyContent = std::variant<CarSpec, TrackSpec, SceneSpec, Rules>;
enum class Limits { race, none };

/// A built-in or a file of any kind, which its name tells, or else its keys.
Result<AnyContent> load_any(std::string_view name, Limits limits, Warnings* warnings = nullptr);

}  // namespace pitwall

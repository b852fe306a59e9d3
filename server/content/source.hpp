#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "server/content/content.hpp"

namespace pitwall {

/// The text of a car, track, scene or rules file, and where it came from.
struct Source {
  std::string label;  ///< What messages call it.
  std::string text;
  std::filesystem::path folder;  ///< What the paths inside it are relative to.
  bool builtin = false;          ///< If so, `folder` is inside the program.
  bool on_disk = false;          ///< If not, no path inside it is ever opened.
};

Result<Source> read_source(const std::filesystem::path& path);

/// `holder` is the source that gave the name, if one did.
Result<Source> find_source(std::string_view name, ContentKind kind, const ContentScope& scope,
                           const Source* holder = nullptr);

/// The built-in names and those in the scope's folder, sorted.
std::vector<std::string> content_names(ContentKind kind, const ContentScope& scope);

/// The mesh file that `holder` names.
Result<std::filesystem::path> find_mesh_file(std::string name, const Source& holder);

/// `.car.json`, `.track.json`, `.scene.json` or `.rules.json`.
std::string file_suffix(ContentKind kind);

}  // namespace pitwall

#include "server/content/source.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "server/base/files.hpp"
#include "server/base/spelling.hpp"

namespace pitwall {
namespace {

namespace fs = std::filesystem;

struct EmbeddedFile {
  std::string_view folder;
  std::string_view name;
  std::string_view text;
};

constexpr auto embedded_files = std::to_array<EmbeddedFile>({
#include "builtin_list.inc"
});

/// The cars and tracks of the examples are here only for the scenes that use them.
std::string_view builtin_folder(ContentKind kind) {
  return kind == ContentKind::scene ? "examples" : "builtin";
}

std::optional<Source> find_embedded(std::string_view folder, std::string_view name) {
  for (const EmbeddedFile& file : embedded_files) {
    if (file.folder == folder && file.name == name) {
      return Source{std::string(name), std::string(file.text), folder, true};
    }
  }
  return std::nullopt;
}

bool stays_in_folder(std::string_view name) {
  using namespace std::string_view_literals;
  return !name.starts_with('.') && name.find_first_of("/\\\0"sv) == std::string_view::npos;
}

bool is_present(const fs::path& path) {
  std::error_code unreadable;
  return exists(path, unreadable);
}

/// A broken link or a folder that cannot be read must be an error, not a quiet use of a built-in.
bool may_exist(const fs::path& path) {
  std::error_code error;
  return symlink_status(path, error).type() != fs::file_type::not_found &&
         error != std::errc::filename_too_long;
}

Error unknown_content(std::string_view name, ContentKind kind, const ContentScope& scope) {
  const std::vector<std::string> names = content_names(kind, scope);
  const std::vector<std::string_view> known(names.begin(), names.end());
  std::string hint = suggest(name, known);
  for (const ContentKind other : content_kinds) {
    if (std::ranges::count(builtin_names(other), name) == 0) continue;
    hint = fmt::format("that is a built-in {}, and not one of: {}", kind_noun(other),
                       fmt::join(known, ", "));
  }
  return {"", fmt::format("unknown {} \"{:.64}\"; {}", kind_name(kind), name, hint)};
}

}  // namespace

std::string_view kind_name(ContentKind kind) {
  constexpr std::array<std::string_view, 4> names{"car", "track", "scene", "rules"};
  return names[static_cast<std::size_t>(kind)];
}

std::string_view kind_noun(ContentKind kind) {
  return kind == ContentKind::rules ? "rules file" : kind_name(kind);
}

std::string file_suffix(ContentKind kind) { return fmt::format(".{}.json", kind_name(kind)); }

std::vector<std::string> builtin_names(ContentKind kind) {
  const std::string suffix = file_suffix(kind);
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files) {
    if (file.folder == builtin_folder(kind) && file.name.ends_with(suffix)) {
      names.emplace_back(file.name.substr(0, file.name.size() - suffix.size()));
    }
  }
  return names;
}

std::vector<std::string> content_names(ContentKind kind, const ContentScope& scope) {
  std::vector<std::string> names = builtin_names(kind);
  const std::string suffix = file_suffix(kind);
  std::error_code unreadable;
  for (fs::directory_iterator entry(scope.folder, unreadable), end; !unreadable && entry != end;
       entry.increment(unreadable)) {
    const std::string file = entry->path().filename();
    if (file.ends_with(suffix)) names.push_back(file.substr(0, file.size() - suffix.size()));
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Result<Source> read_source(const fs::path& path) {
  Result<std::string> text = read_text_file(path);
  if (!text) return text.error();
  return Source{.label = path.string(),
                .text = *std::move(text),
                .folder = path.parent_path(),
                .on_disk = true};
}

Result<fs::path> find_mesh_file(std::string name, const Source& holder) {
  if (!holder.on_disk) {
    return Error{"", "only a file on disk can name a mesh file"};
  }
  if (name.empty() || name.find('\0') != std::string::npos) return Error{"", "is not a path"};
  std::ranges::replace(name, '\\', '/');
  const fs::path path = holder.folder / name;
  std::error_code unreadable;
  if (is_regular_file(path, unreadable)) return path;
  if (is_present(path)) return Error{path.string(), "is not a file"};
  // Windows and macOS ignore the case of a name, so such a path may have worked for its author.
  for (fs::directory_iterator entry("." / path.parent_path(), unreadable), end;
       !unreadable && entry != end; entry.increment(unreadable)) {
    const std::string file = entry->path().filename();
    if (lower_case(file) == lower_case(path.filename().string())) {
      return Error{path.string(), fmt::format("does not exist; did you mean \"{}\"?", file)};
    }
  }
  return Error{path.string(), "does not exist"};
}

Result<Source> find_source(std::string_view name, ContentKind kind, const ContentScope& scope,
                           const Source* holder) {
  const std::string file = std::string(name) + file_suffix(kind);
  if (!scope.folder.empty() && stays_in_folder(name) && may_exist(scope.folder / file)) {
    return read_source(scope.folder / file);
  }
  if (auto builtin = find_embedded(builtin_folder(kind), file)) return *std::move(builtin);
  if (holder != nullptr && holder->builtin) {
    if (auto sibling = find_embedded(holder->folder.string(), name)) return *std::move(sibling);
  }
  if (scope.paths && !name.empty() && name.find('\0') == std::string_view::npos) {
    std::string written(name);
    // A file that was written on Windows keeps working here.
    if (holder != nullptr) std::ranges::replace(written, '\\', '/');
    const fs::path path = holder != nullptr ? holder->folder / written : fs::path(written);
    if (is_present(path) || written.find_first_of("./") != std::string::npos) {
      return read_source(path);
    }
  }
  return unknown_content(name, kind, scope);
}

}  // namespace pitwall

#include "server/storage/match_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "server/base/files.hpp"
#include "server/config/secrets.hpp"
#include "server/storage/keys.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_match_file_bytes = 256 << 20;
constexpr std::string_view departure_suffix = ".departed";
constexpr std::string_view folder_id_name = "folder";

std::error_code sync_file(const std::filesystem::path& path) {
  const Descriptor file(path, O_RDONLY);
  return file ? Disk().sync(file) : last_system_error();
}

}  // namespace

Result<MatchFiles> read_match_files(const ReplayFolder& folder, const std::string& id) {
  MatchFiles files;
  // Each is written after those that follow it here.
  for (const auto& [path, bytes] : {std::pair(folder.replay(id), &files.replay),
                                    std::pair(folder.input_journal(id), &files.inputs),
                                    std::pair(folder.lobby_journal(id), &files.lobby)}) {
    if (!may_exist(path)) continue;
    Result<Bytes> read = read_file(path, max_match_file_bytes);
    if (!read) return Error{path.filename().string(), read.error().cause};
    *bytes = *std::move(read);
  }
  return files;
}

std::error_code store_match_files(const ReplayFolder& folder, const std::string& id,
                                  const MatchFiles& files) {
  if (const std::error_code error = folder.prepare()) return error;
  for (const auto& [path, bytes] : {std::pair(folder.replay(id), &files.replay),
                                    std::pair(folder.input_journal(id), &files.inputs),
                                    std::pair(folder.lobby_journal(id), &files.lobby)}) {
    if (bytes->empty()) continue;
    const Descriptor file(path, O_WRONLY | O_CREAT | O_TRUNC, bytes == &files.replay ? 0644 : 0600);
    if (const std::error_code error = file ? Disk().store(file, *bytes) : last_system_error())
      return error;
  }
  return Disk().sync_folder(folder.root());
}

std::error_code sync_journal(const ReplayFolder& folder, const std::string& id) {
  for (const auto& path : {folder.lobby_journal(id), folder.input_journal(id)}) {
    if (const std::error_code error = sync_file(path)) return error;
  }
  return Disk().sync_folder(folder.claims());
}

std::error_code extend_journal(const ReplayFolder& folder, const std::string& id,
                               std::size_t lobby_size, std::size_t inputs_size,
                               const JournalRecord& record) {
  std::error_code error;
  resize_file(folder.lobby_journal(id), lobby_size, error);
  if (!error) resize_file(folder.input_journal(id), inputs_size, error);
  if (error) return error;
  Bytes bytes;
  append_journal_record(bytes, record);
  ByteView rest = bytes;
  const Descriptor file(folder.input_journal(id), O_WRONLY | O_APPEND);
  return file ? Disk().write(file, rest) : last_system_error();
}

void remove_journal(const ReplayFolder& folder, const std::string& id) {
  for (const auto& path :
       {folder.lobby_journal(id), folder.input_journal(id), folder.crash_marks(id)}) {
    ::unlink(path.c_str());
  }
}

Result<std::string> MoveMarks::folder_id() const {
  std::error_code ignored;
  create_directories(root_, ignored);
  return load_or_make_secret(root_ / folder_id_name);
}

bool MoveMarks::has_arrived(const std::string& id, std::uint32_t move) const {
  std::error_code unknown;
  return exists(root_ / fmt::format("{}.{}.arrived", id, move), unknown);
}

std::error_code MoveMarks::mark_arrived(const std::string& id, std::uint32_t move) const {
  return has_arrived(id, move) ? std::error_code()
                               : store(fmt::format("{}.{}.arrived", id, move), {});
}

std::error_code MoveMarks::mark_departed(const std::string& id, const JournalStop& stop) const {
  Bytes bytes;
  append_journal_record(bytes, stop);
  return store(id + std::string(departure_suffix), bytes);
}

std::error_code MoveMarks::store(const std::string& name, ByteView bytes) const {
  const Descriptor file(root_ / name, O_WRONLY | O_CREAT | O_TRUNC);
  const std::error_code error = file ? Disk().store(file, bytes) : last_system_error();
  return error ? error : Disk().sync_folder(root_);
}

void MoveMarks::forget_departure(const std::string& id) const {
  if (::unlink((root_ / (id + std::string(departure_suffix))).c_str()) == 0) {
    std::ignore = Disk().sync_folder(root_);
  }
}

std::vector<std::pair<std::string, JournalStop>> MoveMarks::departures() const {
  std::vector<std::pair<std::string, JournalStop>> found;
  for (const std::filesystem::path& path : paths_in(root_)) {
    if (path.extension() != departure_suffix) continue;
    const Result<Bytes> bytes = read_file(path, 64 << 10);
    const auto contents = bytes ? read_journal(*bytes) : bytes.error();
    if (!contents || contents->records.empty()) continue;
    if (const auto* stop = std::get_if<JournalStop>(&contents->records.front())) {
      found.emplace_back(path.stem().string(), *stop);
    }
  }
  return found;
}

void MoveMarks::purge() const {
  for (const std::filesystem::path& path : paths_in(root_)) {
    if (path.filename() != folder_id_name) remove_if_stale(path);
  }
}

}  // namespace pitwall

#include "server/evidence/replay_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "protocol/replay_file.hpp"
#include "server/content/files.hpp"
#include "server/ops/secrets.hpp"

namespace pitwall {
namespace {

/// As much as can be listed.
std::vector<std::filesystem::path> paths_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator each(folder, error), end; !error && each != end;
       each.increment(error)) {
    paths.push_back(each->path());
  }
  return paths;
}

struct KeptReplay {
  double written_s;
  std::string id;
  std::uint64_t bytes;
};

std::vector<KeptReplay> oldest_first(const std::vector<std::filesystem::path>& paths) {
  std::vector<KeptReplay> replays;
  for (const std::filesystem::path& path : paths) {
    struct stat status{};
    if (::lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    const double written_s = static_cast<double>(status.st_mtim.tv_sec) +
                             1e-9 * static_cast<double>(status.st_mtim.tv_nsec);
    replays.push_back(
        {written_s, path.stem().string(), static_cast<std::uint64_t>(status.st_size)});
  }
  std::ranges::sort(replays, {}, &KeptReplay::written_s);
  return replays;
}

}  // namespace

Result<Bytes> read_replay_file(const std::filesystem::path& path) {
  constexpr std::size_t max_bytes = std::size_t{256} << 20;
  std::error_code is_no_plain_file;
  const std::uintmax_t size = file_size(path, is_no_plain_file);
  if (is_no_plain_file) return read_file(path, max_bytes);
  if (size > max_bytes) {
    return Error{path.string(),
                 "is larger than the limit of " + std::to_string(max_bytes) + " bytes"};
  }
  std::array<std::uint8_t, 16> start{};
  const Descriptor file(path, O_RDONLY);
  if (file && ::read(file.number(), start.data(), start.size()) == std::ssize(start)) {
    const Result<ReplayReader> reader = ReplayReader::open(start);
    if (!reader) return Error{path.string(), reader.error().message()};
  }
  return read_file(path, max_bytes);
}

bool is_plain_id(std::string_view id) {
  constexpr std::string_view allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  return !id.empty() && id.find_first_not_of(allowed) == std::string_view::npos;
}

std::error_code ReplayFolder::prepare() const {
  std::error_code error;
  create_directories(claims(), error);
  return error;
}

std::error_code ReplayFolder::probe(Disk& disk) const {
  if (const std::error_code error = prepare()) return error;
  const std::filesystem::path path = root_ / (".probe-" + random_hex(4));
  const Descriptor file(path, O_WRONLY | O_CREAT | O_EXCL);
  if (!file) return last_system_error();
  ::unlink(path.c_str());  // At once, so that a kill leaves nothing behind.
  return disk.store(file, Bytes(4096, 1));
}

std::vector<std::string> ReplayFolder::claimed_ids() const {
  std::vector<std::string> ids;
  for (const std::filesystem::path& path : paths_in(claims())) {
    if (is_plain_id(path.filename().string())) ids.push_back(path.filename().string());
  }
  std::ranges::sort(ids);
  return ids;
}

std::vector<std::filesystem::path> ReplayFolder::replays() const {
  std::vector<std::filesystem::path> paths = paths_in(root_);
  std::erase_if(paths,
                [](const std::filesystem::path& path) { return path.extension() != ".pwr"; });
  std::ranges::sort(paths);
  return paths;
}

ReplayFolder::Swept ReplayFolder::sweep(const Retention& retention) const {
  const std::vector<KeptReplay> kept = oldest_first(replays());
  const double now_s =
      std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  Swept swept;
  for (const KeptReplay& each : kept) swept.kept_bytes += each.bytes;
  for (const auto& [written_s, id, bytes] : kept) {
    const bool too_old = retention.keep_s > 0 && now_s - written_s > retention.keep_s;
    const bool too_many = retention.keep_bytes > 0 && swept.kept_bytes > retention.keep_bytes;
    if (!too_old && !too_many) break;
    // The claim is asked first: it ends only once `spare` has taken over.
    std::error_code unknown;
    if (exists(claim(id), unknown) || unknown || retention.spare(id)) continue;
    if (::unlink(replay(id).c_str()) != 0) continue;
    swept.kept_bytes -= bytes;
    swept.deleted.push_back(id);
  }
  return swept;
}

}  // namespace pitwall

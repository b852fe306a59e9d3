#include "server/storage/replay_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "protocol/replay_file.hpp"
#include "server/base/files.hpp"
#include "server/config/secrets.hpp"

namespace pitwall {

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

std::error_code ReplayFolder::probe(Disk& disk, Proof proof, std::uint64_t room) const {
  if (const std::error_code error = prepare()) return error;
  std::error_code unknown;
  const std::filesystem::space_info size = space(root_, unknown);
  // A file system that keeps no count says that its capacity is zero.
  if (!unknown && size.capacity > 0 && size.available < room) {
    return make_error_code(std::errc::no_space_on_device);
  }
  const std::filesystem::path path = root_ / (".probe-" + random_hex(4));
  const Descriptor file(path, O_WRONLY | O_CREAT | O_EXCL);
  if (!file) return last_system_error();
  ::unlink(path.c_str());  // At once, so that a kill leaves nothing behind.
  const Bytes block(4096, 1);
  ByteView bytes = block;
  return proof == Proof::synced ? disk.store(file, bytes) : disk.write(file, bytes);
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

}  // namespace pitwall

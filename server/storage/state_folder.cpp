#include "server/storage/state_folder.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "server/base/files.hpp"

namespace pitwall {
namespace {

/// The XDG Base Directory Specification ignores a path that is not absolute.
std::optional<std::filesystem::path> absolute_path(const char* text) {
  if (text == nullptr || text[0] != '/') return std::nullopt;
  return text;
}

std::optional<std::filesystem::path> path_in_variable(const char* name) {
  return absolute_path(std::getenv(name));  // NOLINT(concurrency-mt-unsafe): nothing sets any.
}

/// A service is often started with no `HOME`.
std::optional<std::filesystem::path> home_folder() {
  if (auto home = path_in_variable("HOME")) return home;
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> text{};
  getpwuid_r(geteuid(), &entry, text.data(), text.size(), &found);
  return found == nullptr ? std::nullopt : absolute_path(entry.pw_dir);
}

bool is_there(const std::filesystem::path& file) {
  std::error_code unreachable;
  return exists(file, unreachable);
}

}  // namespace

Result<StateFolder> StateFolder::of_user() {
  if (const auto state = path_in_variable("XDG_STATE_HOME")) return StateFolder(*state / "pitwall");
  if (const auto home = home_folder()) return StateFolder(*home / ".local/state/pitwall");
  return Error{"XDG_STATE_HOME", "is not set, and this user has no home folder"};
}

Result<std::vector<PublicKey>> keys_trusted_by_user() {
  const Result<StateFolder> state = StateFolder::of_user();
  return state ? state->trusted_keys() : std::vector<PublicKey>();
}

Result<std::vector<PublicKey>> StateFolder::listed_keys() const {
  if (!is_there(trusted_keys_file())) return std::vector<PublicKey>();
  return read_public_key_file(trusted_keys_file());
}

Result<std::vector<PublicKey>> StateFolder::trusted_keys() const {
  Result<std::vector<PublicKey>> keys = listed_keys();
  if (!keys || !is_there(signing_key_file())) return keys;
  const Result<SigningKey> own = load_signing_key(signing_key_file());
  if (!own) return own.error();
  keys->push_back(own->public_key());
  return keys;
}

Result<Descriptor> StateFolder::lock() const {
  std::error_code error;
  create_directories(root_.parent_path(), error);
  if (!error && ::mkdir(root_.c_str(), 0700) != 0 && errno != EEXIST) error = last_system_error();
  Descriptor folder(root_, O_RDONLY | O_DIRECTORY);
  if (!error && !folder) error = last_system_error();
  if (error) {
    return Error{root_.string(), "cannot keep keys there: " + error.message() +
                                     "; set XDG_STATE_HOME to a folder that lasts"};
  }
  // Where the file system has no locks, no key is written over all the same.
  ::flock(folder.number(), LOCK_EX);
  return folder;
}

Result<SigningKey> StateFolder::own_key() const {
  const Result<Descriptor> turn = lock();
  if (!turn) return turn.error();
  const std::filesystem::path file = signing_key_file();
  return is_there(file) ? load_signing_key(file) : make_signing_key(file);
}

Result<std::string> StateFolder::ticket_key() const {
  const Result<Descriptor> turn = lock();
  if (!turn) return turn.error();
  return load_or_make_secret(root_ / "tickets.key");
}

MaybeError StateFolder::trust(const PublicKey& key) const {
  const Result<Descriptor> turn = lock();
  if (!turn) return turn.error();
  const Result<std::vector<PublicKey>> listed = listed_keys();
  if (!listed) return listed.error();
  if (std::ranges::find(*listed, key) != listed->end()) return std::nullopt;
  // Written whole, since a line that a full disk cut short would make the file unreadable.
  const std::filesystem::path file = trusted_keys_file();
  Result<std::string> text = is_there(file) ? read_text_file(file, max_key_file_bytes)
                                            : std::string("# The signers that pitwall trusts.");
  if (!text) return text.error();
  if (!text->empty() && !text->ends_with('\n')) *text += '\n';
  return write_file(file, *text + public_key_line(key) + ", of this user's own server\n");
}

Result<std::filesystem::path> StateFolder::adopt(const PublicKey& key,
                                                 std::string_view text) const {
  const Result<Descriptor> turn = lock();
  if (!turn) return turn.error();
  const std::filesystem::path spare = root_ / ("moved-" + key_id(key) + ".key");
  for (const std::filesystem::path& file : {signing_key_file(), spare}) {
    const Result<SigningKey> kept = load_signing_key(file);
    if (kept && kept->public_key() == key) return file;
  }
  const bool is_taken =
      is_there(signing_key_file()) || is_there(public_key_path(signing_key_file()));
  const std::filesystem::path file = is_taken ? spare : signing_key_file();
  const Result<SigningKey> stored = store_signing_key(file, text);
  if (!stored) return stored.error();
  return file;
}

}  // namespace pitwall

#include "server/storage/key_migration.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/base/log.hpp"

namespace pitwall {
namespace {

/// Empty unless it is a plain file of this user's. Others may write to a replay folder, so no link
/// is followed, and the owner is asked of the very file that is read.
std::optional<std::string> read_if_own(const std::filesystem::path& file) {
  std::error_code ignored;
  if (is_symlink(file.parent_path(), ignored)) return std::nullopt;
  const Descriptor opened(file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  struct stat status{};
  if (!opened || ::fstat(opened.number(), &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_uid != ::geteuid()) {
    return std::nullopt;
  }
  std::string text(max_key_file_bytes, '\0');
  const ssize_t size = ::read(opened.number(), text.data(), text.size());
  if (size < 0) return std::nullopt;
  text.resize(static_cast<std::size_t>(size));
  return text;
}

/// The copy is on the disk, and trusted, before the original goes.
Result<std::filesystem::path> move_key(const std::filesystem::path& file, std::string_view text,
                                       const StateFolder& state) {
  const Result<SigningKey> key = parse_signing_key(file, text);
  if (!key) return key.error();
  Result<std::filesystem::path> kept = state.adopt(key->public_key(), text);
  if (!kept) return kept;
  if (MaybeError error = state.trust(key->public_key())) return *std::move(error);
  std::error_code error;
  // Through a link or a mount, of the file or of a folder above it, this may be the only copy.
  if (equivalent(*kept, file, error)) {
    return Error{kept->string(), "is the same file; replace the link or the mount with a copy"};
  }
  remove(file, error);
  if (error) {
    return Error{"", fmt::format("it is copied to {}, but cannot be removed: {}", kept->string(),
                                 error.message())};
  }
  return kept;
}

}  // namespace

MaybeError move_key_out_of(const std::filesystem::path& replays,
                           const std::filesystem::path& key_in_use,
                           const Result<StateFolder>& state, const Log& log) {
  const std::filesystem::path file = replays / ".keys/signing.key";
  std::error_code ignored;
  if (equivalent(file, key_in_use, ignored)) {
    log.warn(file.string() + " is the secret signing key: do not share that folder");
    return std::nullopt;
  }
  const std::optional<std::string> text = read_if_own(file);
  if (!text) {
    if (exists(file, ignored)) {
      log.warn(file.string() + " is no plain file of this user's, so it is not used or trusted");
    }
    return std::nullopt;
  }
  const Result<std::filesystem::path> kept = state ? move_key(file, *text, *state) : state.error();
  if (!kept) {
    return Error{file.string(),
                 "cannot move this key out of the replay folder: " + kept.error().message()};
  }
  log.info(fmt::format("moved the secret key {} to {}", file.string(), kept->string()));
  if (key_in_use.empty() && *kept != state->signing_key_file()) {
    log.warn(
        fmt::format("this user already has another key, which signs from now on; to keep "
                    "signing with the moved one, set signing_key to {}",
                    kept->string()));
  }
  return std::nullopt;
}

}  // namespace pitwall

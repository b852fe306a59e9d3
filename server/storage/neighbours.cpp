#include "server/storage/neighbours.hpp"

#include <fcntl.h>

#include "protocol/sha256.hpp"

// A server holds a lock on the file NAME while it runs, and NAME.NAME says that two have run at
// once. All are empty.
namespace pitwall {
namespace {

std::string server_file_name(const std::string& address) {
  return to_hex(sha256(Bytes(address.begin(), address.end()))).substr(0, 16);
}

}  // namespace

Neighbours::Neighbours(const ReplayFolder& folder, const Address& own)
    : root_(folder.root() / ".servers"), own_name_(server_file_name(own.text())) {
  if (own.port == 0) return;
  std::error_code ignored;
  create_directories(root_, ignored);
  // First, so that of two which start together at least one sees the other.
  running_ = create_locked(root_ / own_name_);
  for (const std::filesystem::path& path : paths_in(root_)) {
    const std::string name = path.filename().string();
    if (name == own_name_ || !is_plain_id(name) || !is_locked(path)) continue;
    const Descriptor mark(pair_with(name), O_WRONLY | O_CREAT);
  }
}

bool Neighbours::contains(const std::string& address) const {
  std::error_code unknown;
  return exists(pair_with(server_file_name(address)), unknown);
}

std::filesystem::path Neighbours::pair_with(const std::string& name) const {
  return root_ / (std::min(own_name_, name) + '.' + std::max(own_name_, name));
}

}  // namespace pitwall

#include "server/transport/file_body.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace pitwall {

Result<FileBody> FileBody::open(const std::filesystem::path& path) {
  FileBody body;
  body.path_ = path;
  std::error_code error;
  body.size_ = file_size(path, error);
  if (error) return Error{path.string(), "cannot open: " + error.message()};
  std::FILE* file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr)
    return Error{path.string(), "cannot open: " + std::generic_category().message(errno)};
  body.file_.reset(file, [](std::FILE* opened) { std::fclose(opened); });
  return body;
}

Result<std::span<char>> FileBody::read(std::uint64_t offset, std::span<char> room) const {
  if (offset >= size_) return room.first(0);
  const ssize_t count =
      pread(fileno(file_.get()), room.data(), std::min<std::uint64_t>(room.size(), size_ - offset),
            static_cast<off_t>(offset));
  if (count > 0) return room.first(static_cast<std::size_t>(count));
  return Error{path_.string(),
               "cannot read: " +
                   (count == 0 ? "it has become shorter" : std::generic_category().message(errno))};
}

}  // namespace pitwall

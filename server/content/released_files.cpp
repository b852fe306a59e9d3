// Physics 1's scene reader gets its bytes and text through the tree's functions. Its own decode
// UTF-16 with iconv, whose modules the image lacks.
#include <v1/server/content/files.hpp>

#include "server/base/files.hpp"

namespace pitwall_v1 {
namespace {

template <class Value>
Result<Value> archived(pitwall::Result<Value> result) {
  if (!result) return Error{result.error().field, result.error().cause};
  return *std::move(result);
}

}  // namespace

Result<std::vector<std::uint8_t>> read_file(const std::filesystem::path& path,
                                            std::size_t max_bytes) {
  return archived(pitwall::read_file(path, max_bytes));
}

Result<std::string> decode_text(std::string bytes) {
  return archived(pitwall::decode_text(std::move(bytes)));
}

Result<std::string> read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  return archived(pitwall::read_text_file(path, max_bytes));
}

}  // namespace pitwall_v1

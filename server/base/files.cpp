#include "server/base/files.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/core.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

namespace pitwall {
namespace {

struct StreamCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenStream = std::unique_ptr<std::FILE, StreamCloser>;

Error file_error(const std::filesystem::path& path, const std::string& what) {
  return {path.string(), what + ": " + std::generic_category().message(errno)};
}

/// What RapidJSON writes to.
struct Utf8Sink {
  std::string text;
  void Put(char byte) { text += byte; }  // NOLINT(readability-identifier-naming)
};

bool write_all(std::FILE* file, std::span<const std::uint8_t> bytes) {
  return (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file) == 1) &&
         std::fflush(file) == 0;
}

}  // namespace

Result<std::vector<std::uint8_t>> read_file(const std::filesystem::path& path,
                                            std::size_t max_bytes) {
  const OpenStream file(std::fopen(path.c_str(), "rbe"));
  if (!file) return file_error(path, "cannot open");
  std::vector<std::uint8_t> bytes;
  std::array<std::uint8_t, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) return file_error(path, "cannot read");
    bytes.insert(bytes.end(), block.begin(), block.begin() + count);
    if (bytes.size() > max_bytes) {
      return Error{path.string(), fmt::format("is larger than the limit of {} bytes", max_bytes)};
    }
  }
  return bytes;
}

Result<std::string> decode_text(std::string bytes) {
  using namespace rapidjson;
  MemoryStream memory(bytes.data(), bytes.size());
  AutoUTFInputStream<unsigned, MemoryStream> input(memory);
  // UTF-8 stays as it is, so that its parser can say where a bad byte stands.
  if (input.GetType() != kUTF8) {
    Utf8Sink output;
    bool valid = true;
    while (valid && input.Peek() != 0) {
      valid = Transcoder<AutoUTF<unsigned>, UTF8<>>::Transcode(input, output);
    }
    if (!valid || memory.Tell() != bytes.size()) return Error{"", "is not text; save it as UTF-8"};
    bytes = std::move(output.text);
  }
  std::size_t marks = 0;
  while (bytes.compare(marks, 3, "\xef\xbb\xbf") == 0) marks += 3;
  bytes.erase(0, marks);
  return bytes;
}

Result<std::string> read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto bytes = read_file(path, max_bytes);
  if (!bytes) return bytes.error();
  Result<std::string> text = decode_text({bytes->begin(), bytes->end()});
  if (!text) return Error{path.string(), text.error().cause};
  return text;
}

MaybeError write_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes) {
  std::error_code missing;
  const auto status = std::filesystem::status(path, missing);
  if (exists(status) && !is_regular_file(status)) {
    // Renaming would replace the pipe or device itself.
    const OpenStream file(std::fopen(path.c_str(), "wbe"));
    if (!file || !write_all(file.get(), bytes)) return file_error(path, "cannot write");
    return std::nullopt;
  }
  const std::filesystem::path target = exists(status) ? canonical(path, missing) : path;
  const std::string draft = fmt::format("{}.{}.part", target.string(), gettid());
  const OpenStream file(std::fopen(draft.c_str(), "wbe"));
  if (file && write_all(file.get(), bytes) && fsync(fileno(file.get())) == 0 &&
      std::rename(draft.c_str(), target.c_str()) == 0) {
    return std::nullopt;
  }
  Error error = file_error(path, "cannot write");
  std::remove(draft.c_str());
  return error;
}

MaybeError write_file(const std::filesystem::path& path, std::string_view text) {
  return write_file(path, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

}  // namespace pitwall

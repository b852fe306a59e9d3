#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pitwall/sim/result.hpp"

// Each error's `field` is the file's path.
namespace pitwall {

inline constexpr std::size_t max_file_bytes = std::size_t{64} << 20;

Result<std::vector<std::uint8_t>> read_file(const std::filesystem::path& path,
                                            std::size_t max_bytes = max_file_bytes);

/// UTF-8, from text that was saved as UTF-8, UTF-16 or UTF-32, with a byte order mark or without.
Result<std::string> decode_text(std::string bytes);

Result<std::string> read_text_file(const std::filesystem::path& path,
                                   std::size_t max_bytes = max_file_bytes);

/// Afterwards the file holds either all of `bytes`, on disk, or what it held before.
MaybeError write_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes);
MaybeError write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace pitwall

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "pitwall/protocol/bytes.hpp"

namespace pitwall::fuzz {

/// libFuzzer cuts a longer seed off, and makes no longer input. `./dev fuzz` reads this line.
inline constexpr std::size_t max_input_bytes = 100000;

struct Reader {
  std::string_view name;
  /// Reads the bytes, uses whatever is accepted, and aborts if a promise is broken. Gives whether
  /// they were accepted.
  bool (*read)(ByteView bytes);
  /// Sound inputs to start from.
  std::vector<Bytes> (*seeds)();
};

std::span<const Reader> binary_readers();
std::span<const Reader> evidence_readers();
std::span<const Reader> network_readers();
std::span<const Reader> text_readers();
Reader moved_match_reader();

inline std::vector<Reader> all_readers() {
  std::vector<Reader> readers(binary_readers().begin(), binary_readers().end());
  readers.insert(readers.end(), evidence_readers().begin(), evidence_readers().end());
  readers.insert(readers.end(), network_readers().begin(), network_readers().end());
  readers.insert(readers.end(), text_readers().begin(), text_readers().end());
  readers.push_back(moved_match_reader());
  return readers;
}

}  // namespace pitwall::fuzz

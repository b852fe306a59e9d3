#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pitwall/sim/result.hpp"

namespace pitwall {

struct ImportedLayout {
  std::string track;  ///< The text of a track file.
  std::size_t pieces = 0;
  std::uint32_t lanes = 0;
  std::vector<std::string> assumptions;
  /// Where the layout is ambiguous or cannot be built as drawn. Each names its piece.
  std::vector<Error> doubts;
};

/// Whether the text is meant as a layout, and not as one of our own files.
bool is_layout(std::string_view text);

/// Makes a track of pieces from a layout of the Mini4WD Online Track Editor. The track is named
/// after `file`, with which each error's and doubt's field also begins.
Result<ImportedLayout> import_layout(std::string_view text, const std::string& file);

}  // namespace pitwall

#pragma once

#include "pitwall/client/verifier.hpp"
#include "server/dispute/story.hpp"
#include "server/dispute/what_if.hpp"

namespace pitwall {

using TextTable = std::vector<std::vector<std::string>>;  ///< The first row is the heading.

/// All that a report on one player holds, and the parts that its forms share.
struct Dispute {
  std::string file;
  Digest file_sha256{};
  Verification verification;
  const Replay& replay;
  Story story;
  std::optional<WhatIf> what_if;

  static constexpr std::string_view what_if_title = "WHAT IF: this is not what happened";
  static constexpr std::string_view what_if_caveat =
      "Every other input stays on its recorded frame, though the players would have reacted. "
      "A small change can grow into a different race, so this shows one possibility and proves "
      "nothing.";

  /// Who, in which match.
  [[nodiscard]] std::string title() const;
  /// The race, its end and whether the replay can be believed.
  [[nodiscard]] std::vector<std::string> preamble() const;
  [[nodiscard]] std::string timeline_title() const;
  /// These two need `what_if`.
  [[nodiscard]] std::string what_if_outcome() const;
  [[nodiscard]] TextTable what_if_table() const;

  [[nodiscard]] JsonObject json() const;
  /// One page that needs no other file, and runs no script.
  [[nodiscard]] std::string html() const;
};

}  // namespace pitwall

#pragma once

#include "server/cli/command.hpp"
#include "server/dispute/story.hpp"

namespace pitwall::cli {

/// A replay, and which of its frames and players a command is about.
class ReplayFlags {
 public:
  void declare(Flags& flags);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool names_a_seat() const { return seat_ || player_; }
  /// These two refuse what the replay lacks.
  [[nodiscard]] std::optional<std::uint8_t> seat(const Replay& replay) const;
  [[nodiscard]] FrameRange range(const Replay& replay) const;

 private:
  std::string path_;
  std::optional<std::uint8_t> seat_;
  std::optional<std::string> player_;
  FrameRange range_;
};

}  // namespace pitwall::cli

#pragma once

#include "protocol/replay_file.hpp"

namespace pitwall {

/// Checks all that can be checked of a replay's records without simulating: their order, and that
/// they name only frames, seats and parts that there are. It gathers the setup on the way.
class ReplayOutline {
 public:
  struct Fault {
    bool is_unusable = false;  ///< Else no honest writer made it.
    std::string reason;
  };
  using MaybeFault = std::optional<Fault>;

  MaybeFault take(const ReplayRecord& record);

  [[nodiscard]] const std::optional<ReplayHeader>& header() const { return header_; }
  /// Once the last content has come.
  [[nodiscard]] const std::optional<RaceSetup>& setup() const { return setup_; }
  [[nodiscard]] std::uint32_t frames() const { return frames_; }
  [[nodiscard]] bool ended() const { return ended_; }

 private:
  MaybeFault check(const ReplayHeader& header);
  MaybeFault check(const Content& content);
  MaybeFault check(const ReplayFrames& frames);
  MaybeFault check(const Keyframe& keyframe);
  MaybeFault check(const ReplayRecovery& recovery);
  MaybeFault check(const ReplayPause& pause);
  MaybeFault check(const MatchEnd& end);
  [[nodiscard]] bool names_what_there_is(const ReplayFrames& frames) const;

  std::optional<ReplayHeader> header_;
  std::vector<ContentRef> wanted_;
  std::vector<Content> content_;
  std::optional<RaceSetup> setup_;
  std::uint32_t frames_ = 0;
  std::uint32_t keyframe_ = 0;
  std::uint32_t paused_frame_ = 0;
  bool frames_are_over_ = false;
  bool recovered_ = false;
  bool ended_ = false;
};

/// Why this build cannot simulate such a replay.
MaybeError check_replay_physics(const ReplayHeader& header);

}  // namespace pitwall

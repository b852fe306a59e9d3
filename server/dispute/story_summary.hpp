#pragma once

#include "server/dispute/story.hpp"

namespace pitwall {

/// Fills the story's `summary` and `finish` from its standings and the whole replay.
void summarize_story(const Replay& replay, Story& story);

/// `2nd in 12.345 s`, or how far the car came.
std::string standing_words(const Standing& standing);

}  // namespace pitwall

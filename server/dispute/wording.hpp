#pragma once

#include "pitwall/client/replay_player.hpp"
#include "server/base/json_writer.hpp"

// What a replay records, in plain words and as JSON.
namespace pitwall {

/// `1 frame`, `2 frames`.
std::string counted(std::size_t count, std::string_view noun);
/// `1st`, `2nd`.
std::string ordinal(unsigned rank);
/// `seat 2 (heavy)`.
std::string seat_words(const RaceSetup& setup, std::uint8_t seat);
/// `press of boost`.
std::string input_words(Action action, Skill skill);
/// `it acted`, or why it did not.
std::string effect_words(Effect effect);
std::string arrival_words(const RecordedInput& input);
std::string note_words(const SeatNote& note);
/// From the side of the car that it happened to.
std::string event_words(const Replay& replay, const RaceEvent& event, bool respawned);

double respawn_penalty_s(const Replay& replay);
/// False for a mishap that put the car out.
bool is_respawn(const RaceEvent& event, std::span<const RaceEvent> same_frame);

// Each adds its keys to `object`, but for the frame.
JsonObject input_json(const RecordedInput& input, JsonObject object);
JsonObject note_json(const SeatNote& note, JsonObject object);
JsonObject event_json(const RaceEvent& event, const CarSpec& car, JsonObject object);

std::string pause_words(const ReplayPause& pause);
JsonObject pause_json(const ReplayPause& pause, JsonObject json);

}  // namespace pitwall

#include "server/dispute/story.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "client/collision_watch.hpp"
#include "client/frame_steps.hpp"
#include "server/dispute/story_summary.hpp"
#include "server/dispute/wording.hpp"

namespace pitwall {
namespace {

class Narrator {
 public:
  Narrator(ReplayPlayer& player, Story& story)
      : player_(player),
        replay_(player.replay()),
        race_(player.race()),
        story_(story),
        seat_(story.seat),
        notes_(replay_.notes) {}

  void run() {
    player_.seek(0);
    for (;;) {
      now_ = {race_.frame(), race_.round(),
              static_cast<double>(race_.clock_frames()) / frames_per_second};
      tell_pauses();
      tell_notes();
      if (race_.frame() == replay_.frames) return;
      sample();
      const SkillState before = race_.skills(seat_);
      player_.seek(now_.frame + 1);
      tell_inputs(before);
      tell_collisions();
      tell_events();
    }
  }

 private:
  using Topic = Moment::Topic;

  [[nodiscard]] JsonObject stamp() const {
    return JsonObject()
        .add("frame", now_.frame)
        .add("round", now_.round + 1)
        .add("clock_s", now_.clock_s);
  }

  void tell(Topic topic, bool went_wrong, std::string text, JsonObject facts) {
    if (!story_.range.has(now_.frame)) return;
    story_.moments.push_back({now_, topic, went_wrong, std::move(text), std::move(facts)});
  }

  void sample() {
    if (!story_.range.has(now_.frame)) return;
    const BodyState car = race_.world().car(race_.grid_slot(seat_));
    story_.samples.push_back(
        {now_.frame, car.pose.position, length(car.velocity), race_.on_course(seat_)});
  }

  /// One that began as the race was ending may name a frame that never ran.
  void tell_pauses() {
    for (; next_pause_ < replay_.pauses.size(); ++next_pause_) {
      const ReplayPause& pause = replay_.pauses[next_pause_];
      if (std::min(pause.frame, replay_.frames) > now_.frame) return;
      tell(Topic::connection, false, pause_words(pause),
           pause_json(pause, stamp()).add("note", "paused"));
    }
  }

  void tell_notes() {
    using Kind = SeatNote::Kind;
    for (const SeatNote& note : take_frame(notes_, now_.frame)) {
      if (note.seat != seat_) continue;
      if (note.kind == Kind::joined && std::exchange(connected_, true)) tell_replacement();
      if (note.kind == Kind::dropped || note.kind == Kind::left || note.kind == Kind::expelled) {
        connected_ = false;
      }
      tell(note.is_refusal() ? Topic::input : Topic::connection,
           note.kind != Kind::joined && note.kind != Kind::round_trip, note_words(note),
           note_json(note, stamp()));
    }
  }

  /// A replay shows it as a second `joined`, with no departure between.
  void tell_replacement() {
    ++story_.replacements;
    tell(Topic::connection, true,
         "The connection was replaced: a newer one with this seat's ticket took the seat.",
         stamp().add("seat", seat_).add("note", "replaced"));
  }

  void tell_inputs(const SkillState& before) {
    SkillSet released = 0;
    for (const RecordedInput& each : replay_.inputs_of(now_.frame)) {
      const auto [seat, action, skill] = each.input;
      if (seat != seat_ || action == Action::quit) continue;
      if (action == Action::release) released |= skill_bit(skill);
      std::string text = fmt::format("A {}. {}{}", input_words(action, skill), arrival_words(each),
                                     effect_words(each.effect));
      if (each.effect == Effect::battery_empty) text += fmt::format(" ({} left)", before.charge);
      tell(Topic::input, each.effect != Effect::acted || each.frame != each.asked_frame, text + '.',
           input_json(each, stamp()).add("charge", before.charge));
    }
    tell_lapsed_holds(before.held & ~race_.skills(seat_).held & ~released);
  }

  void tell_lapsed_holds(SkillSet lapsed) {
    if (!race_.on_course(seat_) || race_.round() != now_.round) return;
    for (std::size_t i = 0; i < skill_names.size(); ++i) {
      if ((lapsed & skill_bit(static_cast<Skill>(i))) == 0) continue;
      const std::uint32_t charge = race_.skills(seat_).charge;
      tell(Topic::race, true,
           fmt::format("The hold of {} ended without a release, with {} charge left.",
                       skill_names[i], charge),
           stamp().add("event", "hold_ended").add("skill", skill_names[i]).add("charge", charge));
    }
  }

  void tell_collisions() {
    for (const Collision& collision : watch_.observe(race_)) {
      if (collision.seat_a != seat_ && collision.seat_b != seat_) continue;
      const std::uint8_t other = collision.seat_a == seat_ ? collision.seat_b : collision.seat_a;
      tell(Topic::hit, false,
           fmt::format("Collided with {}, at {:.3f} J, with no damage.",
                       seat_words(replay_.setup, other), collision.energy_j),
           stamp()
               .add("seat", seat_)
               .add("event", "collision")
               .add("by", other)
               .add("energy_j", collision.energy_j));
    }
  }

  void tell_events() {
    using Kind = RaceEvent::Kind;
    for (const RaceEvent& event : race_.events()) {
      JsonObject facts = event_json(event, replay_.setup.cars[event.seat], stamp());
      const bool is_harm = event.kind >= Kind::hit && event.kind <= Kind::disabled;
      const bool respawned = is_respawn(event, race_.events());
      if (event.seat == seat_) {
        if (respawned) {
          facts.add("penalty_s", respawn_penalty_s(replay_));
          ++story_.respawns_by_round[now_.round];
        }
        tell(is_harm                       ? Topic::hit
             : event.kind > Kind::disabled ? Topic::penalty
                                           : Topic::race,
             event.kind >= Kind::quit, event_words(replay_, event, respawned), facts);
      } else if (event.by == seat_) {
        tell(Topic::hit, false, dealt_words(event), facts);
      }
    }
  }

  [[nodiscard]] std::string dealt_words(const RaceEvent& event) const {
    const std::string victim = seat_words(replay_.setup, event.seat);
    const std::string& part = replay_.setup.cars[event.seat].parts[event.part].name;
    if (event.kind == RaceEvent::Kind::disabled)
      return fmt::format("Put {} out of the round.", victim);
    if (event.kind == RaceEvent::Kind::broke) return fmt::format("Broke {} of {}.", part, victim);
    return fmt::format("Dealt {:.3f} J of damage to {} of {}.", event.damage_j, part, victim);
  }

  ReplayPlayer& player_;
  const Replay& replay_;
  const Race& race_;
  Story& story_;
  const std::uint8_t seat_;
  RaceTime now_;
  bool connected_ = false;
  std::size_t next_pause_ = 0;
  std::span<const SeatNote> notes_;
  CollisionWatch watch_;
};

}  // namespace

Story tell_story(ReplayPlayer& player, std::uint8_t seat, FrameRange range) {
  Story story{seat, range};
  Narrator(player, story).run();
  story.standings = player.race().standings();
  story.race_is_over = player.race().over();
  summarize_story(player.replay(), story);
  return story;
}

std::string clock_words(const RaceTime& time, std::uint32_t rounds) {
  const std::string clock = fmt::format("{:.3f} s", time.clock_s);
  return rounds == 1 ? clock : fmt::format("round {}, {}", time.round + 1, clock);
}

}  // namespace pitwall

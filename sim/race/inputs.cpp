// Slot by slot and skill by skill, with quits first, so that the order of a frame's inputs means
// nothing.
#include "sim/race/referee.hpp"

namespace pitwall {

std::optional<Effect> Referee::bar(std::size_t slot) const {
  if (!state.racers[slot].on_course()) return Effect::not_racing;
  if (!started()) return Effect::race_not_started;
  return std::nullopt;
}

Effect Referee::try_press(std::size_t slot, Skill skill) const {
  if (slot >= count() || over()) return Effect::not_racing;
  if (const auto reason = bar(slot)) return *reason;
  return state.racers[slot].skills.try_press(skill, course.rules.skills, world, slot);
}

void Referee::apply(std::span<const Input> inputs) {
  for (std::size_t slot = 0; slot < count(); ++slot) {
    SkillSet asked = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i].seat != course.seats[slot]) continue;
      if (inputs[i].action == Action::quit) {
        effects[i] = quit(slot);
      } else if (inputs[i].action > Action::quit || inputs[i].skill > Skill::weapon) {
        effects[i] = Effect::no_such_skill;
      } else {
        asked |= skill_bit(inputs[i].skill);
      }
    }
    for (std::size_t i = 0; i < skill_names.size(); ++i) {
      const auto skill = static_cast<Skill>(i);
      if ((asked & skill_bit(skill)) != 0) apply_skill(inputs, slot, skill);
    }
    state.racers[slot].skills.act(course.rules, world, slot);
  }
}

Effect Referee::quit(std::size_t slot) {
  Racer& racer = state.racers[slot];
  const bool running = racer.status == RacerStatus::running;
  if (state.tallies[slot].left || (!running && state.round + 1 == course.rounds)) {
    return Effect::not_racing;
  }
  state.tallies[slot].left = true;
  events.push_back({course.seats[slot], RaceEvent::Kind::quit});
  if (running) {
    racer.status = RacerStatus::quit;
    park(slot);
  }
  return Effect::acted;
}

/// Presses and releases of one skill take turns, as the player's finger must have.
void Referee::apply_skill(std::span<const Input> inputs, std::size_t slot, Skill skill) {
  Skills& skills = state.racers[slot].skills;
  const auto find = [&](Action action, std::size_t from) {
    while (from < inputs.size() && inputs[from] != Input{course.seats[slot], action, skill}) ++from;
    return from;
  };
  const std::optional<Effect> barred = bar(slot);
  std::size_t press = find(Action::press, 0);
  std::size_t release = find(Action::release, 0);
  while (press < inputs.size() || release < inputs.size()) {
    if (release < inputs.size() && (skills.holds(skill) || press == inputs.size())) {
      effects[release] = barred ? *barred : skills.release(skill);
      release = find(Action::release, release + 1);
    } else {
      effects[press] = barred ? *barred : skills.press(skill, course.rules.skills, world, slot);
      press = find(Action::press, press + 1);
    }
  }
}

}  // namespace pitwall

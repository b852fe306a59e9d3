#pragma once

#include "sim/race/clearance.hpp"
#include "sim/race/course.hpp"
#include "sim/race/damage.hpp"
#include "sim/race/racer.hpp"
#include "sim/race/tally.hpp"

namespace pitwall {

/// All that the referee remembers. Cars are listed by their slot on the first round's grid.
struct RaceState {
  std::uint32_t frame = 0;
  std::uint32_t round = 0;
  std::uint32_t green_light = 0;  ///< The frame on which this round's countdown ends.
  std::uint32_t deadline = 0;     ///< The frame on which this round's time is up.
  bool decided = false;           ///< The rules have made this round the last.
  std::vector<Racer> racers;
  std::vector<Tally> tallies;

  template <class Io, class Self>
  static void transfer(Io& io, Self& state) {
    PITWALL_FIELDS(io, state.frame, state.round, state.green_light, state.deadline, state.decided);
    for (auto& racer : state.racers) Racer::transfer(io, racer);
    for (auto& tally : state.tallies) Tally::transfer(io, tally);
  }
};

/// Runs a world by the rules of a race.
class Referee {
 public:
  Referee(Course laid_out, World built);

  void step(std::span<const Input> inputs);

  [[nodiscard]] std::size_t count() const { return course.cars.size(); }
  [[nodiscard]] bool started() const { return state.frame >= state.green_light; }
  [[nodiscard]] bool over() const;
  [[nodiscard]] Effect try_press(std::size_t slot, Skill skill) const;
  [[nodiscard]] std::vector<Standing> standings() const;
  [[nodiscard]] std::optional<RoadView> road_ahead(std::size_t slot, double distance) const;
  [[nodiscard]] bool valid(const RaceState& other) const;

  Course course;
  World world;
  RaceState state;
  std::vector<RaceEvent> events;
  std::vector<Effect> effects;

 private:
  [[nodiscard]] const Lane& lane(std::size_t slot) const { return course.lane(slot, state.round); }
  [[nodiscard]] bool round_over() const;
  /// By slot, with their points.
  [[nodiscard]] std::vector<Standing> this_round() const;
  /// By slot.
  [[nodiscard]] std::vector<Standing> all_rounds() const;
  void line_up();
  void end_round();
  void next_round();
  void park(std::size_t slot);
  void release_grid();
  void settle_damage();
  void judge();
  void find_slipstreams();
  void shorten_round();
  void respawn();
  void put_down(std::size_t slot, const Placement& at);

  // In inputs.cpp.
  /// Why the car can use no skill now, if it cannot.
  [[nodiscard]] std::optional<Effect> bar(std::size_t slot) const;
  void apply(std::span<const Input> inputs);
  Effect quit(std::size_t slot);
  void apply_skill(std::span<const Input> inputs, std::size_t slot, Skill skill);

  std::vector<std::uint8_t> fresh_world_;  ///< Each round starts from it.
  DamageSettler damage_;
  Clearance clearance_;
};

}  // namespace pitwall

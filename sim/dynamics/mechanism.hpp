// Joints are solved on positions. A row with error C, compliance c and damping D asks, of the end
// of a step h, for
//
//   C + c (force + D speed) = 0,
//
// which is XPBD's projection. Here all rows of a mechanism are projected at once, by a direct
// solve, so that no stiffness depends on the number of iterations. The prediction is a real drift;
// what it misses by is projected out through the velocities, and the bodies drift again.
#pragma once

#include <span>
#include <vector>

#include "pitwall/sim/counters.hpp"
#include "sim/dynamics/bounded_system.hpp"
#include "sim/dynamics/joint.hpp"
#include "sim/math/bytes.hpp"

namespace pitwall {

/// Joints that are linked through moving bodies.
class Mechanism {
 public:
  enum class Half { first, second };

  /// `joints` should be in an order that keeps neighbours close.
  explicit Mechanism(std::vector<Joint> joints);

  [[nodiscard]] const std::vector<int>& members() const { return members_; }
  /// Whether a joint holds it to the world.
  [[nodiscard]] bool is_grounded() const { return is_grounded_; }
  /// The longest step that the spin and the tension of its bodies allow.
  [[nodiscard]] double horizon(std::span<const Articulation> articulations) const;

  /// Sets a drive's target or velocity, if the joint is one of these.
  void command(std::size_t joint_index, std::size_t axis, double target);

  void begin(std::span<const Articulation> articulations, Half half, double step);
  /// Makes the velocities meet every row. Call again after contacts have changed them.
  void solve(std::span<Articulation> articulations);
  /// Drifts the members to where the rows hold.
  void project(std::span<Articulation> articulations);
  /// Moves, at a calm pace and with no change of velocity, bodies that are out of joint.
  void end_step(std::span<Articulation> articulations);

  /// Charges its members with what it has done since the last call.
  void charge_members(std::span<Articulation> articulations, StepCounters& counters);

  /// All that the next step reads.
  template <class Io, class Self>
  static void transfer(Io& io, Self& self) {
    PITWALL_FIELDS(io, self.tension_rate_);
    for (auto& row : self.rows_) {
      if (row.is_drive) PITWALL_FIELDS(io, row.target);
    }
    for (auto& joint : self.joints_)
      PITWALL_FIELDS(io, joint.angles[0], joint.angles[1], joint.angles[2]);
  }

 private:
  enum class Kind { hold, lower_limit, upper_limit, motor };
  struct Row {
    std::size_t joint = 0;
    std::size_t axis = 0;
    Kind kind = Kind::hold;
    double target = 0;  ///< A position, or a motor's velocity.
    double compliance = 0;
    double damping = 0;
    double max_force = 0;
    bool is_drive = false;

    std::array<int, 2> member{none, none};
    std::array<Vec6, 2> unit{};  ///< The row in each end's unit coordinates.
    double softness = 0;
    double bias = 0;
    double curve = 0;  ///< The speed that the path's curvature adds to the row's.
    double applied = 0;

    [[nodiscard]] bool rigid() const { return kind != Kind::motor && compliance == 0; }
    /// How far `value` is from what the row allows.
    [[nodiscard]] double violation(double value) const;
  };

  [[nodiscard]] int unpaid_work() const;
  [[nodiscard]] bool is_thrifty(std::span<const Articulation> articulations) const;
  void add_rows(std::size_t joint);
  void measure_all(std::span<const Articulation> articulations,
                   std::vector<JointMeasure>& measures) const;
  void build_matrix(std::span<const Articulation> articulations);
  void read_velocities(std::span<const Articulation> articulations);
  [[nodiscard]] double along(const Row& row, const std::vector<Vec6>& by_member) const;
  /// Adds the system's solution to each member's impulse.
  void take_solution();
  void save(std::span<const Articulation> articulations, std::vector<Movement>& movements) const;
  void restore(std::span<Articulation> articulations, const std::vector<Movement>& movements) const;
  void note_tension(std::span<const Articulation> articulations);
  void realign(std::span<Articulation> articulations);
  [[nodiscard]] double misalignment(const std::vector<JointMeasure>& measures);

  std::vector<Joint> joints_;
  double tension_rate_ = 0;  ///< rad/s: how fast the pull of the joints can shake a body.

  std::vector<int> members_;
  bool is_grounded_ = false;
  bool has_loop_ = false;
  std::vector<Row> rows_;
  BoundedSystem system_;
  double step_ = 0;
  std::vector<JointMeasure> start_;
  std::vector<JointMeasure> end_;
  std::vector<Vec6> velocities_;
  std::vector<Vec6> impulses_;
  std::vector<Vec6> earlier_impulses_;
  std::vector<double> shake_;
  std::vector<Movement> launch_;
  std::vector<Movement> last_launch_;
};

/// Groups joints, given in their canonical order, into mechanisms.
std::vector<Mechanism> group_joints(std::vector<Joint> joints);

}  // namespace pitwall

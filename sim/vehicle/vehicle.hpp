#pragma once

#include <span>
#include <string>
#include <vector>

#include "pitwall/sim/world.hpp"
#include "sim/dynamics/scene.hpp"
#include "sim/vehicle/car_model.hpp"
#include "sim/vehicle/power.hpp"
#include "sim/vehicle/vehicle_constants.hpp"

namespace pitwall {

inline constexpr std::size_t dart_pool = vehicle_count("DART_POOL");

/// What play changes in a car, beside its movement.
struct VehicleState {
  struct Part {
    bool broken = false;
    double damage = 0;
  };

  double scale = 1;
  Controls controls;
  std::vector<Part> parts;
  bool ram_out = false;
  std::array<std::uint8_t, dart_pool> dart_frames{};  ///< How long each has yet to fly.
  PowerState power;                                   ///< Of an electric motor.
};

/// A car in a world: the rules that make an articulation drive, and work its weapon.
///
/// A ram at home is latched: it is part of the car's articulation, and its own is inactive. So it
/// costs nothing and cannot rattle until it is used.
class Vehicle {
 public:
  static constexpr double least_scale = 0.1;
  static constexpr double greatest_scale = 10;
  static constexpr double greatest_throttle = 1000;

  /// What moves as one with the chassis, or with a jointed part, and the wheels on it.
  struct Carrier {
    std::size_t part = 0;
    int articulation = 0;
    std::shared_ptr<const CarModel> layout;  ///< The articulations' models point into it.
  };

  /// Adds the car's articulation to the scene.
  static Result<Vehicle> create(const CarPlacement& placement, const SkillRules& skills,
                                Scene& scene);
  /// Adds an articulation and a joint for each limb. Call it before `arm`.
  void add_limbs(Scene& scene, std::vector<Joint>& joints);
  /// Adds an articulation for its ram or for each dart, and the ram's joint. A car that is `held`
  /// by another joint shares a mechanism with its ram, which therefore never latches.
  void arm(Scene& scene, std::vector<Joint>& joints, bool held);

  [[nodiscard]] const CarSpec& spec() const { return spec_; }
  /// Of its own articulation, which leaves out its limbs.
  [[nodiscard]] const CarModel& layout() const { return *carriers_[0].layout; }
  /// The chassis, and then its limbs by name.
  [[nodiscard]] std::span<const Carrier> carriers() const { return carriers_; }
  [[nodiscard]] const Carrier& carrier(std::size_t part) const {
    return carriers_[carried_by_[part]];
  }
  [[nodiscard]] const std::optional<PowerUnit>& power() const { return power_; }
  [[nodiscard]] const VehicleState& state() const { return state_; }
  /// Null unless its weapon is of this kind.
  template <class Kind>
  [[nodiscard]] const Kind* weapon() const {
    return layout().weapon ? std::get_if<Kind>(&spec_.parts[*layout().weapon].weapon) : nullptr;
  }
  /// The articulations of its ram or its darts.
  [[nodiscard]] const std::vector<int>& weapon_bodies() const { return weapon_bodies_; }
  /// `CAR/PART`, of the body that carries the part.
  [[nodiscard]] const std::string& body_name(std::size_t part) const;
  [[nodiscard]] const std::string& dart_name(std::size_t dart) const { return dart_names_[dart]; }
  /// What its own articulation is made of.
  [[nodiscard]] const std::shared_ptr<const Model>& model(bool ram_out) const {
    return ram_out ? without_ram_ : whole_;
  }

  /// Takes a saved state. The caller then sets the movements.
  void restore(VehicleState state, Scene& scene);
  void set_controls(const Controls& controls, Scene& scene);
  void set_part(std::size_t part, VehicleState::Part condition, Scene& scene);
  void set_scale(double scale, Scene& scene);
  /// Stands it at `pose`, with its tires rolling to match `velocity`.
  void place(const Pose& pose, Vec3 velocity, Scene& scene);
  /// Takes this much damage from each part. A broken one works again once it has none.
  void repair(double joules, Scene& scene);
  void freeze(bool frozen, Scene& scene);
  void push(Vec3 velocity, Scene& scene) const;

  void before_step(Scene& scene, Vec3 gravity);
  void after_step(Scene& scene);

 private:
  [[nodiscard]] bool works(std::size_t part) const;
  void build_models(Scene& scene);
  void lay_out(double scale);
  void place_limbs(Scene& scene) const;

  // In drives.cpp.
  [[nodiscard]] bool motor_works() const;
  void set_drives(Scene& scene) const;
  /// For a tire that works, on a car that has `tires` of those. `force` is the simple motor's.
  void drive_tire(WheelDrive& drive, const Wheel& wheel, double force, double tires) const;
  void gear_tires(Scene& scene) const;
  void roll_tires(Scene& scene);
  void switch_on(Drivetrain& shaft) const;
  void launch(Vec3 velocity, Scene& scene);

  // In weapons.cpp.
  [[nodiscard]] bool attacks() const;
  void work_weapon(Scene& scene);
  /// Latches the ram, and takes the darts out of the air.
  void put_weapon_away(Scene& scene);
  void release_ram(Scene& scene);
  void latch_ram(Scene& scene);
  void fire_dart(const Launcher& launcher, Scene& scene);

  CarSpec spec_;
  SkillRules skills_;
  std::vector<Carrier> carriers_;
  std::vector<std::size_t> carried_by_;  ///< By part.
  double mass_ = 0;
  std::optional<PowerUnit> power_;
  std::shared_ptr<const Model> whole_;
  std::shared_ptr<const Model> without_ram_;
  bool motor_on_ = true;
  bool held_ = false;
  int articulation_ = 0;
  std::vector<int> weapon_bodies_;
  std::size_t ram_joint_ = 0;
  std::vector<std::string> names_;
  std::vector<std::string> dart_names_;
  VehicleState state_;
};

}  // namespace pitwall

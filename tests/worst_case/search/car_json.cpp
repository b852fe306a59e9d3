#include "sim/race/race_constants.hpp"
#include "tests/worst_case/search/shapes.hpp"

namespace pitwall::worst_case {
namespace {

double roller_radius(const CarDesign& car) {
  return std::min({car.roller_radius, car.width / 4, car.length / 6});
}

double weapon_shapes(const CarDesign& car) {
  return car.weapon == weapon::none ? 0 : car.weapon_shapes;
}

class CarWriter {
 public:
  explicit CarWriter(const Design& design)
      : car_(design.car), random_(static_cast<std::uint64_t>(design.scatter)) {}

  std::string write() {
    add_tires();
    add_rollers();
    if (car_.weapon != weapon::none) add_weapon();
    add_body();
    parts_.add(bare_part("motor")
                   .add("drive_impulse_ns", tidy(car_.drive))
                   .add("surface_top_speed_mps", tidy(top_speed(car_))));
    parts_.add(bare_part("battery").add("charge", 2000));
    parts_.add(bare_part("chip"));
    return JsonObject().add("name", std::string_view("costly")).add("parts", parts_).text();
  }

 private:
  static JsonObject bare_part(std::string_view type) {
    return JsonObject().add("name", type).add("type", type).add("shapes", JsonArray());
  }

  JsonObject part(std::string_view type, double mass, const JsonArray& shapes) {
    mass_ += mass;
    return JsonObject()
        .add("name", std::string(type) + std::to_string(part_count_++))
        .add("type", type)
        .add("mass", tidy(mass))
        .add("toughness_j", 50)
        .add("material", JsonObject()
                             .add("friction", tidy(car_.friction))
                             .add("restitution", tidy(car_.restitution)))
        .add("shapes", shapes);
  }

  /// Shapes about the X axis, each turned a little further than the last.
  [[nodiscard]] JsonArray wheel(double kind, double count, double radius, double width) const {
    JsonArray shapes;
    for (int i = 0; i < count; ++i) {
      const JsonObject pose = pose_json({0, -radius * car_.lopsided, 0}, {1.5 * i / count, 0, 0});
      shapes.add(shape_json(pose, kind, radius * (1 - car_.lopsided), width, car_.hull_corners));
    }
    return shapes;
  }

  void add_tires() {
    const double width = car_.tire_width * car_.width;
    const double bumper = car_.rollers > 0 ? 2 * roller_radius(car_) : 0;
    const double room = std::max(car_.length / 2 - bumper - 2 * car_.tire_radius, 0.0);
    const double z = car_.tire_radius + car_.wheelbase * room;
    const JsonArray shapes = wheel(car_.tire_form, car_.tire_shapes, car_.tire_radius, width);
    for (const double end : {-z, z}) {
      for (const double side : {-1, 1}) {
        parts_.add(part("tire", car_.wheel_mass, shapes)
                       .add("chassis_mount", pose_json({side * (car_.width - width) / 2, 0, end})));
      }
    }
  }

  /// At the four corners, and two more on top of those in front.
  void add_rollers() {
    const double radius = roller_radius(car_);
    const JsonArray shapes = wheel(car_.roller_form, car_.roller_shapes, radius, 0.004);
    for (int i = 0; i < car_.rollers; ++i) {
      const Vec3 place{(i % 2 == 0 ? -1 : 1) * (car_.width / 2 - radius),
                       car_.clearance + (i < 4 ? 0.002 : 0.006) - car_.tire_radius,
                       (i % 4 < 2 ? -1 : 1) * (car_.length / 2 - radius)};
      parts_.add(part("roller", car_.wheel_mass, shapes)
                     .add("chassis_mount", pose_json(place, {0, 0, pi / 2})));
    }
  }

  void add_weapon() {
    const double size = car_.weapon_size;
    const Vec3 place{0, size + car_.clearance - car_.tire_radius, size - car_.length / 2};
    JsonObject armed = part("weapon", car_.weapon_mass,
                            wheel(car_.weapon_form, car_.weapon_shapes, size, 0.8 * car_.width));
    armed.add("chassis_mount", pose_json(place));
    if (car_.weapon == weapon::blade) {
      armed.add("blade", JsonObject()
                             .add("torque_nm", race_constant("CAR_MAX_BLADE_TORQUE_NM"))
                             .add("top_spin_rad_s", race_constant("CAR_MAX_BLADE_SPIN_RAD_S")));
    } else if (car_.weapon == weapon::ram) {
      armed.add("ram", JsonObject()
                           .add("stroke", race_constant("CAR_MAX_RAM_STROKE"))
                           .add("force_n", race_constant("CAR_MAX_RAM_FORCE_N"))
                           .add("speed_mps", race_constant("CAR_MAX_RAM_SPEED_MPS")));
    } else {
      armed.add("launcher", JsonObject()
                                .add("dart_mass", race_constant("CAR_MAX_DART_MASS"))
                                .add("dart_radius", race_constant("CAR_MAX_DART_RADIUS"))
                                .add("muzzle_speed_mps", race_constant("CAR_MAX_DART_SPEED_MPS")));
    }
    parts_.add(armed);
  }

  /// Logs that lie along the car, in two parts since one may not hold them all.
  void add_body() {
    const double left = race_constant("CAR_MAX_SHAPES") - 4 * car_.tire_shapes -
                        car_.rollers * car_.roller_shapes - weapon_shapes(car_);
    const int count = static_cast<int>(std::max(std::min(car_.body_shapes, left), 1.0));
    const double radius = car_.body_bulk * std::min(car_.width / 2, 0.03);
    const double length = car_.body_bulk * car_.length;
    const double mass = std::max(car_.mass - mass_, 0.001);
    for (int done = 0; done < count;) {
      const std::string_view type = done == 0 ? "chassis" : "body";
      const int here = std::min(count - done, static_cast<int>(race_count("CAR_MAX_PART_SHAPES")));
      JsonArray shapes;
      for (int i = 0; i < here; ++i) {
        const Vec3 place{random_.between(-1, 1) * (car_.width / 2 - radius),
                         radius + car_.clearance - car_.tire_radius,
                         random_.between(-0.5, 0.5) * (car_.length - length)};
        shapes.add(shape_json(pose_json(place, {0, pi / 2, 0}), car_.body_form, radius, length,
                              car_.hull_corners));
      }
      parts_.add(part(type, mass * here / count, shapes));
      done += here;
    }
  }

  CarDesign car_;
  Random random_;
  JsonArray parts_;
  int part_count_ = 0;
  double mass_ = 0;
};

}  // namespace

double top_speed(const CarDesign& car) {
  double speed = car.top_speed;
  const auto heed = [&](double kind, double radius) {
    if (kind != form::box && kind != form::hull && car.lopsided == 0) return;
    speed = std::min(speed, 0.9 * radius * race_constant("CAR_MAX_FACETED_SPIN_RAD_S"));
  };
  heed(car.tire_form, car.tire_radius);
  if (car.rollers > 0) heed(car.roller_form, roller_radius(car));
  return speed;
}

std::string car_json(const Design& design) { return CarWriter(design).write(); }

}  // namespace pitwall::worst_case

#include <catch2/catch.hpp>

#include "tests/game/garage.hpp"

namespace pitwall::garage {
namespace {

TEST_CASE("A car over a limit on its weapon, battery or parts is refused by that field") {
  CarSpec spec = car("speed");
  std::string field;
  SECTION("ram") {
    part(spec, "ram").weapon = Ram{.stroke = 0.06};
    field = "parts[ram].ram.stroke";
  }
  SECTION("blade") {
    part(spec, "ram").weapon = Blade{.top_spin_rad_s = 300};
    field = "parts[ram].blade.top_spin_rad_s";
  }
  SECTION("launcher") {
    part(spec, "ram").weapon = Launcher{.muzzle_speed_mps = 26};
    field = "parts[ram].launcher.muzzle_speed_mps";
  }
  SECTION("a second weapon") {
    spec.parts.push_back(part(spec, "ram"));
    spec.parts.back().name = "other";
    field = "parts";
  }
  SECTION("friction") {
    part(spec, "tire-fl").material.friction = 1.6;
    field = "parts[tire-fl].material.friction";
  }
  SECTION("ballast with no shape") {
    part(spec, "battery").shapes.clear();
    field = "parts[battery].shapes";
  }
  SECTION("a square roller") {
    part(spec, "roller-fl").shapes[0].geometry = Box{{0.004, 0.008, 0.008}};
    field = "parts[roller-fl]";
  }
  SECTION("tires close together") {
    for (PartSpec& each : spec.parts) {
      if (each.type == PartType::tire) each.chassis_mount->position.x /= 2;
    }
    field = "parts";
  }
  SECTION("a ram of no weight") {
    part(spec, "ram").mass = 1e-5;
    field = "parts[ram].mass";
  }
  CHECK(check_race_limits(spec).value().field == field);
}

TEST_CASE("A wheel has a least mass whether it is given or comes from a density") {
  CarSpec spec = car("speed");
  PartSpec& tire = part(spec, "tire-fl");
  tire.mass = 1e-7;
  CHECK(check_race_limits(spec).value().message() ==
        "parts[tire-fl].mass: the mass in g of this moving part is 1e-04, but a race allows no "
        "less than 0.05");
  tire.mass.reset();
  tire.material.density = 1;
  CHECK(check_race_limits(spec).value().field == "parts[tire-fl].mass");
}

TEST_CASE("Wheels may graze each other but not stand in one place") {
  CarSpec spec = car("speed");
  Vec3& place = part(spec, "tire-rl").chassis_mount->position;
  place = part(spec, "tire-fl").chassis_mount->position + Vec3{0.009, 0, 0};
  CHECK_FALSE(check_race_limits(spec));
  place.x -= 0.004;
  CHECK(check_race_limits(spec).value().message() ==
        "parts[tire-rl].chassis_mount: it is inside \"tire-fl\", and the depth in mm is 5, but a "
        "race allows at most 2");
}

TEST_CASE("The smallest plastic roller may race") {
  CarSpec spec = car("speed");
  PartSpec& roller = part(spec, "roller-fl");
  roller.mass.reset();
  roller.material = *find_material("pe");
  roller.shapes[0].geometry = Cylinder{.radius = 0.004, .width = 0.0015};
  CHECK_FALSE(check_race_limits(spec));
}

TEST_CASE("Square tires may race at a stock speed") {
  CarSpec spec = car("speed");
  part(spec, "tire-fl").shapes[0].geometry = Box{{0.01, 0.024, 0.024}};
  CHECK_FALSE(check_race_limits(spec));
}

}  // namespace
}  // namespace pitwall::garage

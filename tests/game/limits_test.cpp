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
  SECTION("battery") {
    part(spec, "battery").charge = 2001;
    field = "parts";
  }
  SECTION("toughness") {
    part(spec, "shell").toughness_j = 51;
    field = "parts[shell].toughness_j";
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
  CHECK(check_race_limits(spec).value().field == field);
}

TEST_CASE("Square tires may race at a stock speed") {
  CarSpec spec = car("speed");
  part(spec, "tire-fl").shapes[0].geometry = Box{{0.01, 0.024, 0.024}};
  CHECK_FALSE(check_race_limits(spec));
}

}  // namespace
}  // namespace pitwall::garage

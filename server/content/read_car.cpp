#include <algorithm>
#include <array>
#include <iterator>

#include "server/content/readers.hpp"

namespace pitwall {
namespace {

/// In the order of `PartType`.
constexpr std::array<std::string_view, 8> part_type_names{"chassis", "body",   "tire", "motor",
                                                          "battery", "roller", "chip", "weapon"};

SkillSet read_skills(const Field& list) {
  SkillSet skills = 0;
  for (const Field& name : list.items())
    skills |= skill_bit(static_cast<Skill>(name.one_of(skill_names)));
  return skills;
}

Blade read_blade(const Field& field) {
  field.allow_keys({"torque_nm", "top_spin_rad_s"});
  Blade blade;
  field.read_into("torque_nm", blade.torque_nm, &Field::positive);
  field.read_into("top_spin_rad_s", blade.top_spin_rad_s, &Field::positive);
  return blade;
}

Ram read_ram(const Field& field) {
  field.allow_keys({"stroke", "force_n", "speed_mps"});
  Ram ram;
  field.read_into("stroke", ram.stroke, &Field::positive);
  field.read_into("force_n", ram.force_n, &Field::positive);
  field.read_into("speed_mps", ram.speed_mps, &Field::positive);
  return ram;
}

Launcher read_launcher(const Field& field) {
  field.allow_keys({"dart_mass", "dart_radius", "muzzle_speed_mps"});
  Launcher launcher;
  field.read_into("dart_mass", launcher.dart_mass, &Field::positive);
  field.read_into("dart_radius", launcher.dart_radius, &Field::positive);
  field.read_into("muzzle_speed_mps", launcher.muzzle_speed_mps, &Field::positive);
  return launcher;
}

/// The keys that belong to one type of part.
void read_workings(const Field& field, PartSpec& part) {
  for (const auto& [key, type] : {std::pair("drive_impulse_ns", PartType::motor),
                                  {"surface_top_speed_mps", PartType::motor},
                                  {"electric", PartType::motor},
                                  {"cells", PartType::battery},
                                  {"drive", PartType::tire},
                                  {"thrust_deg", PartType::roller},
                                  {"charge", PartType::battery},
                                  {"skills", PartType::chip},
                                  {"blade", PartType::weapon},
                                  {"ram", PartType::weapon},
                                  {"launcher", PartType::weapon}}) {
    if (part.type == type || !field.has(key)) continue;
    field[key].refuse("only a part of type " + std::string(part_type_name(type)) + " has this");
  }
  if (field.has("electric")) {
    field.forbid_keys({"drive_impulse_ns", "surface_top_speed_mps"},
                      "belongs to the simple motor, but this one is electric");
  } else if (part.type == PartType::motor) {
    part.drive_impulse_ns = field["drive_impulse_ns"].not_negative();
    part.surface_top_speed_mps = field["surface_top_speed_mps"].not_negative();
  }
  if (const auto charge = field.find("charge")) part.charge = charge->whole(0, 1'000'000);
  field.read_into("skills", part.skills, read_skills);
  if (std::ranges::count_if(std::array{"blade", "ram", "launcher"},
                            [&](const char* key) { return field.has(key); }) > 1) {
    field.refuse("a weapon has only one of blade, ram and launcher");
  }
  field.read_into("blade", part.weapon, read_blade);
  field.read_into("ram", part.weapon, read_ram);
  field.read_into("launcher", part.weapon, read_launcher);
}

}  // namespace

PartSpec read_part(const Field& field) {
  field.allow_keys({"name", "type", "material", "shapes", "look", "mass", "chassis_mount",
                    "part_mount", "toughness_j", "aero", "joint", "on",
                    // Each of these belongs to one type of part.
                    "drive_impulse_ns", "surface_top_speed_mps", "electric", "charge", "cells",
                    "drive", "thrust_deg", "skills", "blade", "ram", "launcher"});
  PartSpec part{.name = field["name"].name(),
                .type = static_cast<PartType>(field["type"].one_of(part_type_names))};
  field.read_into("material", part.material, read_material);
  part.shapes = read_shapes(field["shapes"], Motion::moving);
  read_look(field, Motion::moving, part.look, part.art);
  field.read_into("mass", part.mass, &Field::positive);
  field.read_into("chassis_mount", part.chassis_mount, read_pose);
  field.read_into("part_mount", part.part_mount, read_pose);
  field.read_into("toughness_j", part.toughness_j, &Field::positive);
  read_workings(field, part);
  read_tuning(field, part);
  return part;
}

std::string_view part_type_name(PartType type) {
  return part_type_names[static_cast<std::size_t>(type)];
}

CarSpec read_car(const Field& field) {
  expect_kind(field, ContentKind::car);
  field.allow_keys({"name", "choices", "parts"});
  CarSpec car{.name = "car"};
  field.read_into("name", car.name, &Field::name);
  field.read_into("choices", car.parts, read_choices);
  std::vector<PartSpec> own;
  for (const Field& part :
       field.has("choices") ? field.items_of("parts") : field["parts"].items()) {
    own.push_back(read_part(part));
  }
  // A part of the file's own takes the place of a chosen one of the same name.
  std::erase_if(car.parts, [&](const PartSpec& chosen) {
    return std::ranges::count(own, chosen.name, &PartSpec::name) > 0;
  });
  std::ranges::move(own, std::back_inserter(car.parts));
  if (const auto measures = measure_car(car); !measures) field.refuse_if(measures.error());
  return car;
}

}  // namespace pitwall

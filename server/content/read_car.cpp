#include <array>

#include "server/content/readers.hpp"

namespace pitwall {
namespace {

/// In the order of `PartType`.
constexpr std::array<std::string_view, 8> part_type_names{"chassis", "body",   "tire", "motor",
                                                          "battery", "roller", "chip", "weapon"};

PartSpec read_part(const Field& field) {
  field.allow_keys({"name", "type", "material", "shapes", "mass", "chassis_mount", "part_mount",
                    "drive_impulse_ns", "surface_top_speed_mps"});
  PartSpec part{.name = field["name"].name(),
                .type = static_cast<PartType>(field["type"].one_of(part_type_names))};
  field.read_into("material", part.material, read_material);
  part.shapes = read_shapes(field["shapes"], Motion::moving);
  field.read_into("mass", part.mass, &Field::positive);
  field.read_into("chassis_mount", part.chassis_mount, read_pose);
  field.read_into("part_mount", part.part_mount, read_pose);
  for (const auto& [key, target] :
       {std::pair("drive_impulse_ns", &part.drive_impulse_ns),
        std::pair("surface_top_speed_mps", &part.surface_top_speed_mps)}) {
    if (part.type == PartType::motor) {
      *target = field[key].not_negative();
    } else if (field.has(key)) {
      field[key].refuse("only a part of type motor has this");
    }
  }
  return part;
}

}  // namespace

CarSpec read_car(const Field& field) {
  expect_kind(field, ContentKind::car);
  field.allow_keys({"name", "parts"});
  CarSpec car{.name = "car"};
  field.read_into("name", car.name, &Field::name);
  for (const Field& part : field["parts"].items()) car.parts.push_back(read_part(part));
  if (const auto measures = measure_car(car); !measures) field.refuse_if(measures.error());
  return car;
}

}  // namespace pitwall

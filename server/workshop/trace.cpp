#include "server/workshop/trace.hpp"

#include "pitwall/protocol/bytes.hpp"

namespace pitwall::cli {
namespace {

JsonObject body_json(const BodyState& body) {
  return JsonObject()
      .add("name", body.name)
      .add("mass", body.mass)
      .add("p", body.pose.position)
      .add("q", body.pose.rotation)
      .add("com", body.centre_of_mass)
      .add("v", body.velocity)
      .add("w", body.spin);
}

JsonObject contact_json(const Contact& contact) {
  JsonArray points;
  for (const ContactPoint& point : contact.points) {
    points.add(
        JsonObject().add("p", point.position).add("depth", point.depth).add("force", point.force));
  }
  return JsonObject()
      .add("a", contact.a.body)
      .add("b", contact.b.body)
      .add("normal", contact.normal)
      .add("points", points);
}

JsonObject readings_json(const World& world, std::size_t car) {
  const CarReadings readings = world.readings(car);
  JsonArray wheels;
  for (const CarReadings::Wheel& wheel : readings.wheels) {
    wheels.add(JsonObject()
                   .add("part", world.car_spec(car).parts[wheel.part].name)
                   .add("speed_mps", wheel.speed_mps)
                   .add("load_n", wheel.load_n));
  }
  JsonObject json;
  json.add("body", world.car(car).name).add("wheels", wheels);
  if (!readings.power) return json;
  return json.add("motor_rpm", readings.power->motor_rpm)
      .add("current_a", readings.power->current_a)
      .add("volts", readings.power->volts)
      .add("charge_left", readings.power->charge_left)
      .add("motor_temperature_c", readings.power->temperature_c);
}

}  // namespace

JsonObject trace_line(const Lab& lab, std::size_t cars) {
  JsonArray bodies;
  for (const BodyState& body : lab.world().bodies()) bodies.add(body_json(body));
  JsonArray contacts;
  for (const Contact& contact : lab.world().contacts()) contacts.add(contact_json(contact));
  JsonObject line;
  line.add("frame", lab.frame())
      .add("hash", hash_to_hex(lab.hash()))
      .add("bodies", bodies)
      .add("contacts", contacts);
  if (cars == 0 || lab.world().config().physics_version != current_physics_version) return line;
  JsonArray readings;
  for (std::size_t car = 0; car < cars; ++car) readings.add(readings_json(lab.world(), car));
  return line.add("cars", readings);
}

}  // namespace pitwall::cli

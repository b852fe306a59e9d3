#include <cstdio>
#include <pitwall/sim/world.hpp>

int main() {
  using namespace pitwall;
  WorldSpec spec;
  spec.ground = Material{};
  BodySpec& ball = spec.bodies.emplace_back();
  ball.name = "ball";
  ball.pose.position.y = 0.1;
  ball.shapes.push_back({{}, Sphere{0.01}});
  Result<World> world = World::create(spec);
  if (!world) return 1;
  for (int frame = 0; frame < 120; ++frame) world->step();
  std::printf("The ball rests at a height of %.3f m\n", world->bodies()[0].pose.position.y);
}

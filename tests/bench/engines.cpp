#include "tests/bench/engines.hpp"

#include <cstdio>
#include <memory>

#include "server/workshop/frame_times.hpp"

namespace pitwall::bench {

void run_pitwall(const FlatWorld& flat, const FrameSink& sink) {
  World world = or_throw(World::create(flat.spec()));
  std::vector<Pose> poses;
  for (std::uint32_t frame = 0; frame < flat.frames(); ++frame) {
    const double milliseconds = cli::milliseconds_of([&] { world.step(); });
    poses.clear();
    for (const auto& [car, part, in_part] : flat.bodies()) {
      poses.push_back(world.part_pose(car, part) * in_part);
    }
    if (!sink(milliseconds, poses)) return;
  }
}

void run_peer(const std::string& command, const FlatWorld& world, const FrameSink& sink) {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File input(std::tmpfile(), std::fclose);
  if (!input || std::fputs(world.json().c_str(), input.get()) < 0 ||
      std::fseek(input.get(), 0, SEEK_SET) != 0) {
    throw std::runtime_error("cannot write the world to a temporary file");
  }
  const std::string line = command + " </dev/fd/" + std::to_string(fileno(input.get()));
  // NOLINTNEXTLINE(bugprone-command-processor): a peer is given as a shell command.
  const File output(popen(line.c_str(), "r"), pclose);

  std::vector<double> record(1 + 7 * world.bodies().size());
  std::vector<Pose> poses;
  for (std::uint32_t frame = 0; frame < world.frames(); ++frame) {
    if (!output ||
        std::fread(record.data(), sizeof(double), record.size(), output.get()) != record.size()) {
      throw std::runtime_error(command + ": stopped at frame " + std::to_string(frame));
    }
    poses.clear();
    for (std::size_t i = 1; i < record.size(); i += 7) {
      const double* at = &record[i];
      poses.push_back({Vec3{at[0], at[1], at[2]} / units_per_metre, {at[3], at[4], at[5], at[6]}});
    }
    if (!sink(record[0], poses)) return;
  }
}

}  // namespace pitwall::bench

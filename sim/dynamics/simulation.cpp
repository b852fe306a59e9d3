#include "sim/dynamics/simulation.hpp"

#include "sim/math/float_mode.hpp"

namespace pitwall {
namespace {

bool uses_avx2([[maybe_unused]] Simd simd) {
#if defined(__x86_64__)
  return simd == Simd::best && __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

const Kernels& kernels_for(Simd simd) {
#if defined(__x86_64__)
  if (uses_avx2(simd)) return avx2_kernels;
#endif
  return simd == Simd::scalar ? scalar_kernels : baseline_kernels;
}

}  // namespace

std::string_view simd_name(Simd simd) {
  if (simd == Simd::scalar) return "scalar";
  if (uses_avx2(simd)) return "avx2";
#if defined(__x86_64__)
  return "sse2";
#elif defined(__aarch64__)
  return "neon";
#else
  return "simd128";
#endif
}

Simulation::Simulation(const WorldConfig& config, Simd simd, Scene& scene)
    : config_(config),
      kernels_(&kernels_for(simd)),
      scene_(&scene),
      islands_(scene.articulations.size()) {
  set_workers({});
}

void Simulation::set_workers(Workers workers) {
  workers_ = std::move(workers);
  const std::size_t count = workers_.run ? std::max<std::size_t>(workers_.count, 1) : 1;
  solvers_.clear();
  while (solvers_.size() < count) solvers_.emplace_back(config_, *kernels_, *scene_);
}

StepCounters Simulation::step() {
  Scene& scene = *scene_;
  StepCounters counters;
  scene.begin_frame(config_.gravity);
  // With fewer substeps than a match has, each is already as long as a search can be trusted.
  const int stride = config_.substeps < physics.substeps ? 1 : physics.search_substeps;
  for (int left = config_.substeps; left > 0; left -= stride) {
    const int substeps = std::min(left, stride);
    // Half is given now and the rest as time passes, so that a crash leaves some for later.
    for (Articulation& articulation : scene.articulations) {
      articulation.work_left =
          articulation.allowance * substeps / (2 * std::min(config_.substeps, physics.substeps));
    }
    if (left == config_.substeps) scene.zones.begin_frame(scene.articulations, counters);
    const double duration = substeps / static_cast<double>(frames_per_second * config_.substeps);
    advance(islands_.find(scene.articulations, scene.joined, scene.exempt, duration), duration);
    for (IslandSolver& solver : solvers_) solver.resume_halted();
  }
  scene.gather_impacts();
  scene.timetable.end_frame(scene.articulations);
  for (IslandSolver& solver : solvers_) counters += solver.take_counters();
  counters.coarse_bodies = std::ranges::count_if(scene.articulations, &Articulation::is_coarse);
  return counters;
}

void Simulation::advance(std::span<const Island> islands, double duration) {
  if (solvers_.size() == 1 || islands.size() <= 1) return solvers_[0].advance(islands, duration);
  const auto job = [&](std::size_t worker) {
    const StandardFloatMode mode;
    const std::size_t first = islands.size() * worker / solvers_.size();
    const std::size_t end = islands.size() * (worker + 1) / solvers_.size();
    solvers_[worker].advance(islands.subspan(first, end - first), duration);
  };
  workers_.run(std::cref(job));
}

}  // namespace pitwall

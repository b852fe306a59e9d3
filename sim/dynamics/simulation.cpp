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

Simulation::Simulation(const WorldConfig& config, Simd simd)
    : substeps_(config.substeps), steppers_(1, IslandStepper(config, kernels_for(simd))) {}

void Simulation::set_workers(Workers workers) {
  workers_ = std::move(workers);
  const IslandStepper first = steppers_[0];
  steppers_.resize(workers_.run ? std::max<std::size_t>(workers_.count, 1) : 1, first);
}

void Simulation::step(Stage& stage) {
  stage.begin_frame();
  const double step = 1.0 / (frames_per_second * substeps_);
  for (int i = 0; i < substeps_; ++i) {
    share_out(stage, islands_.find(stage.assemblies, stage.joined, stage.exempt, step), step);
  }
  stage.gather_impacts();
}

void Simulation::share_out(Stage& stage, std::span<const Island> islands, double step) {
  if (steppers_.size() == 1 || islands.size() == 1)
    return steppers_[0].substep(stage, islands, step);
  const auto job = [&](std::size_t worker) {
    const StandardFloatMode mode;
    const std::size_t first = islands.size() * worker / steppers_.size();
    const std::size_t end = islands.size() * (worker + 1) / steppers_.size();
    steppers_[worker].substep(stage, islands.subspan(first, end - first), step);
  };
  workers_.run(std::cref(job));
}

}  // namespace pitwall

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
  // With fewer substeps than a match has, each is as long as contacts can be trusted.
  const int longest = substeps_ < physics_constant("PHYSICS_SUBSTEPS") ? 1 : stride_substeps;
  for (int left = substeps_; left > 0; left -= longest) {
    const int stride = std::min(left, longest);
    if (stride == stride_substeps) share_out(stage, &IslandStepper::stride, step, stride);
    for (int i = 0; i < stride; ++i) share_out(stage, &IslandStepper::substep, step, 1);
    for (Assembly& assembly : stage.assemblies) assembly.strode = false;
  }
  stage.gather_impacts();
}

void Simulation::share_out(Stage& stage, Work work, double step, int substeps) {
  if (std::ranges::none_of(stage.assemblies, &Assembly::awaits_step)) return;
  const std::span<const Island> islands =
      islands_.find(stage.assemblies, stage.joined, stage.exempt, step * substeps);
  if (steppers_.size() == 1 || islands.size() == 1)
    return (steppers_[0].*work)(stage, islands, step);
  const auto job = [&](std::size_t worker) {
    const StandardFloatMode mode;
    const std::size_t first = islands.size() * worker / steppers_.size();
    const std::size_t end = islands.size() * (worker + 1) / steppers_.size();
    (steppers_[worker].*work)(stage, islands.subspan(first, end - first), step);
  };
  workers_.run(std::cref(job));
}

}  // namespace pitwall

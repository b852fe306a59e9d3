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
  constexpr auto for_matches = static_cast<int>(physics_constant("PHYSICS_STRIDE_SUBSTEPS"));
  // With fewer substeps than a match has, each is as long as contacts can be trusted.
  const int longest = substeps_ < physics_constant("PHYSICS_SUBSTEPS") ? 1 : for_matches;
  for (int done = 0; done < substeps_; ++done) {
    for (int count = longest; count > 0; count /= 2) {
      if (done % count == 0 && done + count <= substeps_) share_out(stage, step, count);
    }
    for (Assembly& assembly : stage.assemblies) {
      assembly.substeps_ahead = std::max(assembly.substeps_ahead - 1, 0);
    }
  }
  stage.gather_impacts();
}

void Simulation::share_out(Stage& stage, double step, int substeps) {
  if (std::ranges::none_of(stage.assemblies, &Assembly::awaits_step)) return;
  const std::span<const Island> islands =
      islands_.find(stage.assemblies, stage.joined, stage.exempt, step * substeps);
  const auto work = [&](IslandStepper& stepper, std::span<const Island> share) {
    substeps > 1 ? stepper.stride(stage, share, step, substeps)
                 : stepper.substep(stage, share, step);
  };
  if (steppers_.size() == 1 || islands.size() == 1) return work(steppers_[0], islands);
  const auto job = [&](std::size_t worker) {
    const StandardFloatMode mode;
    const std::size_t first = islands.size() * worker / steppers_.size();
    const std::size_t end = islands.size() * (worker + 1) / steppers_.size();
    work(steppers_[worker], islands.subspan(first, end - first));
  };
  workers_.run(std::cref(job));
}

}  // namespace pitwall

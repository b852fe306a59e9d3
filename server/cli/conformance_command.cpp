#include <fmt/core.h>

#include "server/base/thread_pool.hpp"
#include "server/cli/command.hpp"
#include "server/conformance/catalogue.hpp"
#include "server/conformance/check.hpp"

namespace pitwall::cli {
namespace {

class ConformanceCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Prove that this host computes the same bits as every other
It runs scenes and races whose hashes are recorded, the goldens. The exit status is 1 if one
differs. With --json: conforms, threads, and runs, each with golden, simd, matches and reason.)");
    flags.toggle("--quick", quick_, "Only the short goldens, which the server runs at its start");
    flags.choice("--simd", simd_, {"scalar", "baseline", "best", "all"},
                 "Which builds of the solver run [all]");
    flags.number("--threads", threads_, 1, 256, "Threads that share each world's work [1]");
  }

  Exit run(Console& console) override {
    const auto goldens = or_fail(load_goldens(quick_ ? GoldenSet::quick : GoldenSet::all));
    ThreadPool pool(threads_);
    JsonArray runs;
    std::size_t failures = 0;
    for (const Simd simd : solvers()) {
      for (const Golden& golden : goldens) {
        const MaybeError error =
            check_golden(golden, recorded_golden_lines(), simd, pool.workers());
        JsonObject run;
        run.add("golden", golden.name).add("simd", simd_name(simd)).add("matches", !error);
        if (error) run.add("reason", error->cause);
        runs.add(run);
        failures += error ? 1 : 0;
        console.say(fmt::format("{:8}{:32}{}", simd_name(simd), golden.name,
                                error ? "DIFFERS: " + error->cause : "matches"));
      }
    }
    console.report(
        JsonObject().add("conforms", failures == 0).add("threads", threads_).add("runs", runs),
        failures == 0 ? "This host gives the recorded bits."
                      : "This host differs from the record. Do not serve or verify on it.");
    return failures == 0 ? Exit::done : Exit::refused;
  }

 private:
  [[nodiscard]] std::vector<Simd> solvers() const {
    if (simd_ == "scalar") return {Simd::scalar};
    if (simd_ == "baseline") return {Simd::baseline};
    if (simd_ == "best") return {Simd::best};
    if (simd_name(Simd::baseline) == simd_name(Simd::best)) return {Simd::scalar, Simd::best};
    return {Simd::scalar, Simd::baseline, Simd::best};
  }

  bool quick_ = false;
  std::string simd_ = "all";
  std::size_t threads_ = 1;
};

}  // namespace

std::unique_ptr<Command> make_conformance_command() {
  return std::make_unique<ConformanceCommand>();
}

}  // namespace pitwall::cli

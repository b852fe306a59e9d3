#include <set>

#include "server/cli/results.hpp"
#include "server/cli/verdict.hpp"
#include "server/evidence/reports.hpp"

namespace pitwall::cli {
namespace {

class VerifyCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Simulate replays again from their inputs";
  }

  void declare(Flags& flags) override { flags.list("files", "FILE", files_, "Replays").required(); }

  Exit run(Console& console) override {
    std::set<Verdict> verdicts;
    for (const std::string& file : files_) {
      const Verification verification = verify_file(file);
      verdicts.insert(verification.verdict);
      console.report(verification_json(verification, JsonObject().add("file", file)),
                     describe_verdict(file, verification));
      if (files_.size() == 1 && verification.verdict == Verdict::holds) {
        console.say(results_table(verification.standings, verification.car_names));
      }
    }
    for (const Verdict gravest : {Verdict::mismatch, Verdict::unusable, Verdict::incomplete}) {
      if (verdicts.contains(gravest)) return exit_for(gravest);
    }
    return Exit::done;
  }

 private:
  std::vector<std::string> files_;
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace pitwall::cli

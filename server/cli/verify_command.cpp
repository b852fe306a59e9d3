#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <map>
#include <thread>

#include "server/cli/progress_bar.hpp"
#include "server/cli/verdict.hpp"
#include "server/storage/replay_folder.hpp"
#include "server/storage/reports.hpp"

namespace pitwall::cli {
namespace {

/// Verifies files on threads of its own, and gives their verdicts in the order of the files.
class VerifyBatch {
 public:
  VerifyBatch(const std::vector<std::string>& files, Expectations expected, std::size_t threads)
      : files_(files), expected_(std::move(expected)), shares_(threads) {
    for (std::atomic<double>& share : shares_) {
      threads_.emplace_back([this, &share](const std::stop_token& stop) { work(stop, share); });
    }
  }

  /// Empty if it is not in yet, after a short wait.
  std::optional<Verification> take(std::size_t index) {
    std::unique_lock lock(mutex_);
    const auto is_in = [&] { return verdicts_.contains(index); };
    if (!arrived_.wait_for(lock, std::chrono::milliseconds(100), is_in)) return std::nullopt;
    return std::move(verdicts_.extract(index).mapped());
  }

  void show_progress(ProgressBar& bar) const {
    auto done = static_cast<double>(done_);
    for (const std::atomic<double>& share : shares_) done += share;
    bar.show(done / static_cast<double>(files_.size()),
             fmt::format("{} of {}", done_.load(), files_.size()));
  }

 private:
  void work(const std::stop_token& stop, std::atomic<double>& share) {
    for (std::size_t i = next_++; i < files_.size() && !stop.stop_requested(); i = next_++) {
      Verification verification = verify_one(files_[i], share);
      share = 0;
      ++done_;
      const std::lock_guard lock(mutex_);
      verdicts_.emplace(i, std::move(verification));
      arrived_.notify_one();
    }
  }

  Verification verify_one(const std::string& path, std::atomic<double>& share) const {
    const Result<Bytes> file = read_replay_file(path);
    if (!file) return {.reason = file.error().cause};
    for (Verifier verifier(*file, expected_);; share = verifier.progress()) {
      if (std::optional<Verification> result = verifier.advance()) return *std::move(result);
    }
  }

  const std::vector<std::string>& files_;
  const Expectations expected_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::vector<std::atomic<double>> shares_;  ///< Of the file that each thread has in hand.
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::map<std::size_t, Verification> verdicts_;
  std::vector<std::jthread> threads_;
};

std::vector<std::string> with_folders_listed(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(path, ignored)) {
      files.push_back(path);
      continue;
    }
    const std::vector<std::filesystem::path> listed = ReplayFolder(path).replays();
    if (listed.empty()) throw Failure(path + ": the folder has no .pwr file");
    files.insert(files.end(), listed.begin(), listed.end());
  }
  return files;
}

class VerifyCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Simulate replays again from their inputs, and check who signed them
The exit status is that of the first of these verdicts that any file has:
    1  mismatch    it was changed, gives another race, or contradicts --key or a receipt
    2  unusable    it is no replay, or this build lacks its format or its physics
    4  untrusted   it claims a match, but no trusted key signed it
    3  incomplete  it holds as far as it goes, but has no end
    0  holds       its inputs give every recorded hash, and its results

With --json, a line for each file: file, verdict, reason, frame, match, aborted, recovered,
signers, signer_checked, track, track_sha256, rules, rules_sha256, cars, laps, rounds, seed,
physics_version, receipts, frames, hash and results.

    pitwall verify ID.pwr --key studio.key.pub)");
    flags.list("files", "FILE", paths_, "Replays, or folders of them").required();
    trust_.declare(flags);
    flags.number("--threads", threads_, 1, 1024, "How many files at once [one for each core]");
    flags.toggle("--progress", progress_, "Show the progress bar even if stderr is no terminal");
  }

  Exit run(Console& console) override {
    const std::vector<std::string> files = with_folders_listed(paths_);
    VerifyBatch batch(files, trust_.load(), std::min(threads_, files.size()));
    ProgressBar bar(progress_);
    std::map<Verdict, std::size_t> counts;
    for (std::size_t i = 0; i < files.size();) {
      batch.show_progress(bar);
      const std::optional<Verification> verification = batch.take(i);
      if (!verification) continue;
      bar.clear();
      ++counts[verification->verdict];
      console.report(verification_json(*verification, JsonObject().add("file", files[i])),
                     describe_verdict(files[i], *verification));
      if (files.size() == 1 && verification->verdict == Verdict::holds) {
        console.say(describe_race(*verification));
      }
      ++i;
    }
    if (files.size() > 1) console.say(tally_line(files.size(), counts));
    for (const Verdict gravest :
         {Verdict::mismatch, Verdict::unusable, Verdict::untrusted, Verdict::incomplete}) {
      if (counts.contains(gravest)) return exit_for(gravest);
    }
    return Exit::done;
  }

 private:
  static std::string tally_line(std::size_t files, const std::map<Verdict, std::size_t>& counts) {
    std::string line = fmt::format("{} files", files);
    for (const auto& [verdict, count] : counts)
      line += fmt::format(", {}: {}", verdict_name(verdict), count);
    return line;
  }

  std::vector<std::string> paths_;
  TrustFlags trust_;
  std::size_t threads_ = default_threads();
  bool progress_ = false;
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace pitwall::cli

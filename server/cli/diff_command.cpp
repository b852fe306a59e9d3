#include <fstream>
#include <sstream>

#include <fmt/core.h>

#include "pitwall/protocol/snapshot_codec.hpp"
#include "protocol/snapshot_format.hpp"
#include "server/base/files.hpp"
#include "server/cli/command.hpp"
#include "server/workshop/difference.hpp"

namespace pitwall::cli {
namespace {

/// A snapshot, or else a trace.
struct DiffInput {
  explicit DiffInput(const std::string& path) {
    std::error_code unreadable;
    const std::uintmax_t size = std::filesystem::file_size(path, unreadable);
    // Only a trace grows so large. It is read as it is compared.
    if (!unreadable && size > max_file_bytes) {
      lines = std::make_unique<std::ifstream>(path, std::ios::binary);
      if (!*lines) throw Failure(path + ": cannot be opened");
      return;
    }
    const Bytes bytes = or_fail(read_file(path));
    if (looks_like_snapshot(bytes)) {
      snapshot = or_fail_at(path, decode_snapshot(bytes));
    } else {
      lines = std::make_unique<std::istringstream>(std::string(bytes.begin(), bytes.end()));
    }
  }

  std::optional<Snapshot> snapshot;
  std::unique_ptr<std::istream> lines;
};

class DiffCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Find the first frame, body and field in which two runs differ
The exit status is 0 if they are the same, and 1 if they differ. With --json: same, and for a
difference frame, body, field, a and b.

    pitwall diff here.snapshot there.snapshot)");
    flags.text("a", "A", a_, "A snapshot, or a trace from pitwall lab").required();
    flags.text("b", "B", b_, "Another of the same kind").required();
  }

  Exit run(Console& console) override {
    const DiffInput a(a_);
    const DiffInput b(b_);
    if (a.snapshot.has_value() != b.snapshot.has_value()) {
      throw Failure(fmt::format("{} is a snapshot and {} is not; give two snapshots or two traces",
                                a.snapshot ? a_ : b_, a.snapshot ? b_ : a_));
    }
    if (a.snapshot) {
      if (auto found = diff_snapshots(*a.snapshot, *b.snapshot)) return report(console, *found);
      console.report(JsonObject().add("same", true), "The snapshots are the same.");
      return Exit::done;
    }
    const auto [compared, skipped, found] = diff_traces({a_, *a.lines}, {b_, *b.lines});
    if (found) return report(console, *found);
    console.report(
        JsonObject().add("same", true).add("frames", compared).add("frames_in_one_only", skipped),
        fmt::format("The traces are the same in the {} frames that both hold.{}", compared,
                    skipped == 0 ? "" : fmt::format(" {} more are in only one.", skipped)));
    return Exit::done;
  }

 private:
  Exit report(Console& console, const Difference& found) const {
    // Through JSON, so that control characters in a file do not reach the terminal.
    const auto shown = [](const std::string& text) {
      const std::string quoted = json_text(text);
      return quoted.substr(1, quoted.size() - 2);
    };
    const std::string frame = found.frame ? fmt::format("frame {}, ", *found.frame) : "";
    const std::string body = found.body ? fmt::format("body {}, ", shown(*found.body)) : "";
    const std::string_view hint = !found.frame && found.field.starts_with("config[")
                                      ? "\nThey are of different worlds. `pitwall lab SCENE "
                                        "--restore FILE` names the setting."
                                      : "";
    console.report(
        JsonObject()
            .add("same", false)
            .add("frame", found.frame)
            .add("body", found.body)
            .add("field", found.field)
            .add("a", found.a)
            .add("b", found.b),
        fmt::format("They first differ at {}{}field {}\n  {}: {}\n  {}: {}{}", frame, body,
                    shown(found.field), a_, shown(found.a), b_, shown(found.b), hint));
    return Exit::refused;
  }

  std::string a_;
  std::string b_;
};

}  // namespace

std::unique_ptr<Command> make_diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace pitwall::cli

#include <fmt/format.h>

#include "protocol/message.hpp"
#include "server/base/version.hpp"
#include "server/cli/command.hpp"

namespace pitwall::cli {
namespace {

class VersionCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Print the versions of the program, its protocol and its physics");
    flags.toggle("--constants", list_constants_, "Also list the pinned constants");
  }

  Exit run(Console& console) override {
    JsonObject constants;
    std::vector<std::vector<std::string>> rows{{"constant", "value", "meaning"}};
    for (const auto& [name, value, meaning] : pinned_constants(current_physics_version)) {
      constants.add(name, value);
      rows.push_back({std::string(name), json_text(value), std::string(meaning)});
    }
    console.report(JsonObject()
                       .add("version", program_version())
                       .add("protocol_version", protocol_version)
                       .add("physics_version", current_physics_version)
                       .add("constants", constants)
                       .add("simd", simd_name(Simd::best)),
                   fmt::format("pitwall {} (protocol {}, physics {}, {})", program_version(),
                               protocol_version, current_physics_version, simd_name(Simd::best)));
    if (list_constants_) console.say(format_table(rows));
    return Exit::done;
  }

 private:
  bool list_constants_ = false;
};

}  // namespace

std::unique_ptr<Command> make_version_command() { return std::make_unique<VersionCommand>(); }

}  // namespace pitwall::cli

#include "pitwall/protocol/content.hpp"
#include "server/base/files.hpp"
#include "server/cli/command.hpp"
#include "server/content/content.hpp"

namespace pitwall::cli {
namespace {

class BakeCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Bake a car, a track or rules into the bytes that clients and servers exchange
A baked file holds its meshes and images, and no path. Give it to the client library as a
player's car, or to a race with no server.

With --json: file, bytes and sha256.

    pitwall bake my.car.json my.baked)");
    flags.text("content", "CONTENT", content_, "A built-in name or a file").required();
    flags.text("file", "FILE", file_, "The baked file to write").required();
  }

  Exit run(Console& console) override {
    Warnings warnings;
    const Content baked = bake(or_fail(load_any(content_, Limits::race, &warnings)));
    console.warn(warnings);
    check_output("FILE", file_, "", {content_});
    or_fail(write_file(file_, baked.bytes()));
    const std::string id = to_hex(baked.ref().id);
    console.report(JsonObject().add("file", file_).add("bytes", baked.ref().size).add("sha256", id),
                   file_ + ": " + std::to_string(baked.ref().size) + " bytes, SHA-256 " + id);
    return Exit::done;
  }

 private:
  [[nodiscard]] Content bake(const AnyContent& content) const {
    if (const auto* car = std::get_if<CarSpec>(&content)) return bake_car(*car);
    if (const auto* track = std::get_if<TrackSpec>(&content)) return bake_track(*track);
    if (const auto* rules = std::get_if<Rules>(&content)) return bake_rules(*rules);
    throw Failure(content_ + ": is a scene, not a car, a track or a rules file");
  }

  std::string content_;
  std::string file_;
};

}  // namespace

std::unique_ptr<Command> make_bake_command() { return std::make_unique<BakeCommand>(); }

}  // namespace pitwall::cli

#include "pitwall/protocol/content.hpp"
#include "server/base/files.hpp"
#include "server/cli/command.hpp"
#include "server/content/content.hpp"

namespace pitwall::cli {
namespace {

class BakeCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Bake a car into the bytes that a game client uploads";
  }

  void declare(Flags& flags) override {
    flags.text("car", "CAR", car_, "A built-in name or a file").required();
    flags.text("file", "FILE", file_, "Where the bytes go").required();
  }

  Exit run(Console& console) override {
    Warnings warnings;
    const Content baked = bake_car(or_fail(load_car(car_, {}, &warnings)));
    console.warn(warnings);
    spare_inputs("FILE", file_, {car_});
    or_fail(write_file(file_, baked.bytes()));
    const std::string id = to_hex(baked.ref().id);
    console.report(JsonObject().add("file", file_).add("bytes", baked.ref().size).add("sha256", id),
                   file_ + ": " + std::to_string(baked.ref().size) + " bytes, SHA-256 " + id);
    return Exit::done;
  }

 private:
  std::string car_;
  std::string file_;
};

}  // namespace

std::unique_ptr<Command> make_bake_command() { return std::make_unique<BakeCommand>(); }

}  // namespace pitwall::cli

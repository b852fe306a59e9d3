#include <fmt/core.h>

#include "server/cli/command.hpp"
#include "server/storage/keys.hpp"

namespace pitwall::cli {
namespace {

class KeygenCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Make a key for a server to sign replays and receipts with
The key is Ed25519, in PEM, and never replaces a file. With --json: key_id, public_key, file and
public_file.)");
    flags.text("file", "FILE", file_,
               "The secret key; its public half goes in FILE.pub [signing.key]");
    flags.toggle("--public", public_, "Make nothing: print the public half of the key in FILE");
  }

  Exit run(Console& console) override {
    if (file_.empty()) throw Failure("FILE must name a file");
    const PublicKey key =
        or_fail(public_ ? load_signing_key(file_) : make_signing_key(file_)).public_key();
    JsonObject json;
    json.add("key_id", key_id(key)).add("public_key", to_hex(key)).add("file", file_);
    if (public_) {
      console.report(json, public_key_line(key));
      return Exit::done;
    }
    const std::string public_file = public_key_path(file_);
    console.report(json.add("public_file", public_file),
                   fmt::format("Made key {0}, whose public half is {1}\n"
                               "Keep {2} secret:  pitwall serve --signing-key {2}\n"
                               "Publish {3}:  pitwall verify --key {3} REPLAY",
                               key_id(key), to_hex(key), file_, public_file));
    return Exit::done;
  }

 private:
  std::string file_ = "signing.key";
  bool public_ = false;
};

}  // namespace

std::unique_ptr<Command> make_keygen_command() { return std::make_unique<KeygenCommand>(); }

}  // namespace pitwall::cli

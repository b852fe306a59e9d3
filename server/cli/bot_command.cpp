#include <fmt/core.h>

#include <utility>

#include "server/cli/command.hpp"
#include "server/cli/pins.hpp"
#include "server/cli/results.hpp"
#include "server/content/content.hpp"
#include "server/evidence/reports.hpp"
#include "server/net/remote_bot.hpp"
#include "server/ops/log.hpp"

namespace pitwall::cli {
namespace {

Exit report_rejection(Console& console, const Rejection& rejection) {
  const std::string message = "the server refused: " + rejection.detail;
  console.note("pitwall: " + printable(message));
  JsonArray mismatches;
  for (const auto& [name, server, client] : rejection.mismatches) {
    mismatches.add(JsonObject().add("name", name).add("server", server).add("client", client));
  }
  if (console.json()) {
    console.emit(JsonObject()
                     .add("error", message)
                     .add("reason", rejection.reason)
                     .add("mismatches", mismatches));
  }
  return Exit::refused;
}

/// The results are those of the bot's own simulation.
Exit report_play(Console& console, const Client& client) {
  const Race* race = client.race();
  const bool finished = client.end().outcome == Outcome::finished;
  if (!finished) console.note("pitwall: the match was aborted: " + printable(client.end().reason));
  JsonObject json;
  json.add("match", client.welcome().match_id)
      .add("seat", client.welcome().seat)
      .add("state", finished ? "finished" : "aborted");
  if (!finished) json.add("reason", client.end().reason);
  json.add("frames", race != nullptr ? race->frame() : 0)
      .add("hash", race != nullptr ? std::optional(hash_to_hex(race->hash())) : std::nullopt)
      .add("hashes_checked", client.hashes_checked())
      .add("desyncs", client.desyncs());
  if (race != nullptr) {
    const auto names = car_names(or_fail(unbake_setup(client.setup(), client.content())));
    json.add("results", match_results_json(race->standings(), names, client.setup().seats));
    console.say(results_table(race->standings(), names));
    console.say(fmt::format("{} frames, hash {}; {} hashes checked, {} desyncs", race->frame(),
                            hash_to_hex(race->hash()), client.hashes_checked(), client.desyncs()));
  }
  if (console.json()) console.emit(json);
  return finished && client.desyncs() == 0 ? Exit::done : Exit::refused;
}

class BotCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Play one match as a real client, and check every hash";
  }

  void declare(Flags& flags) override {
    flags.text("--connect", "HOST:PORT", server_, "The server's player port").required();
    flags.text("--ticket", "TICKET", ticket_, "For a seat; without one, join the open lobby");
    flags.text("--car", "CAR", car_, "The name of a car that the server has, or a file to send");
    flags.number("--seed", seed_, 0, UINT64_MAX, "Draws the bot's play [the match's seed]");
    flags.list("--pin", "KEY=VALUE", pins_, "Offer another value for a constant, or `absent`");
  }

  Exit run(Console& console) override {
    const Result<Address> server = Address::parse(server_);
    if (!server) throw Failure(server.error().within("--connect").message());
    Bot bot(make_client(), seed_);
    const Client& client = bot.client();
    bool seated = false;
    or_fail(play_remotely(bot, *server, [&](Client::Phase phase) {
      if (!client.welcome().match_id.empty() && !std::exchange(seated, true)) {
        console.say(fmt::format("Seat {} in match {}", client.welcome().seat,
                                printable(client.welcome().match_id)));
      }
      if (phase == Client::Phase::racing) console.say("Racing");
    }));
    if (client.phase() == Client::Phase::refused) {
      return report_rejection(console, client.rejection());
    }
    return report_play(console, client);
  }

 private:
  [[nodiscard]] Client make_client() const {
    Hello hello = make_hello();
    for (const std::string& pin : pins_) or_fail(apply_pin(hello, pin));
    hello.ticket = ticket_;
    std::error_code unreadable;
    const bool is_file = car_.find_first_of("./") != std::string::npos ||
                         std::filesystem::is_regular_file(car_, unreadable);
    if (!is_file) {
      hello.car_name = car_;
      return Client(hello);
    }
    const Content car = bake_car(or_fail(load_car(car_)));
    hello.car_upload = car.ref();
    return Client(hello, {car});
  }

  std::string server_;
  std::string ticket_;
  std::string car_;
  std::optional<std::uint64_t> seed_;
  std::vector<std::string> pins_;
};

}  // namespace

std::unique_ptr<Command> make_bot_command() { return std::make_unique<BotCommand>(); }

}  // namespace pitwall::cli

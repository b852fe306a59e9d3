#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>

#include "client/offer.hpp"
#include "pitwall/protocol/receipt.hpp"
#include "server/base/files.hpp"
#include "server/cli/bot_report.hpp"
#include "server/cli/command.hpp"
#include "server/cli/pins.hpp"
#include "server/cli/race_flags.hpp"
#include "server/content/content.hpp"
#include "server/hosting/desync_folder.hpp"

namespace pitwall::cli {
namespace {

/// Such a file may be added to, whatever its name.
bool holds_receipts(const std::string& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;
  const Result<Bytes> bytes = read_file(path);
  return bytes && read_receipts(*bytes);
}

/// A cache that cannot be read or written only costs a download.
void cache_content_in(const std::filesystem::path& folder, ClientOptions& options) {
  options.load_cached = [folder](const ContentRef& ref) {
    const Result<Bytes> bytes = read_file(folder / to_hex(ref.id));
    return bytes ? *bytes : Bytes();
  };
  options.store_cached = [folder](const Content& content) {
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    std::ignore = write_file(folder / to_hex(content.ref().id), content.bytes());
  };
}

/// The id is the server's word, and must not choose a folder.
std::string match_file_name(std::string id) {
  std::ranges::replace_if(id, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return id;
}

void keep_desync_states(Console& console, const Client& client,
                        const std::filesystem::path& folder) {
  const std::optional<DesyncStates>& states = client.desync_states();
  if (!states) return;
  const auto stem = keep_parted_states(
      folder, match_file_name(client.welcome().match_id),
      {client.welcome().seat, states->frame, states->client, states->server}, SIZE_MAX);
  console.note(stem ? "pitwall: to see where the states parted: pitwall diff " + stem->string() +
                          ".*"
                    : "pitwall: " + stem.error().message());
}

class BotCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Play one match as a real client, and check every hash
The exit status is 1 if it is refused, a hash differs, it refuses a snapshot or the match is
aborted, and 2 if the connection fails.

With --json: match, seat, state, frames, hash, hashes_checked, desyncs, results and network; or
if it is refused, error, reason and mismatches.

    pitwall bot --connect 127.0.0.1:7777 --ticket TICKET --car speed)");
    flags.text("--connect", "ADDRESS", server_, "HOST:PORT, or a tls://, ws:// or wss:// URL")
        .required();
    flags.text("--ca", "FILE", authorities_,
               "The certificate authorities to trust, as PEM [the system's]");
    flags.text("--ticket", "TICKET", ticket_,
               "A seat's or a spectator's; without one, join the open lobby");
    flags.toggle("--spectate", spectate_,
                 "Watch; without a ticket, a match of a server whose lobby is open");
    flags.text("--match", "ID", match_, "The match to watch without a ticket [the newest]");
    flags.text("--car", "CAR", car_, "The name of a car that the server has, or a file to send");
    flags.number("--seed", seed_, 0, UINT64_MAX, "Draws the bot's play [the match's seed]");
    flags.text("--strength", "STRENGTH", strength_, "novice, amateur or expert [expert]");
    flags.list("--pin", "KEY=VALUE", pins_,
               "Offer another value, or `absent`, for protocol_version, physics_version or one of "
               "the constants of `pitwall version --constants`; may be repeated");
    flags.toggle("--no-udp", no_udp_, "Use TCP or WebSocket alone");
    flags.toggle("--predict", predict_, "Run ahead of the server and roll back, as a game does");
    flags.number("--rejoin-s", rejoin_s_, 0, 86'400,
                 "How long to try to come back after a drop [120]");
    flags.text("--receipts", "FILE", receipts_, "Add the server's signed receipts to this file");
    flags.text("--cache", "DIR", cache_, "Keep cars and tracks here between matches");
    flags.text("--desyncs", "DIR", desyncs_, "Where both states go if a hash differs [.]");
  }

  Exit run(Console& console) override {
    if (!match_.empty() && !spectate_) throw Failure("--match: needs --spectate");
    if (!receipts_.empty() && !holds_receipts(receipts_)) {
      check_output("--receipts", receipts_, ".receipts", {car_, authorities_});
    }
    const BotTarget target = make_target();
    Bot bot(make_client(), seed_, parse_bot_strength("--strength", strength_));
    const Client& client = bot.client();
    save_receipts(client);
    BotWatch watch;
    const MaybeError error = play(console, bot, target, watch);
    keep_desync_states(console, client, desyncs_);
    or_fail(error, client.error().field == "snapshot" ? Exit::refused : Exit::unusable);
    if (client.phase() == Client::Phase::refused) {
      return report_rejection(console, client.rejection());
    }
    return report_play(console, client, watch);
  }

 private:
  MaybeError play(Console& console, Bot& bot, const BotTarget& target, BotWatch& watch) {
    BotRunner runner;
    MaybeError outcome;
    runner.add(bot, target, [&](MaybeError error, const BotTraffic& traffic) {
      outcome = std::move(error);
      watch.traffic = traffic;
    });
    while (runner.playing() > 0) {
      runner.run_for(std::chrono::milliseconds(15));
      watch.look(console, bot.client());
      save_receipts(bot.client());
    }
    return outcome;
  }

  /// As they come, so that a bot which is killed has kept them, and its successor keeps them too.
  void save_receipts(const Client& client) {
    if (receipts_.empty()) return;
    if (!receipts_file_.is_open()) receipts_file_.open(receipts_, std::ios::binary | std::ios::app);
    const ByteView fresh = client.receipts().subspan(receipt_bytes_);
    receipt_bytes_ += fresh.size();
    if (!(receipts_file_ << text_in(fresh) << std::flush)) {
      throw Failure("--receipts: cannot write " + receipts_ + ": " +
                    std::generic_category().message(errno));
    }
  }

  [[nodiscard]] BotTarget make_target() const {
    return {or_fail_at("--connect", Url::parse_game(server_)),
            or_fail_at("--ca", TlsTrust::load(authorities_)), std::chrono::seconds(rejoin_s_)};
  }

  [[nodiscard]] Client make_client() const {
    ClientOptions options{
        .ticket = ticket_,
        .spectate = spectate_,
        .match_id = match_,
        .mode = predict_ ? ClientOptions::Mode::predict : ClientOptions::Mode::confirm,
        .datagrams = !no_udp_};
    if (!cache_.empty()) cache_content_in(cache_, options);
    Hello hello = make_hello();
    for (const std::string& pin : pins_) or_fail(apply_pin(hello, pin));
    std::error_code unreadable;
    const bool is_file = car_.find_first_of("./") != std::string::npos ||
                         std::filesystem::is_regular_file(car_, unreadable);
    if (is_file) {
      options.baked_car = bake_car(or_fail(load_car(car_)));
    } else {
      options.car_name = car_;
    }
    return client_offering(hello, std::move(options));
  }

  std::string server_;
  std::string authorities_;
  std::string ticket_;
  bool spectate_ = false;
  std::string match_;
  std::string car_;
  std::optional<std::uint64_t> seed_;
  std::string strength_ = "expert";
  std::vector<std::string> pins_;
  bool no_udp_ = false;
  bool predict_ = false;
  std::uint32_t rejoin_s_ = static_cast<std::uint32_t>(Client::patience_s);
  std::string cache_;
  std::string desyncs_ = ".";
  std::string receipts_;
  std::ofstream receipts_file_;
  std::size_t receipt_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_bot_command() { return std::make_unique<BotCommand>(); }

}  // namespace pitwall::cli

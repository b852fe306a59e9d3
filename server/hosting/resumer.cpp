#include "server/hosting/resumer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "protocol/replay_format.hpp"
#include "server/base/crash_mark.hpp"
#include "server/config/secrets.hpp"
#include "server/storage/keyring.hpp"

namespace pitwall {
namespace {

constexpr std::uintmax_t max_own_crashes = 2;
/// However little of its time a lobby had left, its players need this long to come back.
constexpr std::int64_t least_lobby_ms = 10'000;
constexpr std::size_t max_match_id_bytes = 64;

/// A lobby writes nothing while it waits, so it may have lived until its deadline.
std::int64_t last_alive_ms(const JournalledMatch& journal) {
  return journal.history || journal.stop ? journal.paused_unix_ms
                                         : std::min(unix_ms(), journal.lobby.deadline_unix_ms);
}

bool is_handed_over(const JournalledMatch& journal) {
  return journal.stop && journal.stop->cause == ReplayPause::Cause::move;
}

Rejection unfit_match(const Error& fault) { return {fault.field, fault.cause}; }

MaybeError check_moved_id(const std::string& id) {
  if (is_plain_id(id) && id.size() <= max_match_id_bytes) return std::nullopt;
  return Error{restore_fault::damaged, "its id is not a match's"};
}

Error damaged_part(const char* part, const Error& fault) {
  return {restore_fault::damaged, fmt::format("its {} is damaged: {}", part, fault.message())};
}

Result<JournalledMatch> read_journal_of(const std::string& id, const MatchFiles& files) {
  if (files.inputs.empty()) {
    return Error{restore_fault::incomplete,
                 "it went on without its journal, as after a stalled disk"};
  }
  Result<JournalledMatch> journal = read_journalled_match(files);
  if (!journal) return damaged_part("journal", journal.error());
  if (journal->lobby.setup.match_id != id)
    return damaged_part("journal", {"", "it is another match's"});
  return journal;
}

}  // namespace

void remove_departed(ReplayStore& store, const std::string& id) {
  const ReplayFolder& folder = store.claims().folder();
  std::error_code ignored;
  remove(folder.replay(id), ignored);
  remove_journal(folder, id);
  store.claims().release(id);
}

std::vector<Resumer::Unsent> Resumer::restore_left() {
  marks_.purge();
  std::vector<std::string> ids = folder_.claimed_ids();
  for (const auto& [id, stop] : marks_.departures()) {
    registry_.note_departure(id, {stop.admin_url, stop.redirect});
    if (std::erase(ids, id) > 0 && store_.claims().adopt(id)) remove_departed(store_, id);
  }
  std::vector<std::optional<Outcome>> outcomes(ids.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < ids.size(); i = next++) {
      if (std::optional<Outcome> outcome = take_left(ids[i]))
        outcomes[i].emplace(*std::move(outcome));
    }
  };
  std::vector<std::jthread> threads(std::min<std::size_t>(ids.size(), default_tick_threads() + 1));
  for (std::jthread& thread : threads) thread = std::jthread(work);
  threads.clear();

  std::vector<Unsent> unsent;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (!outcomes[i]) continue;
    Outcome& outcome = *outcomes[i];
    if (auto* origin = std::get_if<MatchOrigin>(&outcome)) {
      restored_.push_back(std::move(*origin));
    } else if (const auto* stop = std::get_if<JournalStop>(&outcome)) {
      unsent.push_back({ids[i], *stop});
    } else if (const auto* reserved = std::get_if<Reserved>(&outcome)) {
      log_.for_match(ids[i]).info("is left to the server at " + reserved->address +
                                  ", unless a player comes here for it");
      reserved_.push_back(ids[i]);
    } else if (std::optional<MatchStatus> status = seal(ids[i], std::get<Ended>(outcome))) {
      sealed_.push_back(*std::move(status));
    }
  }
  return unsent;
}

void Resumer::host_restored() {
  for (const MatchStatus& status : std::exchange(sealed_, {})) registry_.adopt(status);
  for (MatchOrigin& origin : std::exchange(restored_, {})) host(std::move(origin));
  loop_.post([this] { watch_reserved(); });
}

std::optional<Resumer::Reserved> Resumer::reservation(const std::string& id) const {
  const Result<MatchFiles> files = read_match_files(folder_, id);
  const Result<JournalledMatch> journal = files ? read_journal_of(id, *files) : files.error();
  if (!journal || is_handed_over(*journal) || check_pause(*journal)) return std::nullopt;
  if (!neighbours_.contains(journal->host.address)) return std::nullopt;
  return Reserved{journal->host.address};
}

// Not by the lock alone, which some file systems lack.
bool Resumer::adopt(const std::string& id) {
  return store_.claims().is_claimed_by_another(id) && store_.claims().adopt(id);
}

void Resumer::take_for_player(std::string id, std::function<void(bool)> done) {
  loop_.post([this, id = std::move(id), done = std::move(done)] {
    if (adopt(id)) settle(id, take_over(id));
    // One that is being suspended lets go of it in a moment.
    done(registry_.status(id) || store_.claims().is_claimed_by_another(id));
  });
}

std::optional<Resumer::Outcome> Resumer::take_left(const std::string& id) {
  // Before the claim is locked, since its own server may be starting just now and would pass it by.
  if (std::optional<Reserved> reserved = reservation(id)) return *std::move(reserved);
  if (!adopt(id)) return std::nullopt;
  return take_over(id);
}

/// So that the matches of a server which never comes back are reported all the same.
void Resumer::watch_reserved() {
  if (reserved_.empty()) return;
  timer_.set(clock_now() + from_seconds(std::min(config_.max_pause_s / 4, 10.0)), [this] {
    for (const std::string& id : std::exchange(reserved_, {})) {
      if (std::optional<Outcome> outcome = take_left(id)) settle(id, *std::move(outcome));
    }
    watch_reserved();
  });
}

void Resumer::settle(const std::string& id, Outcome outcome) {
  if (auto* origin = std::get_if<MatchOrigin>(&outcome)) return host(std::move(*origin));
  if (std::holds_alternative<Reserved>(outcome)) return reserved_.push_back(id);
  // The next server to start sends it again.
  if (std::holds_alternative<JournalStop>(outcome)) return store_.claims().disown(id);
  if (const auto status = seal(id, std::get<Ended>(outcome))) registry_.adopt(*status);
}

void Resumer::host(MatchOrigin origin) {
  using Count = Metrics::Count;
  constexpr std::array counts{Count::resumed_after_crash, Count::resumed_after_suspend,
                              Count::resumed_after_move};
  const auto cause = static_cast<std::size_t>(origin.earlier->pause.cause);
  const std::string id = origin.match.plan.id;
  const std::string place = origin.match.race
                                ? fmt::format("at frame {}", origin.match.race->history.horizon)
                                : "in its lobby";
  // If not, it is on the disk for the next start.
  if (!registry_.resume(std::move(origin))) return registry_.note_departure(id, {});
  metrics_.count(counts[cause]);
  log_.for_match(id).info(fmt::format("resumed {} after a {}", place, pause_cause_names[cause]));
}

std::optional<MatchStatus> Resumer::seal(const std::string& id, const Ended& ended) {
  const std::optional<StoredMatch> stored = store_.seal_left(id, ended.reason);
  if (!stored) return std::nullopt;
  MatchStatus status = status_of(*stored);
  status.ticket_key = ended.ticket_key;
  return status;
}

Resumer::Ended Resumer::refuse(const std::string& id, const Error& fault, std::string ticket_key) {
  metrics_.count_snapshot_rejection(fault.field);
  log_.for_match(id).warn("cannot be resumed: " + fault.cause);
  return {cannot_resume(fault.cause), std::move(ticket_key)};
}

Resumer::Outcome Resumer::take_over(const std::string& id) {
  const Result<MatchFiles> files = read_match_files(folder_, id);
  if (!files) return refuse(id, damaged_part("journal", files.error()));
  // It had its end, or is of a release that kept no journal.
  if (files->lobby.empty()) return Ended{};
  const Result<JournalledMatch> journal = read_journal_of(id, *files);
  if (journal && is_handed_over(*journal)) return *journal->stop;
  if (journal && journal->host.moves > 0)
    std::ignore = marks_.mark_arrived(id, journal->host.moves);
  const std::string key =
      journal ? unlock_secret(registry_.storage_key(), journal->host.locked_key).value_or("") : "";
  const Result<std::optional<PartialReplay>> replay = read_replay(files->replay);
  if (replay && *replay && (*replay)->was_ending()) return Ended{.ticket_key = key};
  if (!journal) return refuse(id, journal.error());
  if (!replay) return refuse(id, replay.error(), key);
  Result<MatchOrigin> origin =
      restore(id, *journal, files->replay, *replay ? &**replay : nullptr, key);
  if (!origin) return refuse(id, origin.error(), key);
  return *std::move(origin);
}

Result<std::optional<PartialReplay>> Resumer::read_replay(ByteView file) const {
  if (file.empty()) return std::optional<PartialReplay>();
  Result<PartialReplay> partial = read_partial_replay(file);
  if (!partial) return damaged_part("replay", partial.error());
  const std::vector<PublicKey>& signers = partial->replay.signers;
  if (!store_.keyring().trusts(signers)) {
    return Error{restore_fault::config,
                 "its replay is signed by a key that this server does not trust (trusted_keys)"};
  }
  // One place is left for a key that may have to seal it.
  if (signers.back() != store_.key().public_key() &&
      signers.size() + 2 > replay_format::max_signers) {
    return Error{restore_fault::config,
                 fmt::format("its replay has been signed by {} keys in turn, and takes no more",
                             signers.size())};
  }
  return std::optional(*std::move(partial));
}

MaybeError Resumer::check_history(const std::string& id, const JournalledMatch& journal) const {
  if (CrashMark::count(folder_.crash_marks(id)) >= max_own_crashes) {
    return Error{restore_fault::crashed, "its own step has crashed the server twice"};
  }
  if (!journal.stop && journal.host.boot_id != boot_id_) {
    return Error{
        restore_fault::incomplete,
        "its host has restarted, as after a power cut, so its journal may lack what clients saw"};
  }
  return check_pause(journal);
}

MaybeError Resumer::check_pause(const JournalledMatch& journal) const {
  const double paused_s = 1e-3 * static_cast<double>(unix_ms() - last_alive_ms(journal));
  if (paused_s < config_.max_pause_s && config_.max_pause_s > 0) return std::nullopt;
  return Error{restore_fault::expired,
               fmt::format("it has stood still for {:.1f} s, and the limit is {:g} s (max_pause_s)",
                           paused_s, config_.max_pause_s)};
}

Result<MatchOrigin> Resumer::restore(const std::string& id, const JournalledMatch& journal,
                                     ByteView replay_file, const PartialReplay* replay,
                                     const std::string& ticket_key) {
  if (MaybeError error = check_history(id, journal)) return *error;
  if (ticket_key.empty()) {
    return Error{restore_fault::config,
                 "its tickets were signed under another key (tickets.key in the state folder)"};
  }
  const std::filesystem::path crash_marks = folder_.crash_marks(id);
  std::optional<CrashMark> mark(std::in_place, crash_marks);
  Result<RestoredMatch> match =
      restore_match(journal, replay, tracks_, {.receipt_key = store_.key(), .now = clock_now});
  mark.reset();
  if (!match) return match.error();
  const std::int64_t alive_ms = last_alive_ms(journal);
  match->plan.lobby_time = std::chrono::milliseconds(
      std::max(journal.lobby.deadline_unix_ms - alive_ms, least_lobby_ms));

  std::error_code error = extend_journal(folder_, id, journal.lobby_size, journal.inputs_size,
                                         registry_.host_record(ticket_key, journal.host.moves));
  // Else a power cut could leave a journal that says it lacks nothing.
  if (!error && journal.stop) error = sync_journal(folder_, id);
  auto writer = error ? Error{"", error.message()} : store_.go_on(id, replay_file);
  if (!writer)
    return Error{restore_fault::damaged, "its files cannot be written: " + writer.error().cause};
  MatchOrigin::Earlier earlier{.replay = *std::move(writer),
                               .pause = {.cause = journal.cause,
                                         .began_unix_ms = static_cast<std::uint64_t>(
                                             journal.history ? alive_ms : unix_ms())},
                               .was_exact = journal.cause != ReplayPause::Cause::crash};
  for (const Content& content : journal.content) earlier.stored.push_back(content.ref());
  for (const JournalSeat& seat : journal.lobby.seats)
    earlier.ticket_serials.push_back(seat.ticket_serial);
  return MatchOrigin{*std::move(match), TicketSigner(ticket_key), std::move(earlier)};
}

std::variant<std::string, Rejection> Resumer::consider(const MovedMatch& offer) {
  const std::string& id = offer.id;
  if (const MaybeError error = check_moved_id(id)) return unfit_match(*error);
  if (std::optional<Rejection> rejection = registry_.refuse_early()) return *std::move(rejection);
  const Result<std::string> own_folder = marks_.folder_id();
  if (!own_folder) return Rejection{"disk", own_folder.error().message()};
  const bool is_in_folder = may_exist(folder_.claim(id)) || may_exist(folder_.replay(id));
  if (registry_.find(id) || is_in_folder != (offer.source == *own_folder)) {
    return Rejection{"conflict", is_in_folder
                                     ? "this server has the match already"
                                     : "the two replay folders have one id (.moves/folder)"};
  }
  const Result<JournalledMatch> journal = read_journal_of(id, offer.files);
  if (!journal) return unfit_match(journal.error());
  const Result<std::optional<PartialReplay>> replay = read_replay(offer.files.replay);
  if (!replay) return unfit_match(replay.error());
  if (*replay && (*replay)->was_ending()) return Rejection{"conflict", "the match is ending"};
  if (config_.max_pause_s == 0)
    return Rejection{restore_fault::expired, "this server resumes no match (max_pause_s)"};
  const Result<RestoredMatch> match =
      restore_match(*journal, *replay ? &**replay : nullptr, tracks_, {});
  if (!match) {
    metrics_.count_snapshot_rejection(match.error().field);
    return unfit_match(match.error());
  }
  if (std::optional<Rejection> rejection = registry_.refuse_offer(match->plan))
    return *std::move(rejection);
  return *own_folder;
}

std::optional<Rejection> Resumer::receive(MovedMatch match) {
  const std::string id = match.id;
  if (const MaybeError error = check_moved_id(id)) return unfit_match(*error);
  const Result<std::string> own_folder = marks_.folder_id();
  if (!own_folder) return Rejection{"disk", own_folder.error().message()};
  if (match.target != *own_folder)
    return Rejection{"conflict", "the match was handed over to another server"};
  if (marks_.has_arrived(id, match.move)) return std::nullopt;
  // A mark lasts a week, and a source may be down for longer.
  if (match.source != match.target && store_.find(id)) return std::nullopt;
  if (std::optional<Rejection> rejection = unpack(match)) return rejection;
  settle(id, take_over(id));
  marks_.purge();
  return std::nullopt;
}

/// Leaves the folder as if this server had crashed just as it took the match.
std::optional<Rejection> Resumer::unpack(MovedMatch& match) {
  const std::string& id = match.id;
  const Result<JournalledMatch> journal = read_journal_of(id, match.files);
  if (!journal) return unfit_match(journal.error());
  if (!journal->stop || journal->stop->target != match.target ||
      journal->host.moves + 1 != match.move) {
    return Rejection{"conflict", "its journal does not hand it over to this server"};
  }
  const JournalHost host = registry_.host_record(match.ticket_key, match.move);
  Rejection held{"conflict", "another process still holds the match in this replay folder"};
  std::error_code error;
  if (match.source == match.target) {
    if (registry_.find(id) || !store_.claims().adopt(id)) return held;
    error = extend_journal(folder_, id, journal->lobby_size, journal->inputs_size, host);
    if (error) store_.claims().disown(id);
  } else {
    if (may_exist(folder_.claim(id))) return held;
    match.files.inputs.resize(journal->inputs_size);
    append_journal_record(match.files.inputs, host);
    marks_.forget_departure(id);
    error = store_match_files(folder_, id, match.files);
    // From here on a restart would resume it.
    if (!error) error = store_.claims().claim(id);
    if (!error) std::ignore = Disk().sync_folder(folder_.claims());
  }
  if (error) return Rejection{"disk", "cannot store the match: " + error.message()};
  return std::nullopt;
}

}  // namespace pitwall

#include "server/hosting/journal_keeper.hpp"

#include <utility>

#include "server/match/journalled_match.hpp"
#include "server/storage/match_files.hpp"

namespace pitwall {
namespace {

constexpr Duration longest_journal_wait = std::chrono::seconds(1);
/// A player may sit down again and again, with another car each time. Past this, only the closing
/// of the lobby is written.
constexpr std::size_t max_lobby_journal_bytes = 96 << 20;
/// More than one takes, with the longest ids.
constexpr std::size_t lobby_record_bytes = 8 << 10;

}  // namespace

JournalKeeper::JournalKeeper(const MatchThreads& threads, Loop& disk, ReplayFolder folder,
                             std::string id, std::span<const ContentRef> stored)
    : folder_(std::move(folder)),
      id_(std::move(id)),
      disk_(disk),
      lobby_file_(threads.lobby_writer, folder_.lobby_journal(id_), false),
      inputs_file_(threads.journal_writer, folder_.input_journal(id_), true),
      timer_(threads.loop) {
  for (const ContentRef& ref : stored) {
    stored_.insert(ref.id);
    lobby_bytes_ += ref.size;
  }
}

void JournalKeeper::open(Post post, std::function<void(const std::string&)> failed) {
  post_ = std::move(post);
  failed_ = std::move(failed);
}

void JournalKeeper::keep(const Lobby& lobby, std::span<const std::int64_t> ticket_serials) {
  JournalLobby record = journal_lobby_of(lobby);
  const bool is_new_phase = lobby_.seats.empty() || record.closed != lobby_.closed;
  const Duration time = record.closed ? lobby.plan().load_time : lobby.plan().lobby_time;
  record.deadline_unix_ms =
      is_new_phase ? unix_ms() + std::chrono::duration_cast<std::chrono::milliseconds>(time).count()
                   : lobby_.deadline_unix_ms;
  std::vector<Content> content = lineup_of(lobby.plan()).content;
  for (std::uint8_t seat = 0; seat < lobby.size(); ++seat) {
    record.seats[seat].ticket_serial = ticket_serials[seat];
    if (record.seats[seat].own_car) content.push_back(lobby.place(seat).car->content);
  }
  if (record == lobby_ || (lobby_bytes_ > max_lobby_journal_bytes && !is_new_phase)) return;
  for (const Content& each : content) {
    if (!stored_.insert(each.ref().id).second) continue;
    lobby_bytes_ += each.ref().size;
    append_to(lobby_file_, each, {});
  }
  lobby_bytes_ += lobby_record_bytes;
  lobby_ = record;
  append_to(lobby_file_, std::move(record), {});
}

void JournalKeeper::keep(JournalWorld world) { append_to(lobby_file_, std::move(world), {}); }

void JournalKeeper::keep(JournalHost host) { append_to(inputs_file_, std::move(host), {}); }

void JournalKeeper::keep(JournalEntry entry, Task written) {
  entry.unix_ms = pause_ ? static_cast<std::int64_t>(pause_->began_unix_ms) : unix_ms();
  append_to(inputs_file_, std::move(entry), std::move(written));
}

std::optional<ReplayPause> JournalKeeper::end_pause(std::optional<std::uint32_t> frame) {
  std::optional<ReplayPause> pause = std::exchange(pause_, std::nullopt);
  if (!pause || !frame) return std::nullopt;
  const std::int64_t stood_ms = unix_ms() - static_cast<std::int64_t>(pause->began_unix_ms);
  pause->frame = *frame;
  pause->duration_ms = static_cast<std::uint32_t>(std::max<std::int64_t>(stood_ms, 0));
  append_to(inputs_file_, *pause, {});
  return pause;
}

void JournalKeeper::stop(JournalStop stop, LiveReplay& replay, Duration sync_limit, Done done) {
  if (!pause_) pause_ = {.began_unix_ms = static_cast<std::uint64_t>(unix_ms())};
  pause_->cause = stop.cause;
  stop.unix_ms = static_cast<std::int64_t>(pause_->began_unix_ms);
  // If a power cut took the mark of a move, the match would end in two places.
  const bool must_sync = stop.cause == ReplayPause::Cause::move;
  append_to(inputs_file_, std::move(stop), {});
  when_written(replay, [this, must_sync, sync_limit, done = std::move(done)](bool written) {
    if (!written) return done(false);
    const auto synced = wait_for(1, sync_limit, [=](bool in_time) { done(in_time || !must_sync); });
    // Not on a writer, since other matches' frames wait for those.
    disk_.post([folder = folder_, id = id_, synced] { synced(sync_journal(folder, id)); });
  });
}

void JournalKeeper::append_to(JournalWriter& file, JournalRecord record, Task written) {
  if (closed_) return;
  file.append(std::move(record),
              [this, post = post_, written = std::move(written)](std::error_code error) {
                if (error) return post([this, error] { failed_(error.message()); });
                if (written) post(written);
              });
}

void JournalKeeper::when_written(LiveReplay& replay, Done done) {
  const JournalWriter::Written part = wait_for(3, longest_journal_wait, std::move(done));
  lobby_file_.flush(part);
  inputs_file_.flush(part);
  replay.when_claimed([part] { part({}); });
}

JournalWriter::Written JournalKeeper::wait_for(int parts, Duration limit, Done done) {
  const auto wait = std::make_shared<Wait>(Wait{std::move(done), parts});
  waits_.emplace(clock_now() + limit, wait);
  end_overdue_waits();
  // The threads that answer may be left behind, so they own nothing of the match.
  return [post = post_, weak = std::weak_ptr(wait)](std::error_code error) {
    post([weak, error] {
      const std::shared_ptr<Wait> own = weak.lock();
      if (!own) return;
      own->failed = own->failed || error;
      if (--own->parts == 0 && own->done) std::exchange(own->done, nullptr)(!own->failed);
    });
  };
}

void JournalKeeper::end_overdue_waits() {
  if (waits_.empty()) return;
  timer_.set(waits_.begin()->first, [this, post = post_] {
    post([this] {
      while (!waits_.empty() && waits_.begin()->first <= clock_now()) {
        const std::shared_ptr<Wait> wait = waits_.extract(waits_.begin()).mapped();
        if (wait->done) std::exchange(wait->done, nullptr)(false);
      }
      end_overdue_waits();
    });
  });
}

// By both writers, since either may be the one that has stalled.
void JournalKeeper::give_up() {
  closed_ = true;
  for (JournalWriter* file : {&lobby_file_, &inputs_file_})
    file->remove(folder_.input_journal(id_));
}

void JournalKeeper::discard() {
  lobby_file_.remove(folder_.lobby_journal(id_));
  lobby_file_.remove(folder_.crash_marks(id_));
  give_up();
}

}  // namespace pitwall

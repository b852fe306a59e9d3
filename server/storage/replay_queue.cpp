#include "server/storage/replay_queue.hpp"

#include <unistd.h>

#include <algorithm>

#include "server/base/wall_clock.hpp"

namespace pitwall {
namespace {

/// Each holds two descriptors while it waits for the disk to come back.
constexpr std::ptrdiff_t max_overdue_replays = 128;
/// A replay that fails while the disk passes this many probes has a fault of its own.
constexpr int max_strikes = 3;
/// About what a race of eight cars takes.
constexpr std::uint64_t room_for_one_replay = 256 << 10;

/// Roughly. Content is shared with the match, so it costs nothing while that runs.
std::size_t memory_of(const ReplayRecord& record) {
  std::size_t bytes = sizeof record;
  if (const auto* keyframe = std::get_if<Keyframe>(&record)) bytes += keyframe->state.capacity();
  if (const auto* header = std::get_if<ReplayHeader>(&record)) {
    bytes += header->constants.capacity() * 2 * sizeof(OfferedConstant);
  }
  if (const auto* frames = std::get_if<ReplayFrames>(&record)) {
    bytes += frames->inputs.capacity() * sizeof(RecordedInput) +
             frames->checks.capacity() * sizeof(std::uint16_t) +
             frames->events.capacity() * sizeof(RecordedEvent) +
             frames->notes.capacity() * sizeof(SeatNote);
  }
  return bytes;
}

}  // namespace

ReplayQueue::ReplayQueue(const StoreOptions& options, std::shared_ptr<ReplayLedger> ledger,
                         SigningKey key, Log log, Metrics& metrics, std::function<void()> wake)
    : ledger_(std::move(ledger)),
      folder_(ledger_->folder()),
      disk_(options.disk),
      key_(std::move(key)),
      timeout_(duration_cast<Clock::duration>(std::chrono::duration<double>(options.timeout_s))),
      buffer_bytes_(options.buffer_bytes),
      log_(std::move(log)),
      metrics_(&metrics),
      wake_(std::move(wake)) {}

void ReplayQueue::begin(const std::string& id) {
  const auto entry = std::make_shared<Entry>(Entry{id, LiveReplayFile(*ledger_, *disk_, id, key_)});
  const std::lock_guard lock(mutex_);
  if (entries_.emplace(id, entry).second) schedule(entry);
}

std::error_code ReplayQueue::go_on(const std::string& id, ByteView replay) {
  const auto entry = std::make_shared<Entry>(Entry{id, LiveReplayFile(*ledger_, *disk_, id, key_)});
  if (const std::error_code error = entry->file.go_on(key_, replay)) return error;
  entry->claim_tried = true;
  const std::lock_guard lock(mutex_);
  entries_.insert_or_assign(id, entry);
  return {};
}

void ReplayQueue::when_claimed(const std::string& id, std::function<void()> then) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end() || found->second->claim_tried) return then();
  found->second->waiting_for_claim.push_back(std::move(then));
}

void ReplayQueue::append(const std::string& id, std::vector<ReplayRecord> records) {
  if (records.empty()) return;
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end() || found->second->given_up) return;
  Entry& entry = *found->second;
  for (ReplayRecord& record : records) {
    if (auto* header = std::get_if<ReplayHeader>(&record)) header->started_unix_ms = unix_ms();
    if (auto* recovery = std::get_if<ReplayRecovery>(&record)) recovery->unix_ms = unix_ms();
    const std::size_t cost = memory_of(record);
    entry.waiting.push_back({std::move(record), cost, Clock::now()});
    queued_bytes_ += cost;
  }
  if (queued_bytes_ > buffer_bytes_) return give_up(entry, "journal_buffer_bytes is used up");
  if (!entry.error) schedule(found->second);
}

void ReplayQueue::seal(const std::string& id, Done done) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end() || metrics_ == nullptr) return;
  found->second->done = std::move(done);
  found->second->sealed_at = Clock::now();
  if (found->second->given_up) return answer(*found->second, false);
  schedule(found->second);
}

void ReplayQueue::release(const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (const auto found = entries_.find(id); found != entries_.end()) found->second->released = true;
  writers_.post([self = shared_from_this(), id] { self->drop_claim(id); });
}

bool ReplayQueue::holds(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  return entries_.contains(id);
}

void ReplayQueue::schedule(const EntryPtr& entry) {
  if (entry->busy || entry->given_up) return;
  entry->busy = writers_.post([self = shared_from_this(), entry] { self->write(entry); });
  if (!entry->busy) give_up(*entry, "too many tasks wait for the disk");
}

void ReplayQueue::answer(Entry& entry, bool durable) {
  if (!entry.done || metrics_ == nullptr) return;
  answers_.emplace_back(std::exchange(entry.done, nullptr), durable);
  wake_();
  if (durable) return;
  metrics_->count(Metrics::Count::replay_failure);
  log_.for_match(entry.id).error("the result is announced without its replay on the disk");
  for (Waiting& waiting : entry.waiting) {
    if (const auto* content = std::get_if<Content>(&waiting.record)) {
      waiting.cost += content->ref().size;
      queued_bytes_ += content->ref().size;
    }
  }
  const auto overdue = std::ranges::count_if(
      entries_, [](const auto& each) { return each.second->sealed_at && !each.second->done; });
  if (queued_bytes_ > buffer_bytes_ || overdue > max_overdue_replays) {
    give_up(entry, "too many replays wait for the disk");
  }
}

/// What is in the file stays, and verifies as far as it goes.
void ReplayQueue::give_up(Entry& entry, const std::string& why) {
  if (std::exchange(entry.given_up, true)) return;
  log_.for_match(entry.id).error("the rest of the replay is given up: " + why);
  for (const Waiting& waiting : std::exchange(entry.waiting, {})) queued_bytes_ -= waiting.cost;
  entry.error = {};
  answer(entry, false);
}

/// One record a task, so that matches take turns and only a call that hangs looks like a stall.
void ReplayQueue::write(const EntryPtr& entry) {
  std::error_code error = entry->file.claim();
  if (!error) error = entry->file.flush();
  if (const std::optional<Waiting> waiting = error ? std::nullopt : next_record(*entry)) {
    const std::size_t bytes = entry->file.add(waiting->record);
    error = entry->file.flush();
    const std::lock_guard lock(mutex_);
    if (metrics_ != nullptr) {
      metrics_->count(Metrics::Count::journal_bytes, bytes);
      metrics_->observe(Metrics::Sample::journal_lag_s,
                        std::chrono::duration<double>(Clock::now() - waiting->since).count());
    }
  }
  std::unique_lock lock(mutex_);
  entry->claim_tried = true;
  for (const auto& then : std::exchange(entry->waiting_for_claim, {})) {
    if (metrics_ != nullptr) then();
  }
  const bool described =
      !entry->given_up &&
      (entry->waiting.empty() || !std::holds_alternative<Content>(entry->waiting.front().record));
  const bool released = entry->released;
  lock.unlock();
  if (!error && described) error = entry->file.publish();
  if (released) drop_claim(entry->id);
  after_write(entry, error);
}

std::optional<ReplayQueue::Waiting> ReplayQueue::next_record(Entry& entry) {
  const std::lock_guard lock(mutex_);
  if (entry.waiting.empty()) return std::nullopt;
  std::optional<Waiting> next = std::move(entry.waiting.front());
  entry.waiting.pop_front();
  queued_bytes_ -= next->cost;
  return next;
}

void ReplayQueue::after_write(const EntryPtr& entry, std::error_code error) {
  const std::lock_guard lock(mutex_);
  entry->busy = false;
  if (entry->given_up) return;
  if (std::exchange(entry->error, error) != error && error) {
    log_.for_match(entry->id).error("cannot write the replay: " + error.message());
  }
  if (error && entry->sealed_at && std::exchange(entry->probe_passed, false)) ++entry->strikes;
  if (entry->strikes > max_strikes) return give_up(*entry, error.message());
  if (error) return answer(*entry, false);
  if (!entry->waiting.empty()) return schedule(entry);
  if (!entry->sealed_at) return;
  entry->busy = syncers_.post([self = shared_from_this(), entry] { self->sync(entry); });
  if (!entry->busy) give_up(*entry, "too many tasks wait for the disk");
}

// A sync that failed is never tried again: the system may have dropped the pages and would then
// report success.
void ReplayQueue::sync(const EntryPtr& entry) {
  const std::error_code error = entry->file.sync();
  const std::lock_guard lock(mutex_);
  entry->busy = false;
  if (error) {
    probe_error_ = error;
    return give_up(*entry, "cannot store it: " + error.message());
  }
  if (!entry->done) log_.for_match(entry->id).info("the replay is on the disk after all");
  answer(*entry, true);
  entries_.erase(entry->id);
}

/// A claim that stayed would have the next start report the match again.
void ReplayQueue::drop_claim(const std::string& id) {
  if (ledger_->release(id)) return;
  const std::lock_guard lock(mutex_);
  undropped_.insert(id);
}

std::uint64_t ReplayQueue::room_needed() const {
  const std::lock_guard lock(mutex_);
  return (entries_.size() + 1) * room_for_one_replay;
}

void ReplayQueue::check_room(std::function<void()> then) {
  const std::lock_guard lock(mutex_);
  const std::uint64_t check = checks_++;
  if (writers_.post([self = shared_from_this(), check] { self->probe_room(check); })) {
    unchecked_.emplace(check, std::move(then));
  } else {
    checked_.push_back(std::move(then));
  }
}

/// An order waits for this, so it does not sync, and only the periodic probe clears a fault.
void ReplayQueue::probe_room(std::uint64_t check) {
  const std::error_code error = folder_.probe(*disk_, ReplayFolder::Proof::written, room_needed());
  const std::lock_guard lock(mutex_);
  if (error) probe_error_ = error;
  if (auto waiting = unchecked_.extract(check)) {
    checked_.push_back(std::move(waiting.mapped()));
    wake_();
  }
}

void ReplayQueue::probe() {
  const std::error_code error = folder_.probe(*disk_, ReplayFolder::Proof::synced, room_needed());
  std::error_code unknown;
  const std::filesystem::space_info room = space(folder_.root(), unknown);
  const std::lock_guard lock(mutex_);
  probe_error_ = error;
  probed_at_ = Clock::now();
  if (metrics_ != nullptr && !unknown) {
    metrics_->set(Metrics::Level::disk_free_bytes, static_cast<double>(room.available));
  }
  for (const auto& [id, entry] : entries_) entry->probe_passed = !error;
  if (error) return;
  for (const std::string& id : std::exchange(undropped_, {})) {
    writers_.post([self = shared_from_this(), id] { self->drop_claim(id); });
  }
}

bool ReplayQueue::stalled() const {
  return std::max(writers_.longest_run(), syncers_.longest_run()) > timeout_;
}

ReplayQueue::Fault ReplayQueue::review() {
  std::vector<EntryPtr> closing;
  std::unique_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  Fault fault{probe_error_, stalled(), std::exchange(checked_, {})};
  if (fault.stalled) {
    for (auto& [check, then] : std::exchange(unchecked_, {}))
      fault.checked.push_back(std::move(then));
  }
  for (const auto& [id, entry] : entries_) {
    if (entry->done && (fault.stalled || now - *entry->sealed_at > timeout_)) answer(*entry, false);
    if (entry->given_up && entry->sealed_at) closing.push_back(entry);
    if (!entry->error) continue;
    fault.error = entry->error;
    schedule(entry);
  }
  for (EntryPtr& entry : closing) {
    entries_.erase(entry->id);
    // Its files close there too, since that can wait for the disk.
    writers_.post([draft = folder_.draft(entry->id), last = entry] { ::unlink(draft.c_str()); });
    entry.reset();
  }
  if (probed_at_ && now - *probed_at_ > (fault.error ? timeout_ / 5 : timeout_) &&
      syncers_.post([self = shared_from_this()] { self->probe(); })) {
    probed_at_.reset();
  }
  metrics_->set(Metrics::Level::journal_queue_bytes, static_cast<double>(queued_bytes_));
  const auto answers = std::exchange(answers_, {});
  lock.unlock();
  for (const auto& [done, durable] : answers) done(durable);
  return fault;
}

void ReplayQueue::stop() {
  std::vector<std::pair<Done, bool>> unanswered;
  {
    const std::lock_guard lock(mutex_);
    metrics_ = nullptr;
    unanswered.swap(answers_);
    unchecked_.clear();
    checked_.clear();
    for (const auto& [id, entry] : entries_) {
      unanswered.emplace_back(std::exchange(entry->done, nullptr), false);
    }
  }
  for (DiskThreads* threads : {&writers_, &syncers_}) {
    threads->stop(stalled() ? Clock::duration() : timeout_);
  }
}

}  // namespace pitwall

#include "server/storage/replay_ledger.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <sstream>

#include "pitwall/client/replay_player.hpp"
#include "server/base/files.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_claim_bytes = 1024;

/// `for upload FINGERPRINT webhook FINGERPRINT`
std::string claim_text(const Receivers& receivers) {
  std::string text = "for";
  for (const auto& [kind, fingerprint] : receivers) {
    text.append(" ").append(kind).append(" ").append(fingerprint);
  }
  return text + '\n';
}

/// Empty if it does not say: release 0.1.0 made it, or the disk had no room for the words.
std::optional<Receivers> read_claim(const std::filesystem::path& path) {
  const auto bytes = read_file(path, max_claim_bytes);
  if (!bytes) return std::nullopt;
  std::istringstream words{std::string(bytes->begin(), bytes->end())};
  std::string kind;
  if (!(words >> kind) || kind != "for") return std::nullopt;
  Receivers receivers;
  for (std::string fingerprint; words >> kind >> fingerprint;) {
    if (!is_delivery_kind(kind) || !is_plain_id(fingerprint)) return std::nullopt;
    receivers[kind] = fingerprint;
  }
  return receivers;
}

bool has_its_end(const std::filesystem::path& file) {
  const Result<Bytes> bytes = read_replay_file(file);
  if (!bytes) return false;
  const Result<Replay> replay = load_replay(*bytes);
  return replay && replay->end;
}

}  // namespace

// Each cover is asked about before the one that takes over from it, so none is missed in between.
ReplayState ReplayLedger::state(const std::string& id) const {
  const bool claimed = may_exist(folder_.claim(id));
  if (is_locked(folder_.replay(id))) return ReplayState::live;
  if (claimed) return has_its_end(folder_.replay(id)) ? ReplayState::sealed : ReplayState::live;
  for (const std::string_view kind : delivery_kinds) {
    // An operator may move it back at any moment.
    for (const auto& place : {folder_.outbox(), folder_.abandoned(), folder_.outbox()}) {
      if (may_exist(place / delivery_name(id, kind))) return ReplayState::sealed;
    }
  }
  return ReplayState::delivered;
}

bool ReplayLedger::purge(const std::string& id) const {
  return state(id) == ReplayState::delivered && ::unlink(folder_.replay(id).c_str()) == 0;
}

std::error_code ReplayLedger::claim(const std::string& id) {
  if (const std::error_code error = folder_.prepare()) return error;
  Descriptor lock = create_locked(folder_.claim(id), claim_text(receivers_));
  if (!lock) return last_system_error();
  hold(id, {std::move(lock), receivers_});
  return {};
}

bool ReplayLedger::adopt(const std::string& id) {
  const std::filesystem::path path = folder_.claim(id);
  Descriptor lock(path, O_WRONLY | O_NONBLOCK);
  // Its server may have released it between the opening and the locking.
  if (!lock || !lock.try_lock() || !may_exist(path)) return false;
  Receivers receivers = read_claim(path).value_or(receivers_);
  std::erase_if(receivers, [&](const auto& receiver) {
    std::error_code unknown;
    return exists(folder_.outbox() / delivery_name(id, receiver.first), unknown);
  });
  hold(id, {std::move(lock), std::move(receivers)});
  return true;
}

void ReplayLedger::hold(const std::string& id, Claim claim) {
  const std::lock_guard lock(mutex_);
  claims_.try_emplace(id, std::move(claim));
}

void ReplayLedger::disown(const std::string& id) {
  std::unique_lock lock(mutex_);
  const auto closed_after_unlocking = claims_.extract(id);
  lock.unlock();
}

bool ReplayLedger::release(const std::string& id) {
  if (::unlink(folder_.claim(id).c_str()) != 0 && errno != ENOENT) return false;
  disown(id);
  return true;
}

bool ReplayLedger::is_claimed_by_another(const std::string& id) const {
  if (const std::lock_guard lock(mutex_); claims_.contains(id)) return false;
  return may_exist(folder_.claim(id));
}

Receivers ReplayLedger::receivers_of(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = claims_.find(id);
  return found == claims_.end() ? receivers_ : found->second.receivers;
}

}  // namespace pitwall

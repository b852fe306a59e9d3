#include "server/delivery/outbox_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "protocol/sha256.hpp"
#include "server/base/files.hpp"
#include "server/base/wall_clock.hpp"
#include "server/config/secrets.hpp"

namespace pitwall {
namespace {

constexpr std::size_t fingerprint_digits = 4;
/// In the label of a delivery that no process has taken.
constexpr const char* no_process = "none";
/// In the label of an abandoned one.
constexpr const char* given_up = "abandoned";

std::int64_t written_ms(const std::filesystem::path& file) {
  struct stat facts{};
  return stat(file.c_str(), &facts) == 0 ? 1000 * facts.st_mtim.tv_sec : unix_ms();
}

/// Without its dot.
std::string last_part_of(const std::filesystem::path& name) {
  return name.has_extension() ? name.extension().string().substr(1) : "";
}

Error outbox_error(const std::filesystem::path& path, std::error_code error = last_system_error()) {
  return {path.string(), "cannot write: " + error.message()};
}

bool has_same_url(std::string_view one, std::string_view other) {
  return one.starts_with(other.substr(0, fingerprint_digits));
}

}  // namespace

std::string fingerprint_receiver(std::string_view url, std::string_view credential) {
  const auto digits = [](std::string_view text) {
    return to_hex(sha256(Bytes(text.begin(), text.end()))).substr(0, fingerprint_digits);
  };
  if (!credential.empty()) return digits(url) + digits(credential);
  const std::string place = digits(url.substr(0, url.find('?')));
  return place + place;
}

bool is_same_receiver(std::string_view one, std::string_view other) {
  return has_same_url(one, other) ||
         one.ends_with(other.substr(std::min(other.size(), fingerprint_digits)));
}

OutboxFolder::OutboxFolder(std::shared_ptr<const ReplayLedger> ledger, Receivers receivers)
    : ledger_(std::move(ledger)),
      folder_(ledger_->folder()),
      receivers_(std::move(receivers)),
      process_(random_hex(8)) {}

OutboxFolder::~OutboxFolder() {
  if (lock_) ::unlink(lock_of(process_).c_str());
}

std::filesystem::path OutboxFolder::path_of(const Delivery& delivery) const {
  return folder_.outbox() / delivery_name(delivery.match_id, delivery.kind);
}

std::filesystem::path OutboxFolder::lock_of(const std::string& process) const {
  return folder_.claims() / (process + ".lock");
}

std::filesystem::path OutboxFolder::label_of(const Delivery& delivery, const std::string& receiver,
                                             const std::string& process) const {
  return folder_.claims() / fmt::format("{}.{}.{}", delivery_name(delivery.match_id, delivery.kind),
                                        receiver, process);
}

std::filesystem::path OutboxFolder::own_label(const Delivery& delivery) const {
  return label_of(delivery, receivers_.at(delivery.kind), process_);
}

MaybeError OutboxFolder::hold_lock() {
  const std::filesystem::path path = lock_of(process_);
  if (lock_ && may_exist(path)) return std::nullopt;
  Descriptor made = create_locked(path);
  if (!made) return outbox_error(path);
  lock_ = std::move(made);
  return std::nullopt;
}

MaybeError OutboxFolder::file(const Delivery& delivery) {
  if (MaybeError error = hold_lock()) return error;
  return store(delivery, own_label(delivery));
}

MaybeError OutboxFolder::file_for(const Delivery& delivery, const std::string& receiver) {
  return store(delivery, label_of(delivery, receiver, no_process));
}

/// The label comes first and goes last, so that no other server sees the file without it.
MaybeError OutboxFolder::store(const Delivery& delivery, const std::filesystem::path& label) {
  if (const Descriptor made(label, O_WRONLY | O_CREAT); !made) return outbox_error(label);
  std::error_code told_by_the_write;
  create_directory(folder_.outbox(), told_by_the_write);
  if (MaybeError error = write_file(path_of(delivery), delivery.body)) return error;
  for (const std::filesystem::path& folder : {folder_.claims(), folder_.outbox()}) {
    if (const std::error_code error = Disk().sync_folder(folder))
      return outbox_error(folder, error);
  }
  return std::nullopt;
}

void OutboxFolder::remove(const Delivery& delivery) {
  if (::unlink(path_of(delivery).c_str()) == 0 || errno == ENOENT) {
    ::unlink(own_label(delivery).c_str());
  }
}

MaybeError OutboxFolder::abandon(const Delivery& delivery) {
  const std::filesystem::path from = path_of(delivery);
  const std::filesystem::path to = folder_.abandoned() / from.filename();
  std::error_code error;
  create_directories(folder_.abandoned(), error);
  if (!error) rename(from, to, error);
  if (error == std::errc::no_such_file_or_directory) {
    if (MaybeError unwritten = write_file(to, delivery.body)) return unwritten;
  } else if (error) {
    return outbox_error(to, error);
  }
  std::error_code had_no_label;
  rename(own_label(delivery), label_of(delivery, receivers_.at(delivery.kind), given_up),
         had_no_label);
  return std::nullopt;
}

std::map<std::string, OutboxFolder::Label> OutboxFolder::read_labels() const {
  std::map<std::string, Label> labels;
  std::map<std::string, bool> running{{process_, true}};
  for (const std::filesystem::path& path : paths_in(folder_.claims())) {
    if (path.extension() == ".lock" && !is_locked(path)) ::unlink(path.c_str());
    const std::filesystem::path file = path.stem().stem();
    if (!is_delivery_kind(last_part_of(file))) continue;
    const auto [process, first] = running.try_emplace(last_part_of(path));
    if (first) process->second = is_locked(lock_of(process->first));
    Label& label = labels[file];
    if (label.has_sender) continue;
    label = {path, last_part_of(path.stem()), process->second, process->first == given_up};
  }
  return labels;
}

OutboxFolder::Leftovers OutboxFolder::take_over() {
  // One server at a time, so that no file is taken twice. The other's next call will do.
  const Descriptor turn(folder_.outbox(), O_RDONLY | O_DIRECTORY);
  if (turn && !turn.try_lock()) return {};
  Leftovers leftovers;
  const std::vector<std::filesystem::path> files = paths_in(folder_.outbox());
  std::map<std::string, Label> labels = read_labels();
  for (const std::filesystem::path& file : files) {
    const auto label = labels.extract(file.filename());
    consider(file, label ? &label.mapped() : nullptr, leftovers);
  }
  remove_stale(labels);
  is_starting_ = is_starting_ && !leftovers.errors.empty();
  return leftovers;
}

void OutboxFolder::consider(const std::filesystem::path& file, const Label* label,
                            Leftovers& leftovers) {
  Delivery delivery{file.stem(), last_part_of(file)};
  if (!is_delivery_kind(delivery.kind) || !is_plain_id(delivery.match_id)) return;
  if (label != nullptr && label->has_sender) return;
  if (!is_starting_ && (label == nullptr || label->abandoned)) return;
  if (!is_for_this_server(delivery.kind, label)) {
    ++leftovers.for_others;
    return;
  }
  // Its replay may lack an end until somebody adopts the claim.
  if (ledger_->is_claimed_by_another(delivery.match_id)) return;
  const auto body = read_file(file);
  if (const MaybeError error = body ? relabel(delivery, label) : MaybeError(body.error())) {
    if (may_exist(file)) leftovers.errors.push_back(*error);
    return;
  }
  delivery.body.assign(body->begin(), body->end());
  delivery.made_ms = written_ms(file);
  leftovers.taken.push_back(std::move(delivery));
}

bool OutboxFolder::is_for_this_server(const std::string& kind, const Label* label) const {
  const auto own = receivers_.find(kind);
  if (own == receivers_.end()) return false;
  if (label == nullptr) return true;
  return is_starting_ ? is_same_receiver(own->second, label->receiver)
                      : has_same_url(own->second, label->receiver);
}

MaybeError OutboxFolder::relabel(const Delivery& delivery, const Label* label) {
  if (MaybeError error = hold_lock()) return error;
  const std::filesystem::path own = own_label(delivery);
  const bool made = label != nullptr ? ::rename(label->path.c_str(), own.c_str()) == 0
                                     : static_cast<bool>(Descriptor(own, O_WRONLY | O_CREAT));
  return made ? MaybeError() : outbox_error(own);
}

/// A label outlives its file if a server is killed in between, or an operator deletes the file.
void OutboxFolder::remove_stale(const std::map<std::string, Label>& labels) const {
  for (const auto& [name, label] : labels) {
    const std::string id = std::filesystem::path(name).stem();
    if (label.has_sender || ledger_->state(id) != ReplayState::delivered) continue;
    ::unlink(label.path.c_str());
  }
}

}  // namespace pitwall

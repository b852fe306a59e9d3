#pragma once

#include "server/storage/replay_ledger.hpp"

namespace pitwall {

/// A webhook or an upload that is owed for a match.
struct Delivery {
  std::string match_id;
  std::string kind;
  std::string body;  ///< Empty for an upload.
  std::int64_t made_ms = 0;
  unsigned failures = 0;
};

/// A few digits each from a receiver's URL and its credential: enough to know it again, and too few
/// to confirm a guess at a secret. With no credential, the URL's query is taken for one that
/// expires, and only the rest of the URL counts.
std::string fingerprint_receiver(std::string_view url, std::string_view credential);
/// Whether they share the URL or the credential, so that an operator can change either.
bool is_same_receiver(std::string_view one, std::string_view other);

/// The files in `outbox`, which several servers may share. Each has a label, an empty file
/// `ID.KIND.RECEIVER.PROCESS` among the claims, that says who is to get it and which process sends
/// it. That process holds the lock on `PROCESS.lock` while it runs. Labels are all name, so a full
/// disk takes them too. Each call waits for the disk; make them from one thread.
class OutboxFolder {
 public:
  /// `receivers` are this server's.
  OutboxFolder(std::shared_ptr<const ReplayLedger> ledger, Receivers receivers);
  ~OutboxFolder();

  /// Stores a delivery that this process sends.
  MaybeError file(const Delivery& delivery);
  /// Stores one for whichever server has that receiver.
  MaybeError file_for(const Delivery& delivery, const std::string& receiver);
  void remove(const Delivery& delivery);
  /// Moves it to `abandoned`, whether or not it could be filed before. It keeps its receiver.
  MaybeError abandon(const Delivery& delivery);

  struct Leftovers {
    std::vector<Delivery> taken;  ///< This process sends them from now on.
    std::size_t for_others = 0;   ///< No process sends them, and their receiver is not this one's.
    std::vector<Error> errors;
  };
  /// Takes over what stopped servers left for this one's URLs. An operator restarts a server to
  /// correct a URL or to send something again, so the first call also takes what was left for its
  /// credentials, what was moved back from `abandoned`, and the files that have no label.
  Leftovers take_over();

 private:
  struct Label {
    std::filesystem::path path;
    std::string receiver;
    bool has_sender = false;  ///< Its process runs.
    bool abandoned = false;
  };

  [[nodiscard]] std::filesystem::path path_of(const Delivery& delivery) const;
  [[nodiscard]] std::filesystem::path lock_of(const std::string& process) const;
  [[nodiscard]] std::filesystem::path label_of(const Delivery& delivery,
                                               const std::string& receiver,
                                               const std::string& process) const;
  [[nodiscard]] std::filesystem::path own_label(const Delivery& delivery) const;
  MaybeError store(const Delivery& delivery, const std::filesystem::path& label);
  MaybeError hold_lock();
  /// By the name of the delivery's file. It also clears away the locks of stopped processes.
  [[nodiscard]] std::map<std::string, Label> read_labels() const;
  void consider(const std::filesystem::path& file, const Label* label, Leftovers& leftovers);
  [[nodiscard]] bool is_for_this_server(const std::string& kind, const Label* label) const;
  MaybeError relabel(const Delivery& delivery, const Label* label);
  void remove_stale(const std::map<std::string, Label>& labels) const;

  const std::shared_ptr<const ReplayLedger> ledger_;
  const ReplayFolder& folder_;
  const Receivers receivers_;
  const std::string process_;
  Descriptor lock_;
  bool is_starting_ = true;
};

}  // namespace pitwall

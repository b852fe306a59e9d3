#pragma once

#include "protocol/journal.hpp"
#include "server/storage/replay_folder.hpp"

// A live match's files, and what a folder remembers of moves. Every call waits for the disk.
namespace pitwall {

/// A file that is missing is empty. While the match runs, the journal still covers the replay.
Result<MatchFiles> read_match_files(const ReplayFolder& folder, const std::string& id);
/// Puts them on the disk itself.
std::error_code store_match_files(const ReplayFolder& folder, const std::string& id,
                                  const MatchFiles& files);
/// Puts the journal on the disk itself.
std::error_code sync_journal(const ReplayFolder& folder, const std::string& id);
/// Cuts the journal's two files to these sizes, and appends the record.
std::error_code extend_journal(const ReplayFolder& folder, const std::string& id,
                               std::size_t lobby_size, std::size_t inputs_size,
                               const JournalRecord& record);
void remove_journal(const ReplayFolder& folder, const std::string& id);

/// The marks in `.moves/`, by which a move that is tried again happens once.
class MoveMarks {
 public:
  explicit MoveMarks(const ReplayFolder& folder) : root_(folder.moves()) {}

  /// Tells this folder from every other, whichever server uses it. It is made if it is missing.
  [[nodiscard]] Result<std::string> folder_id() const;

  [[nodiscard]] bool has_arrived(const std::string& id, std::uint32_t move) const;
  [[nodiscard]] std::error_code mark_arrived(const std::string& id, std::uint32_t move) const;
  /// The target has it. Whatever else the folder holds of it is to be deleted.
  [[nodiscard]] std::error_code mark_departed(const std::string& id, const JournalStop& stop) const;
  void forget_departure(const std::string& id) const;
  [[nodiscard]] std::vector<std::pair<std::string, JournalStop>> departures() const;
  /// Deletes the marks that are a week old.
  void purge() const;

 private:
  [[nodiscard]] std::error_code store(const std::string& name, ByteView bytes) const;

  std::filesystem::path root_;
};

}  // namespace pitwall

#include "server/hosting/desync_folder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pitwall/protocol/snapshot_codec.hpp"
#include "server/base/files.hpp"

namespace pitwall {
namespace {

constexpr std::string_view client_state_ending = ".client.snapshot";
constexpr std::string_view server_state_ending = ".server.snapshot";

void remove_oldest_pairs(const std::filesystem::path& folder, std::size_t kept) {
  std::error_code ignored;
  std::vector<std::pair<std::filesystem::file_time_type, std::string>> stems;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path();
    if (!name.ends_with(client_state_ending)) continue;
    stems.emplace_back(entry.last_write_time(ignored),
                       name.substr(0, name.size() - client_state_ending.size()));
  }
  std::ranges::sort(stems, std::greater());
  for (std::size_t i = kept; i < stems.size(); ++i) {
    for (const std::string_view ending : {server_state_ending, client_state_ending}) {
      std::filesystem::remove(stems[i].second + std::string(ending), ignored);
    }
  }
}

}  // namespace

Result<std::filesystem::path> keep_parted_states(const std::filesystem::path& folder,
                                                 const std::string& match_id,
                                                 const PartedStates& states,
                                                 std::size_t most_pairs) {
  if (const Result<Snapshot> claimed = decode_snapshot(states.client); !claimed) {
    return claimed.error().within("the client's state");
  }
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  remove_oldest_pairs(folder, most_pairs - 1);
  const std::string stem =
      folder / fmt::format("{}.seat-{}.frame-{}", match_id, states.seat, states.frame);
  if (MaybeError error = write_file(stem + std::string(client_state_ending), states.client))
    return *error;
  if (MaybeError error = write_file(stem + std::string(server_state_ending), states.server))
    return *error;
  return std::filesystem::path(stem);
}

}  // namespace pitwall

#include "pitwall/sim/race.hpp"

namespace pitwall {

std::string_view status_name(RacerStatus status) {
  constexpr auto names =
      std::to_array<std::string_view>({"running", "finished", "disabled", "quit"});
  return names[static_cast<std::size_t>(status)];
}

}  // namespace pitwall

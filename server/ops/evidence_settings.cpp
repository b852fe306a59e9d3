#include "server/ops/settings.hpp"

namespace pitwall {

std::vector<Setting> evidence_settings() {
  return {
      checked_setting("replays", &Config::replays, "DIR", "Where each match is recorded",
                      must_be_given),
  };
}

}  // namespace pitwall

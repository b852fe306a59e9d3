#pragma once

#include "pitwall/sim/rules.hpp"
#include "sim/dynamics/config_fields.hpp"

namespace pitwall {

/// What a snapshot must share with a race: every rule, so that a restore can name one that differs.
std::vector<ConfigField> race_rule_config(Rules rules);

/// The same for a scene, which has only skills, damage and contact.
std::vector<ConfigField> scene_rule_config(Rules rules);

}  // namespace pitwall

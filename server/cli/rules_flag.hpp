#pragma once

#include "server/cli/command.hpp"
#include "server/content/content.hpp"

namespace pitwall::cli {

/// `--rules`, as every command that takes it reads it.
class RulesFlag {
 public:
  void declare(Flags& flags) {
    flags.text("--rules", "RULES", name_, "battle, open, classic or a .rules.json file [battle]");
  }

  [[nodiscard]] bool given() const { return name_.has_value(); }
  [[nodiscard]] std::string name() const { return name_.value_or(std::string(default_rules)); }

  /// Prints the file's warnings. Throws `Failure`.
  [[nodiscard]] Rules load(Console& console) const {
    Warnings warnings;
    Rules rules = or_fail(load_rules(name(), {}, &warnings));
    console.warn(warnings);
    return rules;
  }

 private:
  std::optional<std::string> name_;
};

}  // namespace pitwall::cli

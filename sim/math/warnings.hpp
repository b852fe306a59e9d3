#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "pitwall/sim/result.hpp"

namespace pitwall {

/// One warning for each cause, at the first field that has it. It says how far the cause extends.
inline std::vector<Error> one_for_each_cause(const std::vector<Error>& warnings) {
  struct Extent {
    std::set<std::string> fields;
    std::string last;
  };
  std::map<std::string, Extent> extents;
  std::vector<Error> merged;
  for (const Error& warning : warnings) {
    Extent& extent = extents[warning.cause];
    if (extent.fields.empty()) merged.push_back(warning);
    if (extent.fields.insert(warning.field).second) extent.last = warning.field;
  }
  for (Error& warning : merged) {
    auto& [fields, last] = extents[warning.cause];
    if (fields.size() == 1) continue;
    // A file is named once.
    const std::string file = warning.field.substr(0, warning.field.find(": ")) + ": ";
    if (last.starts_with(file)) last.erase(0, file.size());
    warning.cause += " (in " + std::to_string(fields.size()) + " places, up to " + last + ")";
  }
  return merged;
}

}  // namespace pitwall

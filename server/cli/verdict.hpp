#pragma once

#include "pitwall/client/verifier.hpp"
#include "server/cli/command.hpp"

namespace pitwall::cli {

/// A file that cannot be read is `unusable`.
Verification verify_file(const std::string& path);
/// One line for people.
std::string describe_verdict(const std::string& path, const Verification& verification);
Exit exit_for(Verdict verdict);

}  // namespace pitwall::cli

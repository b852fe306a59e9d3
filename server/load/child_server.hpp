#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>

#include "server/base/url.hpp"

namespace pitwall {

/// `pitwall serve` on loopback, as a process of its own so that its CPU time and memory are its
/// own. It takes every match, reads no setting of the caller's, and leaves no file behind.
class ChildServer {
 public:
  /// It gets `cores` of this process's cores, or all for 0. This thread moves to any that are left.
  static Result<std::unique_ptr<ChildServer>> start(unsigned cores, const std::string& content);
  ~ChildServer();

  [[nodiscard]] const Url& admin() const { return admin_; }

 private:
  ChildServer() = default;

  pid_t id_ = -1;
  std::filesystem::path folder_;
  Url admin_;
};

}  // namespace pitwall

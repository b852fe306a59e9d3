#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace pitwall {

/// Counts open connections by where they come from. Loopback is exempt, and an IPv6 network of 64
/// bits counts as one address, since one host may have all of it. Thread-safe.
class Crowd : public std::enable_shared_from_this<Crowd> {
 public:
  /// How many past the limit may be hearing so at once. More are closed without a word.
  static constexpr std::size_t refusals_at_once = 8;

  struct Place {
    std::shared_ptr<void> held;  ///< The connection counts while this lives.
    std::optional<std::string> refusal;
  };

  /// A limit of 0 is none.
  explicit Crowd(std::size_t limit) : limit_(limit) {}

  /// `host` is an IP address.
  std::optional<Place> enter(const std::string& host);

 private:
  void leave(const std::string& network, bool refused);

  struct Count {
    std::size_t admitted = 0;
    std::size_t refused = 0;
  };

  const std::size_t limit_;
  std::mutex mutex_;
  std::map<std::string, Count> counts_;
};

}  // namespace pitwall

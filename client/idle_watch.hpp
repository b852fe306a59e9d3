#pragma once

#include <optional>

namespace pitwall {

/// Says when to send a `KeepAlive` on a stream where neither side has anything else to say. Proxies
/// cut an idle stream, and only a question shows that one is dead.
class IdleWatch {
 public:
  void hear(double now_s) {
    heard_s_ = now_s;
    asked_s_.reset();
  }

  /// True once in each silence, when that has lasted for `period_s`.
  bool ask(double now_s, double period_s) {
    if (asked_s_ || now_s - heard_s_ < period_s) return false;
    asked_s_ = now_s;
    return true;
  }

  /// Counted from the question, so that a host which slept does not blame the server.
  [[nodiscard]] double unanswered_s(double now_s) const { return now_s - asked_s_.value_or(now_s); }

 private:
  double heard_s_ = 0;
  std::optional<double> asked_s_;
};

}  // namespace pitwall

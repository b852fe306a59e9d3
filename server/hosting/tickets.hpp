#pragma once

#include <variant>

#include "protocol/message.hpp"

namespace pitwall {

/// What a ticket says.
struct Claim {
  std::string match_id;
  std::optional<std::uint8_t> seat;  ///< Empty for a spectator.
  std::int64_t expires_ms = 0;       ///< Unix time.
  bool operator==(const Claim&) const = default;
};

/// Signs tickets, and checks them. Its key is its own and is never stored, since no match outlives
/// its process: so there is nothing to configure, rotate or leak.
class TicketSigner {
 public:
  TicketSigner();

  [[nodiscard]] std::string issue(const Claim& claim) const;
  /// The rejection never repeats the ticket.
  [[nodiscard]] std::variant<Claim, Rejection> check(std::string_view ticket,
                                                     std::int64_t now_ms) const;

 private:
  [[nodiscard]] std::string signature_of(std::string_view text) const;

  std::string key_;
};

}  // namespace pitwall

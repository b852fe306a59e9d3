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

/// Begins the ticket that takes a seat again. Unlike the first one, it lasts as long as the match.
inline constexpr std::string_view rejoin_prefix = "rejoin.";
/// Before the id of an open match, it makes a ticket for any free seat there.
inline constexpr std::string_view join_prefix = "join.";

/// The match that a ticket of any kind names. Nothing vouches for it.
std::string match_of_ticket(std::string_view ticket);

/// Signs tickets, and checks them. Each match has a key of its own, which moves with it.
class TicketSigner {
 public:
  explicit TicketSigner(std::string key) : key_(std::move(key)) {}

  /// From a server's signer, that of a match which begins there.
  [[nodiscard]] TicketSigner for_match(const std::string& id) const;
  [[nodiscard]] const std::string& key() const { return key_; }
  /// A secret for another purpose, which tells nothing of the key.
  [[nodiscard]] Digest derive(std::string_view purpose) const;

  struct Sitting {
    std::uint8_t seat = 0;
    std::int64_t serial = 0;  ///< Above 0, and higher for each who sits down there.
  };
  [[nodiscard]] std::string issue_rejoin(const std::string& match_id, Sitting sitting) const;
  /// Empty unless it is such a ticket, and no later one is known for its seat. A match that was
  /// restored may not know of the latest.
  [[nodiscard]] std::optional<Sitting> check_rejoin(std::string_view ticket,
                                                    std::span<const std::int64_t> serials) const;

  [[nodiscard]] std::string issue(const Claim& claim) const;
  /// The rejection never repeats the ticket.
  [[nodiscard]] std::variant<Claim, Rejection> check(std::string_view ticket,
                                                     std::int64_t now_ms) const;

 private:
  [[nodiscard]] std::string signature_of(std::string_view text) const;

  std::string key_;
};

}  // namespace pitwall

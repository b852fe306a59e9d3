#include "server/hosting/tickets.hpp"

#include <fmt/core.h>

#include "server/base/numbers.hpp"
#include "server/config/secrets.hpp"
#include "server/transport/stream.hpp"

// A ticket is MATCH.SEAT.EXPIRY.SIGNATURE, and a spectator's seat is `watch`.
namespace pitwall {
namespace {

constexpr std::size_t ticket_signature_bytes = 16;

/// Takes the last field off `text`.
std::string_view pop_ticket_field(std::string_view& text) {
  const std::size_t dot = text.rfind('.');
  const std::string_view field = text.substr(dot + 1);
  text = text.substr(0, dot == std::string_view::npos ? 0 : dot);
  return field;
}

}  // namespace

TicketSigner::TicketSigner() : key_(random_hex(32)) {}

std::string TicketSigner::issue(const Claim& claim) const {
  const std::string text =
      fmt::format("{}.{}.{}", claim.match_id, claim.seat ? std::to_string(*claim.seat) : "watch",
                  claim.expires_ms);
  return text + '.' + signature_of(text);
}

std::variant<Claim, Rejection> TicketSigner::check(std::string_view ticket,
                                                   std::int64_t now_ms) const {
  const std::string_view signature = pop_ticket_field(ticket);
  if (!same_secret(signature_of(ticket), signature)) {
    return Rejection{"ticket", "this server did not issue this ticket"};
  }
  Claim claim;
  claim.expires_ms = parse_number<std::int64_t>(pop_ticket_field(ticket)).value_or(0);
  claim.seat = parse_number<std::uint8_t>(pop_ticket_field(ticket));
  claim.match_id = ticket;
  if (now_ms < claim.expires_ms) return claim;
  return Rejection{"ticket_expired", fmt::format("this ticket expired {:.1f} s ago",
                                                 1e-3 * double(now_ms - claim.expires_ms))};
}

std::string TicketSigner::signature_of(std::string_view text) const {
  const Digest mac = hmac_sha256(bytes_in(key_), text);
  return to_hex(ByteView(mac).first(ticket_signature_bytes));
}

}  // namespace pitwall

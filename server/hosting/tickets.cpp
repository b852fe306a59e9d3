#include "server/hosting/tickets.hpp"

#include <fmt/core.h>

#include "server/base/numbers.hpp"
#include "server/config/secrets.hpp"
#include "server/transport/stream.hpp"

// A ticket is MATCH.SEAT.EXPIRY.SIGNATURE, and a spectator's seat is `watch`. One to rejoin with is
// rejoin.MATCH.SEAT.SERIAL.SIGNATURE.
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

std::string match_of_ticket(std::string_view ticket) {
  for (const std::string_view prefix : {rejoin_prefix, join_prefix}) {
    if (ticket.starts_with(prefix)) ticket.remove_prefix(prefix.size());
  }
  return std::string(ticket.substr(0, ticket.find('.')));
}

TicketSigner TicketSigner::for_match(const std::string& id) const {
  return TicketSigner(to_hex(derive("match " + id)));
}

// No ticket has a line break.
Digest TicketSigner::derive(std::string_view purpose) const {
  return hmac_sha256(bytes_in(key_), fmt::format("\n{}", purpose));
}

std::string TicketSigner::issue_rejoin(const std::string& match_id, Sitting sitting) const {
  return issue({std::string(rejoin_prefix) + match_id, sitting.seat, sitting.serial});
}

std::optional<TicketSigner::Sitting> TicketSigner::check_rejoin(
    std::string_view ticket, std::span<const std::int64_t> serials) const {
  if (!ticket.starts_with(rejoin_prefix)) return std::nullopt;
  const std::variant<Claim, Rejection> checked = check(ticket, 0);
  const auto* claim = std::get_if<Claim>(&checked);
  if (claim == nullptr || !claim->seat) return std::nullopt;
  if (*claim->seat < serials.size() && claim->expires_ms < serials[*claim->seat])
    return std::nullopt;
  return Sitting{*claim->seat, claim->expires_ms};
}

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

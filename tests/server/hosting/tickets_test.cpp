#include "server/hosting/tickets.hpp"

#include <catch2/catch.hpp>

namespace pitwall {
namespace {

TEST_CASE("A ticket gives back its claim until it expires and no edit of it passes") {
  const TicketSigner signer;
  const Claim claim{"0123abcd", GENERATE(std::optional<std::uint8_t>(), 0, 7), 5000};
  const std::string ticket = signer.issue(claim);
  CHECK(std::get<Claim>(signer.check(ticket, 4999)) == claim);
  CHECK(std::get<Rejection>(signer.check(ticket, 5000)).reason == "ticket_expired");
  CHECK(std::get<Rejection>(TicketSigner().check(ticket, 0)).reason == "ticket");
  for (std::size_t at = 0; at < ticket.size(); ++at) {
    std::string edited = ticket;
    edited[at] ^= 1;
    for (const std::string& bad : {edited, ticket.substr(0, at), ticket.substr(at + 1)}) {
      CHECK(std::holds_alternative<Rejection>(signer.check(bad, 0)));
    }
  }
}

}  // namespace
}  // namespace pitwall

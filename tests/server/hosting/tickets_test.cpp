#include "server/hosting/tickets.hpp"

#include <catch2/catch.hpp>

namespace pitwall {
namespace {

TEST_CASE("A ticket gives back its claim until it expires and no edit of it passes") {
  const TicketSigner signer("one key");
  const Claim claim{"0123abcd", GENERATE(std::optional<std::uint8_t>(), 0, 7), 5000};
  const std::string ticket = signer.issue(claim);
  CHECK(std::get<Claim>(signer.check(ticket, 4999)) == claim);
  CHECK(std::get<Rejection>(signer.check(ticket, 5000)).reason == "ticket_expired");
  CHECK(std::get<Rejection>(signer.for_match("0123abcd").check(ticket, 0)).reason == "ticket");
  for (std::size_t at = 0; at < ticket.size(); ++at) {
    std::string edited = ticket;
    edited[at] ^= 1;
    for (const std::string& bad : {edited, ticket.substr(0, at), ticket.substr(at + 1)}) {
      CHECK(std::holds_alternative<Rejection>(signer.check(bad, 0)));
    }
  }
}

TEST_CASE("A ticket to rejoin with is good until a later one is known for its seat") {
  const TicketSigner signer("one key");
  const std::string ticket = signer.issue_rejoin("0123abcd", {1, 500});
  CHECK(match_of_ticket(ticket) == "0123abcd");
  using Serials = std::vector<std::int64_t>;
  CHECK(signer.check_rejoin(ticket, Serials{900, 500}).value().seat == 1);
  CHECK(signer.check_rejoin(ticket, Serials{0, 0}).value().serial == 500);
  CHECK_FALSE(signer.check_rejoin(ticket, Serials{0, 501}));
  CHECK_FALSE(TicketSigner("another").check_rejoin(ticket, {}));
  CHECK_FALSE(signer.check_rejoin(signer.issue({"0123abcd", 1, 500}), {}));
  CHECK_FALSE(signer.check_rejoin("rejoin." + signer.issue({"0123abcd", 1, 500}), {}));
}

}  // namespace
}  // namespace pitwall

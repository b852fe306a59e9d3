#include "protocol/handshake.hpp"

#include <algorithm>

#include "sim/offered_constants.hpp"

namespace pitwall {
namespace {

// A rejection repeats the client's words, and must still fit one message.
constexpr std::size_t max_listed_mismatches = 256;
constexpr std::size_t max_described_mismatches = 8;
constexpr std::size_t max_constant_name = 64;

Rejection refuse_constants(std::vector<ConstantMismatch> mismatches) {
  const std::size_t total = mismatches.size();
  mismatches.resize(std::min(total, max_listed_mismatches));
  std::string detail;
  for (std::size_t i = 0; i < mismatches.size(); ++i) {
    auto& [name, server, client] = mismatches[i];
    name.resize(std::min(name.size(), max_constant_name));
    if (i >= max_described_mismatches) continue;
    detail.append(i == 0 ? "" : "; ").append(name).append(" is ").append(server);
    detail.append(" on the server and ").append(client).append(" on the client");
  }
  if (total > max_described_mismatches) {
    detail += "; and " + std::to_string(total - max_described_mismatches) + " more";
  }
  return {"constants", detail, std::move(mismatches)};
}

Rejection refuse_version(const std::string& name, std::uint32_t server, const std::string& client) {
  Rejection rejection = refuse_constants({{name, std::to_string(server), client}});
  rejection.reason = "update_required";
  rejection.detail = "update required: " + rejection.detail;
  return rejection;
}

std::string offered_versions(std::span<const PhysicsOffer> offers) {
  std::string list;
  for (const PhysicsOffer& offer : offers.first(std::min<std::size_t>(offers.size(), 16))) {
    list += (list.empty() ? "" : ", ") + std::to_string(offer.physics_version);
  }
  return list.empty() ? "absent" : list;
}

}  // namespace

Hello make_hello() {
  return {.protocol_version = protocol_version,
          .offers = {{current_physics_version, offer_constants(current_physics_version)}}};
}

std::optional<Rejection> check_hello(const Hello& hello, std::uint32_t physics_version) {
  if (hello.protocol_version != protocol_version) {
    return refuse_version("protocol_version", protocol_version,
                          std::to_string(hello.protocol_version));
  }
  const auto offer =
      std::ranges::find(hello.offers, physics_version, &PhysicsOffer::physics_version);
  if (offer == hello.offers.end()) {
    return refuse_version("physics_version", physics_version, offered_versions(hello.offers));
  }
  std::vector<ConstantMismatch> mismatches = compare_constants(physics_version, offer->constants);
  if (mismatches.empty()) return std::nullopt;
  return refuse_constants(std::move(mismatches));
}

}  // namespace pitwall

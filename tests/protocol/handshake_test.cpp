#include "protocol/handshake.hpp"

#include <message_generated.h>

#include <cmath>

#include "sim/offered_constants.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

constexpr std::string_view order_policy = "PHYSICS_CONTACT_NORMAL_ORDER_POLICY";

std::optional<Rejection> answer_to(ByteView hello) {
  return check_hello(std::get<Hello>(samples::must(decode_message(hello))),
                     current_physics_version);
}

std::optional<Rejection> answer_to(const Hello& hello) { return answer_to(encode_message(hello)); }

/// As a client in another language builds it: with FlatBuffers' own handling of defaults.
Bytes foreign_hello(std::optional<double> policy) {
  flatbuffers::FlatBufferBuilder out;
  std::vector<flatbuffers::Offset<wire::Constant>> rows;
  for (const OfferedConstant& row : offer_constants(current_physics_version)) {
    rows.push_back(wire::CreateConstantDirect(out, row.name.c_str(),
                                              row.name == order_policy ? policy : row.value));
  }
  const std::vector offers{wire::CreatePhysicsOfferDirect(out, current_physics_version, &rows)};
  const auto hello = wire::CreateHelloDirect(out, protocol_version, &offers);
  wire::FinishSizePrefixedMessageBuffer(
      out, wire::CreateMessage(out, wire::MessageBody::Hello, hello.Union()));
  return {out.GetBufferPointer(), out.GetBufferPointer() + out.GetSize()};
}

TEST_CASE("This build's own hello is accepted") { CHECK_FALSE(answer_to(make_hello())); }

TEST_CASE("Each constant that differs by one bit or is left out is refused by name") {
  const Hello sound = make_hello();
  for (std::size_t i = 0; i < sound.offers.back().constants.size(); ++i) {
    Hello hello = sound;
    std::vector<OfferedConstant>& constants = hello.offers.back().constants;
    const std::string name = constants[i].name;
    constants[i].value = std::nextafter(constants[i].value, INFINITY);
    const Rejection differing = answer_to(hello).value();
    REQUIRE(differing.mismatches.size() == 1);
    CHECK(differing.mismatches[0].name == name);
    CHECK(differing.mismatches[0].ours != differing.mismatches[0].theirs);

    constants.erase(constants.begin() + static_cast<std::ptrdiff_t>(i));
    CHECK(answer_to(hello).value().detail ==
          name + " is " + differing.mismatches[0].ours + " on the server and absent on the client");
  }
}

TEST_CASE("A constant of 0, of -0 and without a value are three different things on the wire") {
  const auto seen_as = [](std::optional<double> policy) {
    return answer_to(foreign_hello(policy)).value().mismatches.at(0).theirs;
  };
  CHECK(seen_as(0.0) == "0");
  CHECK(seen_as(-0.0) == "-0");
  CHECK(seen_as(std::nullopt) == "absent");
  CHECK_FALSE(answer_to(foreign_hello(1.0)));
}

TEST_CASE("A Hello carries one table, which has the contact order policy") {
  const Hello hello = make_hello();
  REQUIRE(hello.offers.size() == 1);
  CHECK(hello.offers[0].physics_version == current_physics_version);
  CHECK(std::ranges::count(hello.offers[0].constants, order_policy, &OfferedConstant::name) == 1);
}

TEST_CASE("Another protocol or physics version is refused with both numbers") {
  Hello hello = make_hello();
  hello.offers.back().physics_version = 99;
  CHECK(answer_to(hello).value().reason == "update_required");
  CHECK(answer_to(hello).value().mismatches.at(0).name == "physics_version");
  CHECK(answer_to(hello).value().detail ==
        "update required: physics_version is 2 on the server and 99 on the client");
  hello.protocol_version = 0;
  CHECK(answer_to(hello).value().detail ==
        "update required: protocol_version is 2 on the server and 0 on the client");
}

TEST_CASE("A rejection fits one message however many long names the client invents") {
  Hello hello{.protocol_version = protocol_version, .offers = {{current_physics_version}}};
  for (int i = 0; i < 400; ++i) {
    hello.offers[0].constants.push_back({std::string(100, 'X') + std::to_string(i), -1.0 / 3});
  }
  CHECK(decode_message(encode_message(answer_to(hello).value())));
}

}  // namespace
}  // namespace pitwall

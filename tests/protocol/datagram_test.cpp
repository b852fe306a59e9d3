#include "protocol/datagram.hpp"

#include <sodium.h>

#include <catch2/catch.hpp>
#include <cstring>
#include <random>

#include "protocol/siphash.hpp"
#include "tests/protocol/race_messages.hpp"

namespace pitwall {
namespace {

const DatagramKey some_key{1, 2, 3};
const ClientDatagram from_client{0x0807060504030201, 9, 10, true, samples::full_inputs()};
const ServerDatagram from_server{9, samples::full_frames()};

TEST_CASE("Our SipHash agrees with libsodium's at every length") {
  std::mt19937 random(1);
  std::array<std::uint8_t, 16> key{};
  for (Bytes bytes; bytes.size() < 300; bytes.push_back(static_cast<std::uint8_t>(random()))) {
    for (std::uint8_t& byte : key) byte = static_cast<std::uint8_t>(random());
    std::uint64_t theirs = 0;
    crypto_shorthash_siphash24(reinterpret_cast<unsigned char*>(&theirs), bytes.data(),
                               bytes.size(), key.data());
    REQUIRE(siphash(key, bytes) == theirs);
  }
}

TEST_CASE("Datagrams have the bytes that the manual gives") {
  const auto without_tag = [](const Bytes& bytes) {
    return to_hex(ByteView(bytes).first(bytes.size() - 8));
  };
  CHECK(without_tag(seal_datagram(from_client, some_key)) ==
        "01"
        "0102030405060708"
        "09000000"
        "0a00000000000000"
        "01"  // The head;
        "03"
        "63"
        "65"
        "01"
        "046417"  // seat, frames and one input;
        "01"
        "0a2a00000000000000"  // one hash;
        "01"
        "ffffffff02000000ac02");  // a ping.
  CHECK(without_tag(seal_datagram(from_server, some_key)) ==
        "03"
        "09000000"
        "0a"
        "02"
        "05"  // The head, first, count and next sequence;
        "01"
        "01020320c801"  // one input;
        "01"
        "012a00000000000000"  // one hash;
        "01"
        "000101"  // one change of seat;
        "01"
        "0100000002030000000c0100000000");  // a pong.
  CHECK(without_tag(seal_datagram(ServerDatagram{9, std::uint64_t{10}}, some_key)) ==
        "02090000000a00000000000000");
}

TEST_CASE("A datagram opens only whole and unchanged and with its own key") {
  const Bytes up = seal_datagram(from_client, some_key);
  const Bytes down = seal_datagram(from_server, some_key);
  CHECK(open_client_datagram(up, some_key) == from_client);
  CHECK(open_server_datagram(down, some_key) == from_server);
  DatagramKey other = some_key;
  other.front() = other.back() = 99;
  const auto opens = [](ByteView bytes, const DatagramKey& key) {
    return open_client_datagram(bytes, key) || open_server_datagram(bytes, key);
  };
  for (const Bytes& sound : {up, down}) {
    CHECK_FALSE(opens(sound, other));
    for (std::size_t bit = 0; bit < 8 * sound.size(); ++bit) {
      Bytes changed = sound;
      changed[bit / 8] ^= 1 << bit % 8;
      REQUIRE_FALSE(opens(changed, some_key));
      REQUIRE_FALSE(opens(ByteView(sound).first(bit / 8), some_key));
    }
  }
  CHECK_FALSE(open_server_datagram(up, some_key));
  CHECK_FALSE(open_client_datagram(down, some_key));
}

}  // namespace
}  // namespace pitwall

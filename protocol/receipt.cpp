// A file of receipts holds them one after another, of any matches. Numbers are little-endian.
//
//   receipt = "PWRC" version:u8 id_size:u8 match_id setup[16] input hash:u64 public_key[32]
//             signature[64]
//   input   = frame:u32 asked_frame:u32 seat:u8 action:u8 skill:u8 effect:u8 arrived_frame:u32
//             arrived_ms:u16
//
// The signature is Ed25519 of all that precedes it, and `setup` is what `setup_digest` gives.
#include "protocol/receipt_format.hpp"
#include "protocol/replay_format.hpp"
#include "protocol/sha256.hpp"

namespace pitwall {
namespace {

constexpr std::string_view receipt_magic = "PWRC";
constexpr std::uint8_t receipt_version = 1;
constexpr std::size_t receipt_head_size = receipt_magic.size() + 2;
constexpr std::size_t receipt_fields_size = 16 + 18 + 8 + sizeof(PublicKey);

Result<SignedReceipt> take_receipt(ByteCursor& in) {
  const ByteView start = in.rest;
  if (start.size() < receipt_head_size) return Error{"", "is cut off"};
  if (!std::ranges::equal(in.take_bytes(receipt_magic.size()), receipt_magic)) {
    return Error{"", "is not a Pitwall receipt"};
  }
  if (const auto version = in.take<std::uint8_t>(); version != receipt_version) {
    return Error{"", "has version " + std::to_string(version) + ", which this build cannot read"};
  }
  const std::size_t id_size = in.take<std::uint8_t>();
  if (in.rest.size() < id_size + receipt_fields_size + sizeof(Signature)) {
    return Error{"", "is cut off"};
  }
  const ByteView id = in.take_bytes(id_size);
  // Braces are evaluated from left to right.
  const SignedReceipt taken{{{id.begin(), id.end()},
                             in.take_array<decltype(Receipt::setup)>(),
                             {in.take<std::uint32_t>(),
                              in.take<std::uint32_t>(),
                              {in.take<std::uint8_t>(), in.take<Action>(), in.take<Skill>()},
                              in.take<Effect>(),
                              InputArrival{in.take<std::uint32_t>(), in.take<std::uint16_t>()}},
                             in.take<std::uint64_t>()},
                            in.take_array<PublicKey>()};
  const ByteView message = start.first(start.size() - in.rest.size());
  if (!ed25519_verify(taken.signer, message, in.take_array<Signature>())) {
    return Error{"", "was changed: its signature does not hold"};
  }
  const RecordedInput& input = taken.receipt.input;
  if (input.input.action > Action::quit || input.input.skill > Skill::weapon ||
      input.effect > Effect::not_held) {
    return Error{"", "names an input that this build does not know"};
  }
  return taken;
}

}  // namespace

std::string key_id(const PublicKey& key) {
  const Digest digest = sha256(key);
  return to_hex(ByteView(digest).first(8));
}

std::array<std::uint8_t, 16> setup_digest(const MatchSetup& setup) {
  Bytes bytes;
  put(bytes, setup.physics_version);
  put(bytes, setup.seed);
  put(bytes, setup.laps);
  put(bytes, setup.rounds);
  put_all(bytes, setup.track.id);
  for (const SeatSetup& seat : setup.seats) {
    put_all(bytes, seat.car.id);
    put(bytes, static_cast<std::uint32_t>(seat.player_id.size()));
    put_all(bytes, seat.player_id);
  }
  if (setup.rules) put_all(bytes, setup.rules->id);
  put_all(bytes, setup.grid);
  const Digest digest = sha256(bytes);
  return ByteCursor{digest}.take_array<std::array<std::uint8_t, 16>>();
}

Bytes receipt_message(const Receipt& receipt, const PublicKey& signer) {
  const std::string_view id = std::string_view(receipt.match_id).substr(0, UINT8_MAX);
  Bytes bytes;
  bytes.reserve(receipt_head_size + id.size() + receipt_fields_size + sizeof(Signature));
  put_all(bytes, receipt_magic);
  put(bytes, receipt_version);
  put(bytes, static_cast<std::uint8_t>(id.size()));
  put_all(bytes, id);
  put_all(bytes, receipt.setup);
  replay_format::put_input(bytes, receipt.input);
  put(bytes, receipt.hash);
  put_all(bytes, signer);
  return bytes;
}

Result<std::vector<SignedReceipt>> read_receipts(ByteView file) {
  std::vector<SignedReceipt> receipts;
  for (ByteCursor in{file}; !in.rest.empty();) {
    Result<SignedReceipt> next = take_receipt(in);
    if (!next) {
      return Error{"", "receipt " + std::to_string(receipts.size() + 1) + " " + next.error().cause};
    }
    receipts.push_back(*std::move(next));
  }
  return receipts;
}

}  // namespace pitwall

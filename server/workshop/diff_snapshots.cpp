#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include <fmt/format.h>

#include "server/workshop/difference.hpp"

namespace pitwall::cli {
namespace {

/// One number of a snapshot.
struct NamedNumber {
  std::string field;
  std::string text;
  std::uint64_t bits = 0;
};

using Numbers = std::vector<NamedNumber>;

struct OwnedNumbers {
  std::string name;
  bool is_body = false;
  Numbers numbers;
};

std::string number_as_text(const StateLegend::Field& field, std::uint64_t bits) {
  using Kind = StateLegend::Field::Kind;
  if (field.kind == Kind::natural) return fmt::to_string(bits);
  if (field.kind == Kind::integer) {
    const int spare = 64 - 8 * field.width;
    return fmt::to_string(static_cast<std::int64_t>(bits << spare) >> spare);
  }
  return field.width == sizeof(double)
             ? fmt::to_string(std::bit_cast<double>(bits))
             : fmt::to_string(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
}

/// A field that an owner has many of, such as a wheel's rate, is numbered from 0.
Numbers read_owner(const StateLegend& legend, const StateLegend::Owner& owner,
                   const std::uint8_t*& bytes) {
  std::map<std::size_t, std::size_t> total;
  std::map<std::size_t, std::size_t> seen;
  for (const std::size_t index : owner.fields) ++total[index];
  Numbers numbers;
  for (const std::size_t index : owner.fields) {
    const StateLegend::Field& field = legend.fields[index];
    const std::string name =
        total[index] > 1 ? fmt::format("{}[{}]", field.name, seen[index]++) : field.name;
    for (std::size_t i = 0; i < field.count; ++i, bytes += field.width) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, bytes, field.width);
      const std::string component = field.count == 1   ? ""
                                    : field.count <= 4 ? fmt::format(".{}", "xyzw"[i])
                                                       : fmt::format("[{}]", i);
      numbers.push_back({name + component, number_as_text(field, bits), bits});
    }
  }
  return numbers;
}

/// Bodies first: a difference in the rules' state mostly follows from one in a body.
std::vector<OwnedNumbers> read_state(const Snapshot& snapshot) {
  std::vector<OwnedNumbers> owners;
  owners.reserve(snapshot.legend.owners.size());
  const std::uint8_t* bytes = snapshot.state.data();
  for (const StateLegend::Owner& owner : snapshot.legend.owners) {
    owners.push_back({owner.name, owner.is_body, read_owner(snapshot.legend, owner, bytes)});
  }
  std::ranges::stable_sort(owners, std::greater{}, &OwnedNumbers::is_body);
  return owners;
}

Numbers read_pinned(const Snapshot& snapshot) {
  Numbers numbers{
      {"physics_version", fmt::to_string(snapshot.physics_version), snapshot.physics_version}};
  for (const auto& [name, value] : snapshot.constants) {
    numbers.push_back({name, fmt::to_string(value), std::bit_cast<std::uint64_t>(value)});
  }
  for (std::size_t i = 0; i < snapshot.config.size(); ++i) {
    const std::uint64_t bits = snapshot.config[i];
    numbers.push_back({fmt::format("config[{}]", i), fmt::format("{:#x}", bits), bits});
  }
  return numbers;
}

Numbers read_bytes(const Snapshot& snapshot) {
  Numbers numbers;
  numbers.reserve(snapshot.state.size());
  for (const std::uint8_t byte : snapshot.state) {
    numbers.push_back({fmt::format("state[{}]", numbers.size()), fmt::to_string(byte), byte});
  }
  return numbers;
}

std::optional<Difference> first_unequal(const Numbers& a, const Numbers& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b, {}, &NamedNumber::bits, &NamedNumber::bits);
  if (in_a == a.end() && in_b == b.end()) return std::nullopt;
  return Difference{.field = in_a == a.end() ? in_b->field : in_a->field,
                    .a = in_a == a.end() ? "nothing" : in_a->text,
                    .b = in_b == b.end() ? "nothing" : in_b->text};
}

/// Every state begins with its frame.
std::optional<std::uint64_t> frame_of(const Snapshot& snapshot) {
  std::uint32_t frame = 0;
  if (snapshot.state.size() < sizeof frame) return std::nullopt;
  std::memcpy(&frame, snapshot.state.data(), sizeof frame);
  return frame;
}

std::optional<Difference> diff_states(const Snapshot& a, const Snapshot& b) {
  const std::vector<OwnedNumbers> in_a = read_state(a);
  const std::vector<OwnedNumbers> in_b = read_state(b);
  for (std::size_t i = 0; i < std::min(in_a.size(), in_b.size()); ++i) {
    std::optional<Difference> found = first_unequal(in_a[i].numbers, in_b[i].numbers);
    if (!found) continue;
    if (in_a[i].is_body) found->body = in_a[i].name;
    if (!in_a[i].is_body) found->field = in_a[i].name + "." + found->field;
    return found;
  }
  // One of them has no legend.
  return first_unequal(read_bytes(a), read_bytes(b));
}

}  // namespace

std::optional<Difference> diff_snapshots(const Snapshot& a, const Snapshot& b) {
  if (auto pinned = first_unequal(read_pinned(a), read_pinned(b))) return pinned;
  if (a.state == b.state) return std::nullopt;
  if (frame_of(a) && frame_of(b) && frame_of(a) != frame_of(b)) {
    return Difference{
        .field = "frame", .a = fmt::to_string(*frame_of(a)), .b = fmt::to_string(*frame_of(b))};
  }
  std::optional<Difference> found = diff_states(a, b);
  if (found) found->frame = frame_of(a);
  return found;
}

}  // namespace pitwall::cli

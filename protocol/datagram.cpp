#include "protocol/datagram.hpp"

#include "protocol/siphash.hpp"

namespace pitwall {
namespace {

enum class DatagramKind : std::uint8_t { inputs = 1, token, frames };
constexpr std::size_t datagram_tag_bytes = 8;

// Each layout below is written once, and run by a writer or a reader.
class DatagramWriter {
 public:
  DatagramWriter() { bytes_.reserve(128); }

  template <class Number>
  void fixed(const Number& value) {
    for (std::size_t i = 0; i < sizeof value; ++i) {
      bytes_.push_back(static_cast<std::uint8_t>(static_cast<std::uint64_t>(value) >> (8 * i)));
    }
  }
  void flag(bool value) { bytes_.push_back(value ? 1 : 0); }
  /// Seven bits a byte, of how far it is past `base`.
  void varint(std::uint32_t value, std::uint32_t base = 0) {
    for (value -= base; value >= 0x80; value >>= 7)
      bytes_.push_back(static_cast<std::uint8_t>(value | 0x80));
    bytes_.push_back(static_cast<std::uint8_t>(value));
  }
  void varint_before(std::uint32_t value, std::uint32_t base) { varint(base - value); }
  void move(Action action, Skill skill) {
    bytes_.push_back(
        static_cast<std::uint8_t>(static_cast<int>(action) << 4 | static_cast<int>(skill)));
  }
  template <class Item, class Layout>
  void list(const std::vector<Item>& items, Layout layout) {
    varint(static_cast<std::uint32_t>(items.size()));
    for (const Item& item : items) layout(item);
  }
  template <class Item, class Layout>
  void maybe(const std::optional<Item>& item, Layout layout) {
    flag(item.has_value());
    if (item) layout(*item);
  }

  Bytes seal(std::span<const std::uint8_t, 16> key) && {
    fixed(siphash(key, bytes_));
    return std::move(bytes_);
  }

 private:
  Bytes bytes_;
};

class DatagramReader {
 public:
  explicit DatagramReader(ByteView bytes) : rest_(bytes) {}

  template <class Number>
  void fixed(Number& value) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < sizeof value; ++i) bits |= std::uint64_t{byte()} << (8 * i);
    value = static_cast<Number>(bits);
  }
  void flag(bool& value) { value = byte() != 0; }
  void varint(std::uint32_t& value, std::uint32_t base = 0) {
    value = base;
    for (int shift = 0; shift < 32; shift += 7) {
      const std::uint32_t next = byte();
      value += (next & 0x7f) << shift;
      if (next < 0x80) return;
    }
    sound_ = false;
  }
  void varint_before(std::uint32_t& value, std::uint32_t base) {
    varint(value);
    value = base - value;
  }
  void move(Action& action, Skill& skill) {
    const std::uint8_t both = byte();
    action = static_cast<Action>(both >> 4);
    skill = static_cast<Skill>(both & 15);
    sound_ = sound_ && action <= Action::quit && skill <= Skill::weapon;
  }
  template <class Item, class Layout>
  void list(std::vector<Item>& items, Layout layout) {
    std::uint32_t count = 0;
    varint(count);
    while (sound_ && items.size() < count) layout(items.emplace_back());
  }
  template <class Item, class Layout>
  void maybe(std::optional<Item>& item, Layout layout) {
    if (byte() != 0) layout(item.emplace());
  }

  /// Bytes that are left over are for a later version's fields.
  [[nodiscard]] bool sound() const { return sound_; }

 private:
  std::uint8_t byte() {
    sound_ = sound_ && !rest_.empty();
    if (!sound_) return 0;
    const std::uint8_t next = rest_.front();
    rest_ = rest_.subspan(1);
    return next;
  }

  ByteView rest_;
  bool sound_ = true;
};

/// They are of frames before `end`.
void lay_out_hashes(auto& wire, auto& hashes, std::uint32_t end) {
  wire.list(hashes, [&](auto& state) {
    wire.varint_before(state.frame, end);
    wire.fixed(state.hash);
  });
}

void lay_out_client_datagram(auto& wire, auto& datagram) {
  wire.fixed(datagram.connection);
  wire.fixed(datagram.counter);
  wire.fixed(datagram.path_token);
  wire.flag(datagram.hearing);
  auto& inputs = datagram.inputs;
  wire.fixed(inputs.seat);
  wire.varint(inputs.frames_received);
  wire.varint(inputs.before_frame);
  wire.list(inputs.inputs, [&](auto& input) {
    wire.varint(input.sequence);
    wire.varint(input.frame);
    wire.move(input.action, input.skill);
  });
  lay_out_hashes(wire, inputs.hashes, inputs.frames_received);
  wire.maybe(inputs.ping, [&](auto& ping) {
    wire.fixed(ping.client_us);
    wire.fixed(ping.server_us);
    wire.varint(ping.held_us);
  });
}

void lay_out_frames(auto& wire, auto& frames) {
  wire.varint(frames.first);
  wire.varint(frames.count);
  wire.varint(frames.next_sequence);
  wire.list(frames.inputs, [&](auto& applied) {
    wire.varint(applied.frame, frames.first);
    wire.varint_before(applied.asked_frame, applied.frame);
    wire.fixed(applied.input.seat);
    wire.move(applied.input.action, applied.input.skill);
    wire.varint(applied.sequence);
  });
  lay_out_hashes(wire, frames.hashes, frames.first + frames.count);
  wire.list(frames.seat_changes, [&](auto& change) {
    wire.varint(change.frame, frames.first);
    wire.fixed(change.seat);
    wire.flag(change.present);
  });
  wire.maybe(frames.pong, [&](auto& pong) {
    wire.fixed(pong.client_us);
    wire.varint(pong.held_us);
    wire.fixed(pong.server_us);
    wire.varint(pong.open_frame);
    wire.maybe(pong.due_us, [&](auto& due_us) { wire.fixed(due_us); });
  });
}

// A key for each direction, so that neither side can be sent its own words.
auto client_half(const DatagramKey& key) { return std::span(key).first<16>(); }
auto server_half(const DatagramKey& key) { return std::span(key).last<16>(); }

bool has_tag(ByteView bytes, std::span<const std::uint8_t, 16> key) {
  if (bytes.size() <= datagram_tag_bytes || bytes.size() > max_datagram_bytes) return false;
  std::uint64_t tag = 0;
  DatagramReader(bytes.last(datagram_tag_bytes)).fixed(tag);
  return tag == siphash(key, bytes.first(bytes.size() - datagram_tag_bytes));
}

/// Between the kind and the tag.
DatagramReader body_reader(ByteView bytes) {
  return DatagramReader(bytes.subspan(1, bytes.size() - 1 - datagram_tag_bytes));
}

}  // namespace

Bytes seal_datagram(const ClientDatagram& datagram, const DatagramKey& key) {
  DatagramWriter out;
  out.fixed(DatagramKind::inputs);
  lay_out_client_datagram(out, datagram);
  return std::move(out).seal(client_half(key));
}

Bytes seal_datagram(const ServerDatagram& datagram, const DatagramKey& key) {
  const auto* frames = std::get_if<Frames>(&datagram.token_or_frames);
  DatagramWriter out;
  out.fixed(frames != nullptr ? DatagramKind::frames : DatagramKind::token);
  out.fixed(datagram.counter);
  if (frames != nullptr) lay_out_frames(out, *frames);
  if (const auto* token = std::get_if<std::uint64_t>(&datagram.token_or_frames)) out.fixed(*token);
  return std::move(out).seal(server_half(key));
}

std::optional<std::uint64_t> claimed_connection(ByteView bytes) {
  DatagramReader in(bytes);
  DatagramKind kind = DatagramKind::token;
  std::uint64_t connection = 0;
  in.fixed(kind);
  in.fixed(connection);
  return in.sound() && kind == DatagramKind::inputs ? std::optional(connection) : std::nullopt;
}

bool sealed_by_client(ByteView bytes, const DatagramKey& key) {
  return claimed_connection(bytes) && has_tag(bytes, client_half(key));
}

std::optional<ClientDatagram> open_client_datagram(ByteView bytes, const DatagramKey& key) {
  if (!sealed_by_client(bytes, key)) return std::nullopt;
  DatagramReader in = body_reader(bytes);
  ClientDatagram datagram;
  lay_out_client_datagram(in, datagram);
  return in.sound() ? std::optional(std::move(datagram)) : std::nullopt;
}

std::optional<ServerDatagram> open_server_datagram(ByteView bytes, const DatagramKey& key) {
  if (!has_tag(bytes, server_half(key))) return std::nullopt;
  DatagramReader in = body_reader(bytes);
  ServerDatagram datagram;
  in.fixed(datagram.counter);
  const auto kind = static_cast<DatagramKind>(bytes[0]);
  if (kind == DatagramKind::token) {
    in.fixed(datagram.token_or_frames.emplace<std::uint64_t>());
  } else if (kind == DatagramKind::frames) {
    Frames& frames = datagram.token_or_frames.emplace<Frames>();
    lay_out_frames(in, frames);
    if (frames.count > Frames::max_count) return std::nullopt;
  } else {
    return std::nullopt;
  }
  return in.sound() ? std::optional(std::move(datagram)) : std::nullopt;
}

}  // namespace pitwall

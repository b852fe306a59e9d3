#include <algorithm>

#include "protocol/replay_format.hpp"
#include "protocol/sha256.hpp"

namespace pitwall {
namespace {

using namespace replay_format;
using ReadStatus = ReplayReader::Status;

std::optional<std::uint32_t> read_guarded(ByteView bytes) {
  ByteCursor cursor{bytes};
  const auto value = cursor.take<std::uint32_t>();
  if (value != ~cursor.take<std::uint32_t>()) return std::nullopt;
  return value;
}

/// After a power cut a file system may give the file's last blocks as zeros.
ReadStatus cut_or_changed(ByteView rest) {
  const bool blank = std::ranges::all_of(rest, [](std::uint8_t byte) { return byte == 0; });
  return blank ? ReadStatus::cut_off : ReadStatus::changed;
}

struct FileBlock {
  ReadStatus status;
  ByteView body;
  std::size_t link_at = 0;
  std::size_t end = 0;

  [[nodiscard]] bool names_key() const {
    return body.size() == 1 + sizeof(PublicKey) && static_cast<Body>(body[0]) == Body::key;
  }
};

FileBlock block_at(ByteView file, std::size_t offset, bool is_signed) {
  const ByteView rest = file.subspan(offset);
  if (rest.empty()) return {ReadStatus::finished};
  if (rest.size() < guarded_size) return {ReadStatus::cut_off};
  const std::optional<std::uint32_t> size = read_guarded(rest);
  if (!size) return {cut_or_changed(rest.subspan(guarded_size - 1))};
  const std::size_t seal = stored_link_size + (is_signed ? sizeof(Signature) : 0);
  if (*size <= seal || *size > max_block_bytes) return {ReadStatus::changed};
  if (rest.size() - guarded_size < *size) return {ReadStatus::cut_off};
  const std::size_t end = offset + guarded_size + *size;
  return {ReadStatus::intact, rest.subspan(guarded_size, *size - seal), end - seal, end};
}

/// A replay is signed from its first block, or not at all.
bool begins_with_key(ByteView file) {
  constexpr std::size_t at = preamble_size + guarded_size;
  return file.size() > at && static_cast<Body>(file[at]) == Body::key;
}

/// Follows a file's chain, one block at a time.
class ChainWalk {
 public:
  explicit ChainWalk(ByteView file) : file_(file), is_signed_(begins_with_key(file)) {}

  ReplayReader::SoundPart run() {
    ReadStatus then = step();
    while (then == ReadStatus::intact) then = step();
    if (then != ReadStatus::forged && !keep_what_is_signed()) then = ReadStatus::forged;
    const Mark& last = marks_.back();
    return {last.end, then, signers_, last.link, last.end - last.link_end};
  }

 private:
  /// Where a block ends.
  struct Mark {
    Digest link{};
    std::size_t link_end = 0;
    std::size_t end = preamble_size;
  };

  ReadStatus step() {
    const Mark last = marks_.back();
    const FileBlock block = block_at(file_, last.end, is_signed_);
    if (block.status != ReadStatus::intact) return block.status;
    if (cut_or_changed(file_.subspan(block.end - stored_link_size)) == ReadStatus::cut_off) {
      return ReadStatus::cut_off;
    }
    const Digest link = sha256(last.link, file_.first(block.link_at).subspan(last.link_end));
    if (!std::equal(link.begin(), link.begin() + stored_link_size, &file_[block.link_at])) {
      return ReadStatus::changed;
    }
    if (is_signed_ && (block.names_key() || signers_.empty())) {
      if (!block.names_key() || signers_.size() == max_signers) return ReadStatus::changed;
      if (!keep_what_is_signed()) return ReadStatus::forged;
      signers_.push_back(ByteCursor{block.body.subspan(1)}.take_array<PublicKey>());
      marks_ = {last};
    }
    marks_.push_back({link, block.link_at + stored_link_size, block.end});
    return ReadStatus::intact;
  }

  /// False if the last key did not sign the last block. Then it goes back to one that the key did
  /// sign, by halving, so that a long forgery is refused as quickly as a short one.
  bool keep_what_is_signed() {
    if (signers_.empty() || is_signed(marks_.back())) return true;
    std::size_t sound = 0;
    for (std::size_t forged = marks_.size() - 1; forged - sound > 1;) {
      const std::size_t middle = (sound + forged) / 2;
      (is_signed(marks_[middle]) ? sound : forged) = middle;
    }
    marks_.resize(sound + 1);
    if (sound == 0) signers_.pop_back();
    return false;
  }

  [[nodiscard]] bool is_signed(const Mark& mark) const {
    ByteCursor signature{file_.subspan(mark.link_end)};
    return ed25519_verify(signers_.back(), signed_message(mark.link),
                          signature.take_array<Signature>());
  }

  ByteView file_;
  bool is_signed_;
  std::vector<PublicKey> signers_;
  std::vector<Mark> marks_{Mark{}};  ///< From the block before the last key was named.
};

std::optional<ReplayRecord> unpack_body(ByteView body) {
  ByteCursor cursor{body};
  const auto kind = cursor.take<Body>();
  if (kind == Body::plain) return decode_record(cursor.rest);
  if (kind != Body::compressed || cursor.rest.size() < sizeof(std::uint32_t)) return std::nullopt;
  const auto size = cursor.take<std::uint32_t>();
  if (size > max_record_bytes || size / max_expansion > cursor.rest.size()) return std::nullopt;
  Bytes record(size);
  if (!zstd_decompress(cursor.rest, record)) return std::nullopt;
  return decode_record(record);
}

}  // namespace

ReplayReader::ReplayReader(ByteView file, SoundPart sound)
    : file_(file), sound_(std::move(sound)), offset_(preamble_size) {}

Result<ReplayReader> ReplayReader::open(ByteView file) {
  if (file.empty()) return Error{"", "the file is empty"};
  if (file.size() < preamble_size || !std::equal(magic.begin(), magic.end(), file.begin())) {
    return Error{"", "not a Pitwall replay"};
  }
  const std::optional<std::uint32_t> version = read_guarded(file.subspan(magic.size()));
  if (!version) return Error{"format_version", "is damaged"};
  if (*version != replay_format_version) {
    return Error{"format_version", "the replay has " + std::to_string(*version) +
                                       ", this build reads " +
                                       std::to_string(replay_format_version)};
  }
  return ReplayReader(file, ChainWalk(file).run());
}

ReplayReader::Entry ReplayReader::next() {
  const bool is_signed = begins_with_key(file_);
  FileBlock block = block_at(file_, offset_, is_signed);
  while (offset_ < sound_.size && is_signed && block.names_key()) {
    offset_ = block.end;
    block = block_at(file_, offset_, is_signed);
  }
  Entry entry{offset_ < sound_.size ? Status::intact : sound_.then, offset_, 0};
  if (block.status != Status::intact || entry.status == Status::cut_off) return entry;
  entry.size = block.end - offset_;
  entry.record = unpack_body(block.body);
  if (entry.status != Status::intact) return entry;
  offset_ = block.end;
  if (!entry.record) entry.status = Status::unknown;
  return entry;
}

}  // namespace pitwall

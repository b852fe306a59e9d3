#pragma once

#include <flatbuffers/flatbuffers.h>

#include <cstring>
#include <optional>
#include <type_traits>

#include "pitwall/protocol/bytes.hpp"

// What every codec needs to write FlatBuffers, and to read them from strangers.
namespace pitwall::flat {

using flatbuffers::Offset;

class Builder : public flatbuffers::FlatBufferBuilder {
 public:
  /// FlatBuffers omits a field that equals its default, and -0 equals 0.
  Builder() { ForceDefaults(true); }

  template <class Items, class Pack>
  auto tables(const Items& items, Pack pack) {
    std::vector<decltype(pack(*std::begin(items)))> offsets;
    offsets.reserve(std::size(items));
    for (const auto& item : items) offsets.push_back(pack(item));
    return CreateVector(offsets);
  }

  template <class Items, class Pack>
  auto structs(const Items& items, Pack pack) {
    using Struct = decltype(pack(*std::begin(items)));
    if (std::empty(items)) return empty_structs<Struct>();
    std::vector<Struct> values;
    values.reserve(std::size(items));
    for (const auto& item : items) values.push_back(pack(item));
    return CreateVectorOfStructs(values);
  }

  [[nodiscard]] Bytes bytes() const { return {GetBufferPointer(), GetBufferPointer() + GetSize()}; }

 private:
  template <class Struct>
  Offset<flatbuffers::Vector<const Struct*>> empty_structs() {
    StartVector(0, sizeof(Struct));
    return {EndVector(0)};
  }
};

/// Verifies a buffer, then copies values out of it. After a fault `ok()` stays false.
class Unpacker {
 public:
  /// Works on a copy, which the allocator aligns for every field.
  explicit Unpacker(ByteView bytes) : buffer_(bytes.begin(), bytes.end()), budget_(bytes.size()) {}

  /// Null unless every offset in the buffer is sound.
  template <class Root>
  const Root* root(const char* identifier, bool size_prefixed = false) {
    constexpr std::size_t smallest = 16;
    if (buffer_.size() < smallest || buffer_.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) return nullptr;
    const auto max_tables = static_cast<flatbuffers::uoffset_t>(buffer_.size() / 4);
    flatbuffers::Verifier verifier(buffer_.data(), buffer_.size(), 16, max_tables);
    if (size_prefixed) {
      if (!verifier.VerifySizePrefixedBuffer<Root>(identifier)) return nullptr;
      return flatbuffers::GetSizePrefixedRoot<Root>(buffer_.data());
    }
    if (!verifier.VerifyBuffer<Root>(identifier)) return nullptr;
    return flatbuffers::GetRoot<Root>(buffer_.data());
  }

  [[nodiscard]] bool ok() const { return ok_; }
  void require(bool condition) { ok_ = ok_ && condition; }

  std::string text(const flatbuffers::String* string) {
    return string != nullptr && spend(string->size()) ? string->str() : std::string();
  }

  template <class Ours, class Theirs>
  Ours choice(Theirs value) {
    require(value <= Theirs::MAX);
    return ok_ ? static_cast<Ours>(value) : Ours{};
  }

  template <class Number>
  std::vector<Number> numbers(const flatbuffers::Vector<Number>* list) {
    if (list == nullptr || list->size() == 0 || !spend(list->size() * sizeof(Number))) return {};
    std::vector<Number> values(list->size());
    std::memcpy(values.data(), list->Data(), values.size() * sizeof(Number));
    return values;
  }

  /// The verifier does not check that a list of structs is aligned, so each is copied out.
  template <class Struct, class Unpack>
  auto structs(const flatbuffers::Vector<const Struct*>* list, Unpack unpack) {
    std::vector<std::invoke_result_t<Unpack, const Struct&>> values;
    if (list == nullptr || !spend(list->size() * sizeof(Struct))) return values;
    values.reserve(list->size());
    for (std::size_t i = 0; i < list->size(); ++i) {
      Struct item;
      std::memcpy(static_cast<void*>(&item), list->Data() + i * sizeof item, sizeof item);
      values.push_back(unpack(item));
    }
    return values;
  }

  template <class Table, class Unpack>
  auto tables(const flatbuffers::Vector<Offset<Table>>* list, Unpack unpack) {
    std::vector<std::invoke_result_t<Unpack, const Table&>> values;
    if (list == nullptr || !spend(list->size() * 2 * sizeof(flatbuffers::uoffset_t))) return values;
    for (const Table* table : *list) values.push_back(unpack(*table));
    return values;
  }

 private:
  /// Many offsets can point at one long list. Reading no more than the buffer holds keeps a small
  /// input from unpacking into a huge one.
  bool spend(std::size_t bytes) {
    require(bytes <= budget_);
    if (ok_) budget_ -= bytes;
    return ok_;
  }

  Bytes buffer_;
  std::size_t budget_;
  bool ok_ = true;
};

inline std::uint32_t read_u32(ByteView bytes) {
  std::uint32_t value = 0;
  std::memcpy(&value, bytes.data(), sizeof value);
  return flatbuffers::EndianScalar(value);
}

}  // namespace pitwall::flat

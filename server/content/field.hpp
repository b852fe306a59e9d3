#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "server/content/json_syntax.hpp"
#include "server/content/source.hpp"

namespace pitwall {

class ArtTally;

/// Thrown by a `Field`, and caught before it leaves this folder.
struct Refusal {
  Error error;
};

inline constexpr std::array<std::string_view, 3> geometry_keys{"vertices", "triangles", "hull"};
/// For a car, a track or a scene.
inline constexpr JsonLimits content_limits = file_limits(geometry_keys);

/// A JSON value that knows its file and its path in it, so that whatever reads it can refuse it by
/// name. Each reader refuses a value of another type.
class Field {
 public:
  /// The whole file. `warnings` may be null.
  static Field parse(Source source, Warnings* warnings, const JsonLimits& limits = content_limits);

  [[noreturn]] void refuse(std::string cause) const;
  /// Refuses if there is an error, whose `field` is a path below this one.
  void refuse_if(const MaybeError& error) const;
  void warn(std::string cause) const;

  [[nodiscard]] const Source& source() const;
  [[nodiscard]] const nlohmann::json& json() const { return *value_; }
  [[nodiscard]] Warnings* warnings() const;
  /// A count that all the file's meshes share, so that one limit covers them.
  [[nodiscard]] std::size_t& triangles_read() const;
  /// The same for its art, which it holds to a track's limits.
  [[nodiscard]] ArtTally& art_read() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_null() const;

  /// Call first on every object, so that a misspelt key is reported before a missing one.
  void allow_keys(std::span<const std::string_view> known) const;
  void allow_keys(std::initializer_list<std::string_view> known) const {
    allow_keys(std::span(known));
  }
  /// Refuses the first of these keys that the object has.
  void forbid_keys(std::initializer_list<std::string_view> keys, std::string_view cause) const;
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] std::optional<Field> find(std::string_view key) const;
  /// Refuses an object that lacks the key.
  [[nodiscard]] Field operator[](std::string_view key) const;
  /// Leaves `target` as it is if the key is left out. `read` takes a `Field`.
  template <class Target, class Read>
  void read_into(std::string_view key, Target& target, Read read) const {
    if (const auto member = find(key)) target = std::invoke(read, *member);
  }

  /// Of a list.
  [[nodiscard]] std::size_t size() const;
  /// An item that has a `name` goes by it in paths, as it does in the simulation's errors.
  [[nodiscard]] std::vector<Field> items() const;
  /// None if the key is left out.
  [[nodiscard]] std::vector<Field> items_of(std::string_view key) const;

  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double positive() const;
  [[nodiscard]] double not_negative() const;
  /// A refusal gives the bounds with their `unit`.
  [[nodiscard]] double between(double least, double most, std::string_view unit) const;
  [[nodiscard]] std::uint32_t whole(std::uint32_t least, std::uint32_t most) const;
  [[nodiscard]] Vec3 vector() const;
  /// These two read a list under one of the `geometry_keys`.
  [[nodiscard]] std::vector<Vec3> points() const;
  [[nodiscard]] std::vector<Mesh::Triangle> triangles(std::uint32_t last_vertex) const;
  /// Normalised.
  [[nodiscard]] Quat rotation() const;
  [[nodiscard]] const std::string& text() const;
  /// Text that is fit to print: 1 to 64 bytes, with no control character.
  [[nodiscard]] std::string name() const;
  /// Its index in `choices`.
  [[nodiscard]] std::size_t one_of(std::span<const std::string_view> choices) const;

 private:
  struct Document;
  Field(std::shared_ptr<const Document> document, const nlohmann::json& value, std::string path);

  [[nodiscard]] Error locate(const Error& error) const;
  void expect(bool holds, std::string_view what) const;
  void read_numbers(std::span<double> numbers, std::string_view what) const;

  std::shared_ptr<const Document> document_;
  const nlohmann::json* value_;
  std::string path_;
};

}  // namespace pitwall

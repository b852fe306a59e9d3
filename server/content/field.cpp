#include "server/content/field.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "pitwall/protocol/art.hpp"
#include "server/base/spelling.hpp"
#include "server/content/json_tree.hpp"
#include "server/content/layout/import.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_name_bytes = 64;

NumberTriple triple_at(const nlohmann::json& packed, std::size_t index) {
  NumberTriple triple{};
  std::memcpy(triple.data(), &packed.get_binary()[index * sizeof triple], sizeof triple);
  return triple;
}

std::string describe_value(const nlohmann::json& value) {
  if (value.is_binary()) return "a list";
  if (value.is_array()) return fmt::format("a list of {}", value.size());
  if (value.is_object()) return "an object";
  if (value.is_string()) return fmt::format("the text \"{:.40}\"", value.get<std::string_view>());
  return value.dump();
}

bool is_control(unsigned char c) { return c < ' ' || c == 0x7f; }

/// A track editor's layout may be named wherever a track file may.
void replace_layout_by_track(Source& source, Warnings* warnings) {
  const Result<ImportedLayout> imported = import_layout(source.text, source.label);
  if (!imported) throw Refusal{imported.error()};
  source.text = imported->track;
  if (warnings != nullptr) std::ranges::copy(imported->doubts, std::back_inserter(*warnings));
}

}  // namespace

Error in_file(const std::string& file, Error error) {
  // Both quote the file, whose zero bytes and line ends would cut the message short.
  std::ranges::replace_if(error.field, is_control, '?');
  std::ranges::replace_if(error.cause, is_control, '?');
  return {error.field.empty() ? file : file + ": " + error.field, error.cause};
}

struct Field::Document {
  Source source;
  Warnings* warnings;
  nlohmann::json root;
  mutable std::size_t triangles_read = 0;
  mutable ArtTally art_read{track_art_limits};
};

Field::Field(std::shared_ptr<const Document> document, const nlohmann::json& value,
             std::string path)
    : document_(std::move(document)), value_(&value), path_(std::move(path)) {}

Field Field::parse(Source source, Warnings* warnings, const JsonLimits& limits) {
  if (source.on_disk && is_layout(source.text)) replace_layout_by_track(source, warnings);
  Result<nlohmann::json> root = parse_json(source.text, limits);
  if (!root) throw Refusal{in_file(source.label, root.error())};
  std::string().swap(source.text);
  auto document = std::make_shared<Document>(std::move(source), warnings);
  document->root = *std::move(root);
  return {document, document->root, ""};
}

Error Field::locate(const Error& error) const {
  return in_file(source().label, path_.empty() ? error : error.within(path_));
}

void Field::refuse(std::string cause) const { throw Refusal{locate({"", std::move(cause)})}; }

void Field::refuse_if(const MaybeError& error) const {
  if (error) throw Refusal{locate(*error)};
}

void Field::warn(std::string cause) const {
  if (warnings() != nullptr) warnings()->push_back(locate({"", std::move(cause)}));
}

void Field::expect(bool holds, std::string_view what) const {
  if (!holds) refuse(fmt::format("must be {}, not {}", what, describe_value(*value_)));
}

const Source& Field::source() const { return document_->source; }
Warnings* Field::warnings() const { return document_->warnings; }
std::size_t& Field::triangles_read() const { return document_->triangles_read; }
ArtTally& Field::art_read() const { return document_->art_read; }
bool Field::is_object() const { return value_->is_object(); }
bool Field::is_text() const { return value_->is_string(); }
bool Field::is_null() const { return value_->is_null(); }

void Field::allow_keys(std::span<const std::string_view> known) const {
  expect(is_object(), "an object");
  for (const auto& member : value_->items()) {
    if (path_.empty() && member.key() == "$schema") continue;  // For editors.
    if (std::ranges::find(known, member.key()) == known.end()) {
      refuse(fmt::format("unknown key \"{:.64}\"; {}", member.key(), suggest(member.key(), known)));
    }
  }
}

void Field::forbid_keys(std::initializer_list<std::string_view> keys,
                        std::string_view cause) const {
  for (const std::string_view key : keys) {
    if (has(key)) (*this)[key].refuse(std::string(cause));
  }
}

bool Field::has(std::string_view key) const { return value_->contains(key); }

std::optional<Field> Field::find(std::string_view key) const {
  const auto member = value_->find(key);
  if (member == value_->end()) return std::nullopt;
  return Field(document_, *member, fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key));
}

Field Field::operator[](std::string_view key) const {
  std::optional<Field> member = find(key);
  if (!member) refuse_if(Error{std::string(key), "is missing"});
  return *std::move(member);
}

std::size_t Field::size() const {
  if (value_->is_binary()) return value_->get_binary().size() / sizeof(NumberTriple);
  expect(value_->is_array(), "a list");
  return value_->size();
}

std::vector<Field> Field::items() const {
  std::vector<Field> all;
  all.reserve(size());
  for (const nlohmann::json& item : *value_) {
    const auto label = item.find("name");
    const bool named =
        label != item.end() && label->is_string() && !label->get<std::string_view>().empty();
    all.push_back({document_, item,
                   named ? fmt::format("{}[{:.64}]", path_, label->get<std::string_view>())
                         : fmt::format("{}[{}]", path_, all.size())});
  }
  return all;
}

std::vector<Field> Field::items_of(std::string_view key) const {
  return has(key) ? (*this)[key].items() : std::vector<Field>{};
}

bool Field::flag() const {
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

double Field::number() const {
  const bool is_quoted = is_text() && text().find_first_of("0123456789") != std::string::npos;
  expect(value_->is_number(), is_quoted ? "a number without quotes" : "a number");
  // Adding zero turns -0 into 0: they look alike, so they must bake and hash alike.
  return value_->get<double>() + 0.0;
}

double Field::positive() const {
  expect(number() > 0, "above 0");
  return number();
}

double Field::not_negative() const {
  expect(number() >= 0, "0 or more");
  return number();
}

double Field::between(double least, double most, std::string_view unit) const {
  expect(number() >= least && number() <= most, fmt::format("from {} to {} {}", least, most, unit));
  return number();
}

std::uint32_t Field::whole(std::uint32_t least, std::uint32_t most) const {
  const double value = number();
  if (value < least || value > most || value != std::floor(value)) {
    expect(false, fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::uint32_t>(value);
}

void Field::read_numbers(std::span<double> numbers, std::string_view what) const {
  expect(value_->is_array() && value_->size() == numbers.size(), what);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const nlohmann::json& item = (*value_)[i];
    // Only a faulty number needs a path of its own.
    numbers[i] = item.is_number() ? item.get<double>() + 0.0 : items()[i].number();
  }
}

Vec3 Field::vector() const {
  std::array<double, 3> v{};
  read_numbers(v, "three numbers, [x, y, z]");
  return {v[0], v[1], v[2]};
}

std::vector<Vec3> Field::points() const {
  std::vector<Vec3> all(size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto [x, y, z] = triple_at(*value_, i);
    all[i] = {x + 0.0, y + 0.0, z + 0.0};
  }
  return all;
}

std::vector<Mesh::Triangle> Field::triangles(std::uint32_t last_vertex) const {
  std::vector<Mesh::Triangle> all(size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const NumberTriple corners = triple_at(*value_, i);
    for (std::size_t k = 0; k < corners.size(); ++k) {
      if (corners[k] < 0 || corners[k] > last_vertex || corners[k] != std::floor(corners[k])) {
        Field(document_, *value_, fmt::format("{}[{}][{}]", path_, i, k))
            .refuse(fmt::format("must be a whole number from 0 to {}, not {}", last_vertex,
                                corners[k]));
      }
      all[i][k] = static_cast<std::uint32_t>(corners[k]);
    }
  }
  return all;
}

Quat Field::rotation() const {
  std::array<double, 4> q{};
  read_numbers(q, "a quaternion, [x, y, z, w]");
  const double size = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  if (!(size > 1e-6 && size < 1e6)) {
    refuse(fmt::format("is a quaternion of length {:.3g}; no rotation is [0, 0, 0, 1]", size));
  }
  if (std::abs(size - 1) > 0.01) {
    warn(fmt::format("is a quaternion of length {:.3g}, and was scaled to 1", size));
  }
  return normalized(Quat{q[0], q[1], q[2], q[3]});
}

const std::string& Field::text() const {
  expect(is_text(), "text");
  return value_->get_ref<const std::string&>();
}

std::string Field::name() const {
  if (text().empty() || text().size() > max_name_bytes || std::ranges::any_of(text(), is_control)) {
    const std::string fault = std::ranges::any_of(text(), is_control)
                                  ? "a control character, such as a tab or a line end"
                                  : fmt::format("{} bytes", text().size());
    refuse(
        fmt::format("must be 1 to {} bytes of printable text, but has {}", max_name_bytes, fault));
  }
  return text();
}

std::size_t Field::one_of(std::span<const std::string_view> choices) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end()) {
    refuse(fmt::format("\"{:.64}\" is unknown; {}", text(), suggest(text(), choices)));
  }
  return found - choices.begin();
}

}  // namespace pitwall

#include "server/content/layout/layout.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>
#include <sodium.h>

#include "server/base/spelling.hpp"
#include "server/content/layout/import.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_layout_bytes = std::size_t{1} << 20;
constexpr double max_layout_number = 1e6;
constexpr std::string_view blanks = " \t\r\n";
constexpr auto nowhere = std::string_view::npos;

constexpr auto editor_kinds = [] {
  using enum Piece::Kind;
  return std::to_array<EditorKind>({
      {"Str1", 3, straight, {{{-27, 0}, {27, 0}}}},
      {"Str2", 3, straight, {{{-27, 0}, {27, 0}}}},
      {"Cor1", 3, corner, {{{-26, -8}, {12.2, 7.8}}}, 45, 54},
      {"Lan1", 3, changer, {{{-81, 0}, {81, 0}}}},
      {"Lan2", 3, rainbow, {{{-90, -54}, {-90, 54}}}, 180, 54},
      {"Chi1", 3, wave, {{{-27, 3}, {27, 3}}}},
      {"Bri1", 3, slope, {{{-27, 0}, {27, 0}}}},
      {"Bri2", 3, jump, {{{-27, 0}, {27, 0}}}},
      {"Ban1", 3, bank, {{{-14, 0}, {14, 0}}}},
      {"Str3", 5, straight, {{{-15, 0}, {15, 0}}}},
      {"Str4", 5, straight, {{{-30, 0}, {30, 0}}}},
      {"Str5", 5, straight, {{{-45, 0}, {45, 0}}}},
      {"Str6", 5, straight, {{{-60, 0}, {60, 0}}}},
      {"Cor2", 5, corner, {{{-36, -6}, {6.42, 11.58}}}, 45, 60},
      {"Cor3", 5, corner, {{{-45, -15}, {15, 45}}}, 90, 60},
      {"Cor4", 5, corner, {{{-45, -15}, {15, 45}}}, 90, 60},
      {"Cor5", 5, corner, {{{-105, -75}, {75, 105}}}, 90, 180},
      {"Lan3", 5, burning, {{{-45, -60}, {-45, 60}}}, 180, 60},
      {"Lan4", 5, changer, {{{-120, 0}, {120, 0}}}},
      {"Chi2", 5, wave, {{{-60, 6}, {60, 6}}}},
      {"Bri3", 5, slope, {{{-30, 0}, {30, 0}}}},
      {"Bri4", 5, slope, {{{-60, 0}, {60, 0}}}},
      {"Ban2", 5, bank, {{{-27, 0}, {27, 0}}}},
  });
}();

Vec3 turned_on_floor(double x, double y, double angle_deg) {
  const double sin = sine(radians(angle_deg));
  const double cos = cosine(radians(angle_deg));
  return {x * cos - y * sin, 0, x * sin + y * cos};
}

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool is_name_character(char c) {
  return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

/// Where the first piece begins: a name that ends in a digit, a semicolon, and a number.
std::size_t first_piece(std::string_view text) {
  for (std::size_t at = text.find(';'); at != nowhere; at = text.find(';', at + 1)) {
    std::size_t from = at;
    while (from > 0 && is_name_character(text[from - 1])) --from;
    const std::size_t next = text.find_first_not_of(" -", at + 1);
    if (from < at && text[from] > '9' && text[at - 1] <= '9' && next != nowhere &&
        text[next] >= '0' && text[next] <= '9') {
      return from;
    }
  }
  return nowhere;
}

/// The code in a share link. Empty if the text has no link.
std::string_view share_code(std::string_view text) {
  const std::size_t mark = text.find("#t=");
  if (mark == nowhere) return {};
  text.remove_prefix(mark + 3);
  return text.substr(0, text.find_first_of("&=%\"'<>) \t\r\n"));
}

std::optional<std::string> from_base64_url(std::string_view code) {
  std::string text(code.size(), '\0');
  std::size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(text.data()), text.size(), code.data(),
                        code.size(), nullptr, &size, nullptr,
                        sodium_base64_VARIANT_URLSAFE_NO_PADDING) != 0) {
    return std::nullopt;
  }
  text.resize(size);
  return text;
}

/// The editor's script says so by comparing the layout's number with the first of the new kind.
bool has_old_corners(std::string_view script) {
  const auto number_after = [&](std::string_view words) {
    long number = -1;
    const std::size_t at = script.find(words);
    if (at != nowhere) std::from_chars(&script[at] + words.size(), script.end(), number);
    return number;
  };
  const long own = number_after("compat = parseInt(");
  return script.find("compat = true") != nowhere ||
         (own >= 0 && own < number_after("COMPATIBILITY_ID = "));
}

Result<LayoutPiece> read_layout_piece(std::string_view text, std::size_t number) {
  const std::string field = fmt::format("piece {}", number);
  std::vector<std::string_view> words;
  for (std::size_t from = 0; from < text.size() && words.size() < 7;) {
    const std::size_t to = std::min(text.find(';', from), text.size());
    words.push_back(without_blanks(text.substr(from, to - from)));
    from = to + 1;
  }
  if (words.size() < 4 || words.size() > 6) {
    return Error{field, fmt::format("\"{:.60}\" is not Name;x;y;angle;colour", text)};
  }
  const auto kind = std::ranges::find(editor_kinds, words[0], &EditorKind::name);
  if (kind == editor_kinds.end()) {
    std::vector<std::string_view> names(editor_kinds.size());
    std::ranges::transform(editor_kinds, names.begin(), &EditorKind::name);
    return Error{field,
                 fmt::format("unknown kind \"{:.40}\"; {}", words[0], suggest(words[0], names))};
  }
  constexpr std::array<std::string_view, 5> meanings{"x", "y", "angle", "colour", "level"};
  std::array<double, 5> values{};
  for (std::size_t i = 1; i < words.size(); ++i) {
    const auto [end, error] = std::from_chars(words[i].begin(), words[i].end(), values[i - 1]);
    if (error != std::errc() || end != words[i].end() ||
        !(std::abs(values[i - 1]) <= max_layout_number)) {
      return Error{field, fmt::format("its {} must be a number such as 12.5, of at most a million, "
                                      "not \"{:.40}\"",
                                      meanings[i - 1], words[i])};
    }
  }
  return LayoutPiece{&*kind,   number, values[0], values[1], values[2], static_cast<int>(values[3]),
                     values[4]};
}

/// `text` begins with a piece, and ends where its string does, if it is in one.
Result<Layout> read_layout_pieces(std::string_view text, bool old_corners) {
  text = text.substr(0, text.find_first_of("'\"`"));
  // Mail and editors break a long line anywhere, unless each piece has a line to itself.
  std::string list(text);
  if (text.find('#') == nowhere) std::ranges::replace(list, '\n', '#');
  std::erase_if(list, [](char c) { return c == '\r' || c == '\n'; });

  Layout layout{.has_old_corners = old_corners};
  for (std::size_t from = 0; from < list.size();) {
    const std::size_t to = std::min(list.find('#', from), list.size());
    const std::string_view item = without_blanks(std::string_view(list).substr(from, to - from));
    from = to + 1;
    if (item.empty()) continue;
    if (layout.pieces.size() == max_pieces) {
      return Error{"", fmt::format("has more than {} pieces", max_pieces)};
    }
    Result<LayoutPiece> piece = read_layout_piece(item, layout.pieces.size() + 1);
    if (!piece) return piece.error();
    if (old_corners && piece->kind->name == "Cor1" && std::lround(piece->angle_deg) % 90 != 0) {
      const Vec3 move = turned_on_floor(11.1, 4.88, piece->angle_deg);
      piece->x += move.x;
      piece->y += move.z;
    }
    layout.has_levels = layout.has_levels || piece->level != 0;
    layout.pieces.push_back(*piece);
  }
  return layout;
}

}  // namespace

PieceEnd LayoutPiece::end(std::size_t which) const {
  const auto [along, across] = kind->ends[which];
  return {(Vec3{x, 0, y} + turned_on_floor(along, across, angle_deg)) / 100,
          turned_on_floor(1, 0, angle_deg + (which == 0 ? 180 : kind->turn_deg))};
}

std::string LayoutPiece::label() const {
  return fmt::format("piece {} ({} at {:.0f}, {:.0f})", number, kind->name, x, y);
}

Piece LayoutPiece::as_driven(bool reversed) const {
  Piece piece = standard_piece(kind->kind, {kind->lanes});
  if (kind->turn_deg == 0) {
    piece.length = (kind->ends[1][0] - kind->ends[0][0]) / 100;
  } else {
    piece.radius = kind->radius / 100;
    piece.angle = radians(reversed ? -kind->turn_deg : kind->turn_deg);
  }
  if (kind->name == "Cor4") piece.sides = 3;
  if (piece.kind == Piece::Kind::wave && reversed) piece.shift = -piece.shift;
  if (piece.kind == Piece::Kind::jump) piece.lane = reversed ? 1 : kind->lanes;
  return piece;
}

bool is_layout(std::string_view text) {
  const std::size_t opening = text.find_first_not_of(blanks);
  if (opening == nowhere || text.size() > max_layout_bytes) return false;
  const bool may_be_json = text[opening] == '{' || text[opening] == '/';
  if (may_be_json && (text.find("\"route\"") != nowhere || text.find("\"pieces\"") != nowhere ||
                      text.find("\"parts\"") != nowhere || text.find("\"frames\"") != nowhere)) {
    return false;
  }
  const std::size_t first = first_piece(text);
  if (!may_be_json) return first != nowhere || !share_code(text).empty();
  // A name or a comment in any other file may have words like "mk2; 3.5".
  return first != nowhere &&
         std::ranges::count(editor_kinds, text.substr(first, text.find(';', first) - first),
                            &EditorKind::name) > 0;
}

Result<Layout> read_layout(std::string_view text) {
  if (text.size() > max_layout_bytes) return Error{"", "is larger than 1 MiB, which no layout is"};
  if (const std::size_t first = first_piece(text); first != nowhere) {
    return read_layout_pieces(text.substr(first), has_old_corners(text.substr(0, first)));
  }
  const std::string_view link = share_code(text);
  const std::optional<std::string> shared =
      from_base64_url(link.empty() ? without_blanks(text) : link);
  if (shared && first_piece(*shared) == 0) return read_layout_pieces(*shared, false);
  if (!link.empty()) return Error{"", "the share link is damaged, or was cut short"};
  if (without_blanks(text).starts_with("http")) {
    return Error{"",
                 "this address only names a layout; save the script that the editor loads for it, "
                 "/load/CODE.js, from your browser's network panel, and import that file"};
  }
  return Error{"",
               "has no pieces, which are written Name;x;y;angle;colour# as in Str1;100;100;0;0#"};
}

}  // namespace pitwall

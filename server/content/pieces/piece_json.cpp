#include "server/content/pieces/piece_json.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "server/base/json_writer.hpp"
#include "server/base/numbers.hpp"
#include "server/content/pieces/overlaps.hpp"
#include "server/content/pieces/piece_course.hpp"
#include "server/content/readers.hpp"

namespace pitwall {
namespace {

using PieceKind = Piece::Kind;

constexpr std::array<std::string_view, 2> turn_names{"left", "right"};
constexpr double largest_piece = 50;

struct PieceSize {
  std::string_view key;
  double Piece::* member;
  double least;
};

constexpr auto piece_sizes = std::to_array<PieceSize>({{"length", &Piece::length, 0.01},
                                                       {"radius", &Piece::radius, 0.1},
                                                       {"rise", &Piece::rise, -largest_piece},
                                                       {"shift", &Piece::shift, -largest_piece},
                                                       {"height", &Piece::height, 0.001}});

bool can_turn(PieceKind kind) {
  return kind == PieceKind::corner || kind == PieceKind::rainbow || kind == PieceKind::burning;
}

template <class... Keys>
void allow_piece_keys(const Field& field, Keys... own) {
  field.allow_keys({"type", "count", own..., "wall_height", "surface", "wall"});
}

void allow_keys_of(PieceKind kind, const Field& field) {
  switch (kind) {
    case PieceKind::straight:
    case PieceKind::slope:
      return allow_piece_keys(field, "length", "rise", "shift");
    case PieceKind::corner:
      return allow_piece_keys(field, "turn", "angle_deg", "radius", "rise", "sides");
    case PieceKind::bank:
      return allow_piece_keys(field, "length", "angle_deg");
    case PieceKind::wave:
      return allow_piece_keys(field, "length", "shift");
    case PieceKind::changer:
      return allow_piece_keys(field, "length", "height");
    case PieceKind::rainbow:
      return allow_piece_keys(field, "turn", "length", "radius", "height");
    case PieceKind::burning:
      return allow_piece_keys(field, "turn", "radius", "height");
    case PieceKind::jump:
      return allow_piece_keys(field, "length", "height", "lane", "gap");
    case PieceKind::loop:
      return allow_piece_keys(field, "length", "radius", "shift");
  }
}

Piece read_piece(const Field& field, const LaneLayout& lanes) {
  if (!field.is_text()) {
    field.allow_keys({"type", "count", "turn", "length", "radius", "angle_deg", "rise", "shift",
                      "height", "sides", "lane", "gap", "wall_height", "surface", "wall"});
  }
  const auto kind =
      static_cast<PieceKind>((field.is_text() ? field : field["type"]).one_of(piece_kind_names));
  Piece piece = standard_piece(kind, lanes);
  if (can_turn(kind) && !field.has("turn")) {
    field.refuse(fmt::format(R"(must say which way it turns: {{"type": "{}", "turn": "left"}})",
                             piece_kind_names[static_cast<std::size_t>(kind)]));
  }
  if (!field.is_text()) allow_keys_of(kind, field);
  for (const PieceSize& size : piece_sizes) {
    if (const auto value = field.find(size.key)) {
      piece.*size.member = value->between(size.least, largest_piece, "m");
    }
  }
  if (const auto angle = field.find("angle_deg")) {
    piece.angle = radians(kind == PieceKind::bank ? angle->between(-180, 180, "deg")
                                                  : angle->between(5, 180, "deg"));
  }
  if (can_turn(kind) && field["turn"].one_of(turn_names) == 0) piece.angle = -piece.angle;
  if (const auto sides = field.find("sides")) piece.sides = sides->whole(2, 16);
  if (const auto lane = field.find("lane")) piece.lane = lane->whole(1, lanes.count);
  field.read_into("gap", piece.gap, &Field::flag);
  if (kind == PieceKind::bank && piece.length < 0.1 * std::abs(piece.angle)) {
    field.refuse("bends to a radius of less than 100 mm; make it longer");
  }
  field.refuse_if(check_piece(piece, lanes));
  return piece;
}

RoutePoint read_finish(const Field& field, RoutePoint finish) {
  if (const auto height = field.find("wall_height")) {
    finish.wall_height = height->between(0, 1, "m");
  }
  field.read_into("surface", finish.surface, read_material);
  field.read_into("wall", finish.wall, read_material);
  return finish;
}

/// One warning for each place, however many pieces meet there.
void warn_of_blocked_pieces(const Field& list, std::span<const Piece> pieces,
                            std::span<const std::size_t> items, const LaneLayout& lanes,
                            bool closed) {
  const std::vector<Pose> starts = place_pieces(pieces, lanes);
  const Result<std::vector<PieceOverlap>> overlaps = find_overlaps(pieces, starts, lanes, closed);
  if (!overlaps) return list.warn("were not checked for crossings: " + overlaps.error().cause);
  const std::vector<Field> fields = list.items();
  std::size_t quiet_until = 0;
  for (const PieceOverlap& at : *overlaps) {
    if (!at.blocks(starts[at.second].position.y - starts[at.first].position.y)) continue;
    if (at.second >= quiet_until) {
      fields[items[at.second]].warn(fmt::format(
          "runs into pieces[{}]: where they cross, one must be {:.0f} mm above the other",
          items[at.first], 1000 * PieceOverlap::headroom));
    }
    quiet_until = at.second + 3;
  }
}

std::string piece_text(const Piece& piece, std::size_t count, const LaneLayout& lanes) {
  const Piece standard = standard_piece(piece.kind, lanes);
  const std::string_view type = piece_kind_names[static_cast<std::size_t>(piece.kind)];
  std::string keys;
  const auto add = [&](std::string_view key, const JsonValue& value) {
    keys += fmt::format(R"(, "{}": {})", key, value.text());
  };
  if (can_turn(piece.kind)) add("turn", turn_names[piece.angle < 0 ? 0 : 1]);
  const double angle = can_turn(piece.kind) ? std::abs(piece.angle) : piece.angle;
  if (angle != standard.angle) add("angle_deg", std::lround(degrees(angle)));
  for (const PieceSize& size : piece_sizes) {
    if (piece.*size.member != standard.*size.member) add(size.key, piece.*size.member);
  }
  if (piece.sides != 0) add("sides", piece.sides);
  if (piece.lane != 0) add("lane", piece.lane);
  if (piece.gap) add("gap", true);
  if (count > 1) add("count", count);
  return keys.empty() ? fmt::format(R"("{}")", type)
                      : fmt::format(R"({{"type": "{}"{}}})", type, keys);
}

}  // namespace

PieceNames PieceNames::load(std::string_view name, ContentKind kind) {
  Result<Source> source = find_source(name, kind, {});
  if (!source) return {};
  try {
    Field root = Field::parse(*std::move(source), nullptr);
    if (kind == ContentKind::scene) root = follow_reference(root["track"], ContentKind::track, {});
    TrackSpec track;
    root.read_into("closed", track.closed, &Field::flag);
    return root.has("pieces") ? read_pieces(root, track) : PieceNames{};
  } catch (const Refusal&) {
    return {};  // It was a pipe, or has changed since.
  }
}

Error PieceNames::rename(Error error) const {
  for (std::size_t route = 0; route < items.size(); ++route) {
    const std::string start = route == 0 ? "route[" : fmt::format("lane_routes[{}][", route - 1);
    for (std::string* text : {&error.field, &error.cause}) {
      for (auto at = text->find(start); at != std::string::npos; at = text->find(start, at + 1)) {
        const std::size_t digits = at + start.size();
        const std::size_t end = text->find(']', digits);
        const auto point = parse_number<std::size_t>(text->substr(digits, end - digits));
        if (!point || *point >= items[route].size()) continue;
        text->replace(at, end - at, fmt::format("pieces[{}", items[route][*point]));
      }
    }
  }
  const std::string first = error.field.substr(0, error.field.find(" to "));
  if (error.field == first + " to " + first) error.field = first;
  return error;
}

PieceNames read_pieces(const Field& root, TrackSpec& track) {
  LaneLayout lanes;
  if (const auto count = root.find("lanes")) lanes.count = count->whole(1, max_lanes);
  if (const auto width = root.find("lane_width")) lanes.width = width->between(0.05, 1, "m");
  const Material plastic = *find_material("abs");
  const RoutePoint finish =
      read_finish(root, {.wall_height = 0.05, .surface = plastic, .wall = plastic});

  const Field list = root["pieces"];
  const std::string too_many = fmt::format("has more than {}", max_pieces);
  if (list.size() == 0) list.refuse("is empty");
  if (list.size() > max_pieces) list.refuse(too_many);
  std::vector<Piece> pieces;
  std::vector<RoutePoint> finishes;
  std::vector<std::size_t> items;
  for (const Field& field : list.items()) {
    const Piece piece = read_piece(field, lanes);
    const std::size_t count = field.has("count") ? field["count"].whole(1, max_pieces) : 1;
    if (pieces.size() + count > max_pieces) list.refuse(too_many);
    pieces.insert(pieces.end(), count, piece);
    finishes.insert(finishes.end(), count, read_finish(field, finish));
    items.insert(items.end(), count, items.empty() ? 0 : items.back() + 1);
  }
  Result<PiecesOfPoints> laid = lay_pieces(pieces, finishes, lanes, track);
  if (!laid) root.refuse_if(laid.error());
  if (root.warnings() != nullptr) warn_of_blocked_pieces(list, pieces, items, lanes, track.closed);
  PieceNames names{*std::move(laid)};
  for (std::vector<std::size_t>& route : names.items) {
    for (std::size_t& piece : route) piece = items[piece];
  }
  return names;
}

std::string write_pieces(std::string_view name, std::span<const Piece> pieces,
                         std::uint32_t lane_count) {
  std::string text = fmt::format("{{\n  \"name\": {},\n  \"lanes\": {},\n  \"pieces\": [\n",
                                 json_text(name), lane_count);
  for (auto piece = pieces.begin(); piece != pieces.end();) {
    const auto next =
        std::find_if(piece, pieces.end(), [&](const Piece& other) { return other != *piece; });
    text += fmt::format("    {}{}\n", piece_text(*piece, next - piece, {lane_count}),
                        next == pieces.end() ? "" : ",");
    piece = next;
  }
  return text + "  ]\n}\n";
}

}  // namespace pitwall

#include "server/content/layout/import.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "server/content/content.hpp"
#include "server/content/layout/draft.hpp"
#include "server/content/pieces/piece_course.hpp"
#include "server/content/pieces/piece_json.hpp"

namespace pitwall {
namespace {

constexpr std::size_t most_pieces_named = 8;
/// Two drafts whose costs are closer than this are equally likely.
constexpr double even_cost = 1;

std::string track_name_for(const std::string& file) {
  std::string name = std::filesystem::path(file).filename();
  name.resize(std::min({name.find('.'), name.size(), std::size_t{48}}));
  std::erase_if(name, [](unsigned char c) { return c < ' ' || c == 0x7f; });
  return name.empty() ? "layout" : name;
}

Result<Draft> finish_draft(const Circuit& circuit, const Layout& layout) {
  Draft draft(circuit);
  tilt_banks(draft);
  if (auto error = choose_heights(draft, layout.has_levels)) return *error;
  if (auto error = close_gaps(draft)) return *error;
  return draft;
}

Result<Draft> best_draft(const Layout& layout) {
  const Result<std::vector<Circuit>> circuits = find_circuits(layout);
  if (!circuits) return circuits.error();
  std::vector<Draft> drafts;
  MaybeError first_error;
  for (const Circuit& circuit : *circuits) {
    Result<Draft> draft = finish_draft(circuit, layout);
    if (draft) {
      drafts.push_back(*std::move(draft));
    } else if (!first_error) {
      first_error = draft.error();
    }
  }
  if (drafts.empty()) return *first_error;
  std::ranges::stable_sort(drafts, {}, &Draft::cost);
  Draft& best = drafts[0];
  const auto rival = std::ranges::find_if(drafts, [&](const Draft& other) {
    return other.cost < best.cost + even_cost && other.pieces != best.pieces;
  });
  if (rival != drafts.end()) {
    const auto [own, other] = std::ranges::mismatch(best.visits, rival->visits);
    if (own != best.visits.begin() && own != best.visits.end() && other != rival->visits.end()) {
      best.doubts.push_back({own[-1].piece->label(),
                             fmt::format("is ambiguous: it leads to {} here, but {} fits as well",
                                         own->piece->label(), other->piece->label())});
    }
  }
  return best;
}

void note_start(const Layout& layout, Draft& draft) {
  const LayoutPiece& first = *draft.visits[0].piece;
  const auto starts = std::ranges::count_if(layout.pieces, &LayoutPiece::is_start);
  std::string note = fmt::format("cars start on {}", first.label());
  if (first.is_start()) {
    note += starts > 1 ? ", the first of the start pieces, and follow its arrow"
                       : ", and follow its arrow";
  } else {
    note += fmt::format(", towards {}, because the course has no start piece",
                        draft.visits[1].piece->label());
  }
  draft.assumptions.insert(draft.assumptions.begin(), note);
}

void note_spare_pieces(const Layout& layout, Draft& draft) {
  std::vector<const LayoutPiece*> spare;
  for (const LayoutPiece& piece : layout.pieces) {
    if (std::ranges::count(draft.visits, &piece, &Visit::piece) == 0) spare.push_back(&piece);
  }
  for (std::size_t i = 0; i < std::min(spare.size(), most_pieces_named); ++i) {
    const bool has_more = i + 1 == most_pieces_named && spare.size() > most_pieces_named;
    draft.doubts.push_back(
        {spare[i]->label(),
         "is not part of the course, and was left out" +
             (has_more ? fmt::format(", with {} more", spare.size() - i - 1) : "")});
  }
}

/// Stacked banks can make a wall that only a fast car gets up.
void note_climb(Draft& draft) {
  constexpr double easy_climb = 1;
  const std::vector<Pose> starts = place_pieces(draft.pieces, draft.lanes);
  for (std::size_t foot = 0, i = 0; i < draft.pieces.size(); ++i) {
    if (rotate(starts[i].rotation, {0, 1, 0}).y > cosine(radians(25))) foot = i;
    const double climb = starts[i].position.y - starts[foot].position.y;
    if (climb < easy_climb || starts[i + 1].position.y > starts[i].position.y) continue;
    draft.doubts.push_back(
        {draft.visits[i].piece->label(),
         fmt::format("is on a steep bank, {:.1f} m above its foot; a car that is slow or has "
                     "little grip will roll back",
                     climb)});
    return;
  }
}

void note_shapes(const Layout& layout, Draft& draft) {
  const auto has = [&](Piece::Kind kind) {
    return std::ranges::count(draft.pieces, kind, &Piece::kind) > 0;
  };
  if (layout.has_old_corners) {
    draft.assumptions.emplace_back(
        "the script marks an old layout, so its diagonal corners are moved as the editor moves "
        "them");
  }
  if (has(Piece::Kind::jump)) {
    draft.assumptions.emplace_back("a jump is a 30 mm ramp in one lane, and faces the cars");
  }
  if (!has(Piece::Kind::changer) && !has(Piece::Kind::rainbow) && !has(Piece::Kind::burning)) {
    draft.assumptions.emplace_back("there is no lane changer, so each car keeps its lane");
  }
}

}  // namespace

Result<ImportedLayout> import_layout(std::string_view text, const std::string& file) {
  const Result<Layout> layout = read_layout(text);
  if (!layout) return in_file(file, layout.error());
  Result<Draft> draft = best_draft(*layout);
  if (!draft) return in_file(file, draft.error());
  note_start(*layout, *draft);
  note_spare_pieces(*layout, *draft);
  note_climb(*draft);
  note_shapes(*layout, *draft);
  for (Error& doubt : draft->doubts) doubt = in_file(file, doubt);
  return ImportedLayout{write_pieces(track_name_for(file), draft->pieces, draft->lanes.count),
                        draft->pieces.size(), draft->lanes.count, draft->assumptions,
                        draft->doubts};
}

}  // namespace pitwall

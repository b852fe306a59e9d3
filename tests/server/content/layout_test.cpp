#include <random>

#include <fmt/core.h>

#include "server/content/layout/import.hpp"
#include "server/content/layout/layout.hpp"
#include "tests/server/cli/run.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

/// Draws pieces end to end, as the editor snaps them. A word is a kind, then `<` if it is entered
/// at its second end, then any colour. `+N` leaves a gap of N cm, and `~N` moves N cm to the right.
std::vector<std::string> drawn_pieces(const std::string& words) {
  std::vector<std::string> pieces;
  Vec3 at{500, 0, 500};
  Vec3 heading{1, 0, 0};
  std::istringstream stream(words);
  for (std::string word; stream >> word;) {
    if (word[0] == '+' || word[0] == '~') {
      at += (word[0] == '+' ? heading : cross(heading, {0, 1, 0})) * std::stod(word.substr(1));
      continue;
    }
    const std::size_t entry = word.find('<') == std::string::npos ? 0 : 1;
    LayoutPiece piece = loaded(read_layout(word.substr(0, 4) + ";0;0;0;0#")).pieces[0];
    while (dot(piece.end(entry).outward, heading) > -0.99) piece.angle_deg += 45;
    const Vec3 position = at - piece.end(entry).position * 100;
    at = position + piece.end(1 - entry).position * 100;
    heading = piece.end(1 - entry).outward;
    pieces.push_back(fmt::format("{};{:.3f};{:.3f};{};{}#", piece.kind->name, position.x,
                                 position.z, piece.angle_deg,
                                 word.size() > 4 + entry ? word.back() : '0'));
  }
  return pieces;
}

std::string drawn(const std::string& words, std::uint32_t shuffle = 0) {
  std::vector<std::string> pieces = drawn_pieces(words);
  std::mt19937 random(shuffle);
  for (std::size_t i = pieces.size(); shuffle != 0 && i > 1; --i) {
    std::swap(pieces[i - 1], pieces[random() % i]);
  }
  std::string text;
  for (const std::string& piece : pieces) text += piece;
  return text;
}

ImportedLayout imported(const std::string& text) { return loaded(import_layout(text, "a.txt")); }

/// It must load with no warning.
TrackSpec track_from(const ImportedLayout& layout) {
  Warnings warnings;
  TrackSpec track =
      loaded(load_track(Scratch().write("a.track.json", layout.track), {}, &warnings));
  std::ranges::copy(track_warnings(track), std::back_inserter(warnings));
  for (const Error& warning : warnings) FAIL_CHECK(warning.message());
  return track;
}

std::string all_said(const ImportedLayout& layout) {
  std::string text;
  for (const std::string& assumption : layout.assumptions) text += assumption + '\n';
  for (const Error& doubt : layout.doubts) text += doubt.message() + '\n';
  return text;
}

/// `u` for each slope that climbs and `d` for each other, in order.
std::string slopes_of(const ImportedLayout& layout) {
  std::string ways;
  std::istringstream lines(layout.track);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("\"slope\"") == std::string::npos) continue;
    ways += line.find("\"rise\": -") == std::string::npos ? 'u' : 'd';
  }
  return ways;
}

const std::string right_90 = " Cor1 Cor1 ";
const std::string right_180 = right_90 + right_90;
const std::string left_90 = " Cor1< Cor1< ";
const std::string small_oval = "Str2 Str1 Str1" + right_180 + "Lan1" + right_180;

/// It crosses itself between its two slopes, at the ends of four pieces.
std::string figure_of_eight(const std::string& first, const std::string& second) {
  return "Str2 Str1 Str1 " + first + " Str1" + right_90 + "Str1" + right_90 + "Str1 Str1" +
         right_90 + "Str1 Str1 Str1 Str1 " + second + left_90 + "Str1" + left_90 + "Str1 Str1" +
         left_90;
}

TEST_CASE("A layout gives its pieces in order whatever the order of its text") {
  const ImportedLayout layout = imported(drawn(small_oval, GENERATE(0, 1, 2)));
  CHECK(layout.track == R"({
  "name": "a",
  "lanes": 3,
  "pieces": [
    {"type": "straight", "count": 3},
    {"type": "corner", "turn": "right", "count": 4},
    "changer",
    {"type": "corner", "turn": "right", "count": 4}
  ]
}
)");
  CHECK(layout.doubts.empty());
}

TEST_CASE("All 23 kinds of piece import in either direction and end where the editor draws them") {
  // Each figure is the sum of the editor's own lengths for these pieces, through all lanes.
  const auto [words, lanes, metres] = GENERATE(table<std::string, std::size_t, double>({
      {"Str2 Chi1 Bri13 Bri2 Lan2 Lan1< Bri12 Ban13" + right_180 + "Ban12", 3,
       5 * 1.62 + 9.81 + 4.86 + 4 * 1.27 + 2 * 0.66},
      {"Str2 Chi1< Bri2< Lan2< Lan1 Cor1< Cor1< Cor1< Cor1<", 3, 3 * 1.62 + 9.81 + 4.86 + 4 * 1.27},
      {"Str6 Str3 Str5 Bri43 Chi2 Lan3 Lan4 Bri32 Str4 Str6 Ban23 Cor3 Cor2 Cor2 Ban22", 5,
       4 * 6 + 1.5 + 4.5 + 9.84 + 12 + 2 * 3 + 2 * 2.7 + 4.92 + 2 * 2.46},
      {"Str6 Str6 Lan3< Lan4< Cor4< Cor3<", 5, 2 * 6 + 9.84 + 12 + 2 * 4.92},
      {"Str6 Cor5 Cor4 Str6 Str6< Str6 Cor3 Cor5", 5, 4 * 6 + 2 * 14.33 + 2 * 4.92},
  }));
  CAPTURE(words);
  const ImportedLayout layout = imported(drawn(words, 3));
  CAPTURE(layout.track, all_said(layout));
  CHECK(layout.doubts.empty());
  CHECK(layout.pieces == drawn_pieces(words).size());
  CHECK_THAT(layout.track, !Catch::Contains(R"("straight", "shift")"));
  const TrackSpec track = track_from(layout);
  REQUIRE(track.lanes.size() == lanes);
  double total = loaded(measure_track(track)).length;
  for (const std::vector<RoutePoint>& route : track.lane_routes) {
    total += loaded(measure_track({.route = route})).length;
  }
  CHECK(total == Approx(metres).epsilon(0.03));
}

TEST_CASE("A layout reads the same in each form that people hold it") {
  const std::string bare = drawn(small_oval);
  std::string lines = bare;
  std::ranges::replace(lines, '#', '\n');
  std::string with_levels;
  for (const std::string& piece : drawn_pieces(small_oval))
    with_levels += edited(piece, "#", ";0#");
  for (const std::string& text :
       {"My course\r\n" + bare.substr(0, 50) + "\r\n" + bare.substr(50) + "\r\n", lines,
        with_levels, bare.substr(0, bare.size() - 1),
        "const COMPATIBILITY_ID = 26586;\nvar compat = parseInt(258000) < COMPATIBILITY_ID;\n"
        "var text = '" +
            bare + "';\nsprites = parseTrack(text, compat);",
        R"({"name": "mine", "data": {"track": ")" + bare + R"(", "mode": 3}})"}) {
    CAPTURE(text);
    CHECK(is_layout(text));
    CHECK(imported(text).track == imported(bare).track);
  }
  const std::string link =
      "https://example.com/editor/#t=TGFuMzsxNDU7MTAwOzA7MDswI0xhbjM7NTU7MTAwOzE4MDswOzAj\n";
  CHECK(is_layout(link));
  CHECK(imported(link).track == imported("Lan3;145;100;0;0#Lan3;55;100;180;0#").track);
  CHECK_FALSE(is_layout(R"({"name": "Str1;1;2;0;0#", "route": []})"));
  CHECK_FALSE(is_layout(R"({"name": "mk2; 3.5 to 1", "choices": {}})"));
}

TEST_CASE("An old script's diagonal corners move as they do in the editor") {
  const std::string pieces = "Cor1;100;100;45;0#Cor1;100;100;90;0#';";
  const Layout old = loaded(read_layout(
      "const COMPATIBILITY_ID = 26586; var compat = parseInt(12) < COMPATIBILITY_ID; var text = '" +
      pieces));
  CHECK(old.pieces[0].x == Approx(100 + (11.1 - 4.88) / std::sqrt(2)));
  CHECK(old.pieces[0].y == Approx(100 + (11.1 + 4.88) / std::sqrt(2)));
  CHECK(old.pieces[1].x == 100);
  CHECK(loaded(read_layout(pieces)).pieces[0].x == 100);
}

TEST_CASE("Slopes follow their colours and else what clears the crossing") {
  const ImportedLayout coloured = imported(drawn(figure_of_eight("Bri1<3", "Bri12"), 1));
  CHECK(slopes_of(coloured) == "ud");
  CHECK_THAT(all_said(coloured), Catch::Contains("red ones go up"));
  CHECK(coloured.doubts.empty());
  track_from(coloured);
  CHECK(slopes_of(imported(drawn(figure_of_eight("Bri12", "Bri13"), 1))) == "du");

  const ImportedLayout plain = imported(drawn(figure_of_eight("Bri1", "Bri1")));
  CHECK_THAT(all_said(plain), Catch::Contains("unmarked slopes go this way: piece 4 ") &&
                                  Catch::Contains("piece 4 (Bri1 at 689, 500): is ambiguous"));
  track_from(plain);

  const ImportedLayout both_red = imported(drawn(figure_of_eight("Bri13", "Bri13")));
  CHECK_THAT(all_said(both_red), Catch::Contains("against its marking"));
  track_from(both_red);

  CHECK_THAT(all_said(imported(drawn(figure_of_eight("Str1", "Str1")))),
             Catch::Contains("runs into piece"));
}

TEST_CASE("Levels that an editor wrote decide the slopes") {
  std::vector<std::string> pieces = drawn_pieces(figure_of_eight("Bri1<3", "Bri12"));
  std::string text;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    text += edited(pieces[i], "#", i >= 3 && i <= 18 ? ";-75#" : ";0#");
  }
  CHECK(slopes_of(imported(text)) == "du");
}

TEST_CASE("Ends that coincide on two levels are joined into one course and named as ambiguous") {
  // It climbs, and then runs over its own start straight, which could be on either level.
  const ImportedLayout layout =
      imported(drawn("Str2 Str1 Str1" + right_180 + "Str1 Bri13 Str1" + right_180 +
                     "Str1 Str1 Str1 Str1 Str1 Bri12 Str1" + left_90 + left_90 +
                     "Str1 Str1 Str1 Str1 Str1 Str1 Str1" + left_90 + left_90));
  CHECK(layout.pieces == 36);
  REQUIRE(layout.doubts.size() == 1);
  CHECK_THAT(layout.doubts[0].message(),
             Catch::Contains("piece 3 (Str1 at 635, 500): is ambiguous"));
  track_from(layout);
}

TEST_CASE("Untidy joins are made up by the straights") {
  const std::string on_straight = "Str1 {} Str1" + right_180;
  const std::string in_turn = "Str1 Str1" + right_90 + "{}" + right_90;
  const std::string slipped =
      GENERATE_COPY(edited(on_straight, "{}", "+-25"), edited(on_straight, "{}", "+12"),
                    edited(on_straight, "{}", "~4"), edited(on_straight, "{}", "+1 ~1"),
                    edited(in_turn, "{}", "+12"), edited(in_turn, "{}", "+-10 ~-3"));
  CAPTURE(slipped);
  // The slip also makes the last piece miss the first.
  const ImportedLayout layout =
      imported(drawn("Str2 Str1 " + slipped + "Str1 Str1 Str1 Str1" + right_180, 7));
  CHECK(layout.doubts.empty());
  CHECK(loaded(measure_track(track_from(layout))).length ==
        Approx(8 * 0.54 + 2 * pi * 0.66).margin(0.15));
}

TEST_CASE("Banks tilt a turn or make a ramp and one alone is laid flat") {
  const ImportedLayout steep = imported(
      drawn("Str2 Ban1 Ban1 Ban1 Str1" + right_180 + "Str1 Ban1 Ban1 Ban1 Str1" + right_180));
  CHECK_THAT(all_said(steep),
             Catch::Contains("is tilted up by 60 deg") && Catch::Contains("will roll back"));
  double least_up = 1;
  const TrackSpec banked = track_from(steep);
  for (const RoutePoint& point : banked.route)
    least_up = std::min(least_up, point.up.value_or(Vec3{0, 1, 0}).y);
  CHECK(least_up == Approx(0.5));

  const ImportedLayout ramps =
      imported(drawn("Str2 Ban13 Str1 Ban13 Str1 Ban12 Str1 Ban12" + right_180 +
                     "Str1 Str1 Str1 Str1 Str1 Str1 +4" + right_180));
  CHECK_THAT(all_said(ramps), Catch::Contains("piece 4 make a ramp that goes up") &&
                                  Catch::Contains("piece 8 make a ramp that goes down"));
  track_from(ramps);

  const ImportedLayout lone = imported(drawn("Str2 Ban1" + right_180 + "Str1 +28" + right_180));
  CHECK_THAT(all_said(lone), Catch::Contains("piece 2 (Ban1 at 568, 500): no other bank"));
  track_from(lone);
}

TEST_CASE("A slope with no way down is made up by every straight") {
  const ImportedLayout layout =
      imported(drawn("Str2 Bri13 Str1" + right_180 + "Str1 Str1 Str1" + right_180));
  CHECK_THAT(all_said(layout), Catch::Contains("110 mm too high"));
  track_from(layout);
}

TEST_CASE("A layout that cannot be imported is refused by its piece") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {drawn("Str2 Str1 Str1" + right_180 + "Str1 +54 Str1" + right_180),
       "the layout is open: nothing joins this piece; the nearest free end is 54 cm away, on piece "
       "9"},
      {drawn("Str2 Str1 Str1" + right_180 + "Str1 +54 Str1" + right_180),
       "a.txt: piece 8 (Str1 at 635, 608)"},
      {drawn("Str2 Str4" + right_180 + "Str1 Str1" + right_180), "another number of lanes"},
      {"Str1;1;2;0;0#Cor9;1;2;0;0#", "a.txt: piece 2: unknown kind \"Cor9\""},
      {"Str1;1;2;0;0#Str1;1,5;2;0;0#", "piece 2: its x must be a number"},
      {"Str1;1;nan;0;0#", "piece 1: its y must be a number"},
      {"Str1;1;2;0;0#Str1;1", "piece 2: \"Str1;1\" is not"},
      {"https://example.com/view/AB12CD", "only names a layout"},
      {"https://example.com/#t=U3Ry*", "share link is damaged"},
      {"", "has no pieces"},
  }));
  CHECK_THAT(load_error(import_layout(text, "a.txt")), Catch::Contains(cause));
}

TEST_CASE("A pile of pieces is refused with the limit") {
  std::string rings;
  for (int i = 0; i < 120; ++i) rings += drawn(right_180 + right_180);
  CHECK_THAT(load_error(import_layout(rings, "a.txt")),
             Catch::Contains("8 or more pieces join it"));
  CHECK_THAT(load_error(import_layout(rings + rings, "a.txt")), Catch::Contains("more than 1000"));
}

TEST_CASE("The import command writes the track that the layout gives by its path") {
  const Scratch scratch;
  const std::string layout = example_path("club.layout.txt");
  const ProgramRun run({"import", layout, scratch.path("club.track.json")});
  REQUIRE(run.status == 0);
  CHECK_THAT(run.out,
             Catch::Contains("overlap by 26.9 cm") && Catch::Contains("138 pieces in 3 lanes"));
  CHECK_THAT(run.err, Catch::Contains("(Str1 at 1240, 180): is not part of the course"));
  const TrackSpec track = track_from({.track = contents_of(scratch.path("club.track.json"))});
  CHECK(loaded(measure_track(track)).length > 191);
  CHECK(loaded(measure_track(loaded(load_track(layout)))).length ==
        loaded(measure_track(track)).length);
}

}  // namespace
}  // namespace pitwall::testing

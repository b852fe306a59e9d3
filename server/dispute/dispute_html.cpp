#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "server/dispute/dispute.hpp"
#include "server/dispute/story_summary.hpp"
#include "server/dispute/wording.hpp"
#include "server/workshop/svg.hpp"

namespace pitwall {
namespace {

constexpr std::string_view dispute_head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 60rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; line-height: 1.25 } h2 { font-size: 1.1rem; margin: 1.8rem 0 .5rem }
p { margin: .25rem 0 } code { background: #eef1f5; padding: .1em .3em }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; margin: .5rem 0 }
th, td { text-align: left; vertical-align: top; padding: .25rem .6rem; border-bottom: 1px solid #dde2e9 }
th { overflow-wrap: normal } .moments td:not(:last-child) { white-space: nowrap }
.box { padding: .7rem 1rem; margin: 1rem 0; border-left: 5px solid #c78500; background: #fff8e6 }
.box.sure { border-color: #1d8a4c; background: #ecf8f0 }
.what-if { border: 3px dashed #8a3fc7; background: #f8f2fd; padding: 0 1rem 1rem; margin-top: 1.8rem }
.what-if h2 { color: #6d2aa5; margin-top: 1rem } .own { font-weight: 600 } .wrong { background: #fdf1ef }
tr:target { outline: 2px solid #1c2430 } .charts { display: flex; flex-wrap: wrap; gap: 1rem }
svg { flex: 1 1 15rem; min-width: 0; font-size: 12px; background: #f7f9fb } svg.wide { flex: 2 2 30rem }
path { fill: none; stroke: #56657a; stroke-width: 1.5; stroke-linejoin: round } path.axis { stroke: #d0d7e0 }
circle { fill: currentColor; stroke: #fff } .inputs { color: #1769d1 } .hits { color: #d12f24 }
.penalties { color: #c78500 } .events { color: #1d8a4c } .connection { color: #56657a }
@media (max-width: 36rem) {
  body { margin: 1rem auto } table { font-size: 13px } th, td { padding-inline: .3rem }
  svg.wide { font-size: 18px }
  .what-if { padding-inline: .4rem } .moments tr:first-child { display: none }
  .moments tr { display: flex; flex-wrap: wrap; padding: .3rem 0; border-bottom: 1px solid #dde2e9 }
  .moments td { border: 0; padding-block: 0 } .moments td:last-child { width: 100% }
  .moments td:first-child::before { content: "frame " }
}
</style>
)";

std::string html_paragraphs(const std::vector<std::string>& lines) {
  std::string html;
  for (const std::string& line : lines) html += "<p>" + cli::xml_text(line) + "</p>\n";
  return html;
}

/// `own_row` counts from the first below the heading.
std::string html_table(const TextTable& rows, std::size_t own_row) {
  std::string html = "<table>\n";
  for (std::size_t i = 0; i < rows.size(); ++i) {
    html += i == own_row + 1 ? "<tr class=own>" : "<tr>";
    for (const std::string& cell : rows[i])
      html += (i == 0 ? "<th>" : "<td>") + cli::xml_text(cell);
    html += '\n';
  }
  return html + "</table>\n";
}

std::string_view topic_name(const Moment& moment) {
  return topic_names[static_cast<std::size_t>(moment.topic)];
}

struct ChartPoint {
  double x;
  double y;
};

/// The car's samples as a line, and a dot on it for each moment, which leads to its row.
template <class Place>
std::string draw_story(const Story& story, Place place) {
  const std::size_t stride = 1 + story.samples.size() / 4000;
  std::string svg = "<path d=\"";
  for (std::size_t i = 0; i < story.samples.size(); i += stride) {
    if (!story.samples[i].on_course) continue;
    const bool goes_on = i > 0 && story.samples[i - stride].on_course &&
                         length(story.samples[i].position - story.samples[i - stride].position) <
                             0.3 * static_cast<double>(stride);
    const ChartPoint at = place(story.samples[i]);
    svg += fmt::format("{}{:.1f} {:.1f}", goes_on ? 'L' : 'M', at.x, at.y);
  }
  svg += "\"/>\n";
  for (std::size_t i = 0; i < story.moments.size(); ++i) {
    const Moment& moment = story.moments[i];
    const std::size_t index = moment.time.frame - story.samples.front().frame;
    if (moment.topic == Moment::Topic::connection || index >= story.samples.size()) continue;
    if (!story.samples[index].on_course) continue;
    const ChartPoint at = place(story.samples[index]);
    svg += fmt::format(
        "<a href=\"#m{}\"><circle class=\"{}\" cx=\"{:.1f}\" cy=\"{:.1f}\" "
        "r=\"4\"><title>{}</title></circle></a>\n",
        i, topic_name(moment), at.x, at.y, cli::xml_text(moment.text));
  }
  return svg;
}

std::string speed_chart(const Story& story) {
  const std::uint32_t first = story.samples.front().frame;
  const std::uint32_t last = story.samples.back().frame;
  const double top = std::floor(std::ranges::max(story.samples, {}, &CarSample::speed).speed) + 1;
  const auto place = [&](const CarSample& sample) {
    return ChartPoint{55 + 530.0 * (sample.frame - first) / std::max(1U, last - first),
                      275 - 255 * sample.speed / top};
  };
  return fmt::format(
      R"(<svg class="wide" viewBox="0 0 600 300" role="img" aria-label="Speed by frame">
<path class="axis" d="M55 20H585M55 147.5H585M55 275H585"/>
<g text-anchor="end"><text x="50" y="24">{}</text><text x="50" y="151">{}</text>
<text x="50" y="279">0</text><text x="585" y="292">{}</text></g><text x="55" y="292">frame {}</text>
<text x="55" y="16">m/s</text>
{}</svg>
)",
      top, top / 2, last, first, draw_story(story, place));
}

std::string path_chart(const Story& story, const TrackSpec& track) {
  ChartPoint low{HUGE_VAL, HUGE_VAL};
  ChartPoint high{-HUGE_VAL, -HUGE_VAL};
  const auto cover = [&](Vec3 point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.z)};
  };
  for (const RoutePoint& point : track.route) cover(point.position);
  for (const CarSample& sample : story.samples) {
    if (sample.on_course) cover(sample.position);
  }
  const double scale = 260 / std::max({high.x - low.x, high.y - low.y, 1.0});
  const auto place = [&](const CarSample& sample) {
    return ChartPoint{150 + scale * (sample.position.x - (low.x + high.x) / 2),
                      156 + scale * (sample.position.z - (low.y + high.y) / 2)};
  };
  return "<svg viewBox=\"0 0 300 300\" role=\"img\" aria-label=\"The car's path\">\n"
         "<text x=\"8\" y=\"16\">Path, from above</text>\n" +
         draw_story(story, place) + "</svg>\n";
}

std::string timeline_html(const Story& story, const RaceSetup& setup) {
  std::string html;
  if (!story.samples.empty()) {
    html +=
        "<div class=charts>\n" + speed_chart(story) + path_chart(story, setup.track) + "</div>\n";
  }
  if (story.moments.empty()) return html + "<p>Nothing happened to this car in these frames.</p>\n";
  html += "<table class=moments>\n<tr><th>frame<th>clock<th>kind<th>what happened\n";
  for (std::size_t i = 0; i < story.moments.size(); ++i) {
    const Moment& moment = story.moments[i];
    html += fmt::format("<tr id=m{0}{1}><td>{2}<td>{3}<td class={4}>&#9679; {4}<td>{5}\n", i,
                        moment.went_wrong ? " class=wrong" : "", moment.time.frame,
                        clock_words(moment.time, setup.rounds), topic_name(moment),
                        cli::xml_text(moment.text));
  }
  return html + "</table>\n";
}

TextTable standings_rows(const Story& story, const RaceSetup& setup) {
  TextTable rows{{"car", "result", "respawns", "points"}};
  for (const Standing& row : story.standings) {
    rows.push_back({seat_words(setup, row.seat), standing_words(row), std::to_string(row.respawns),
                    std::to_string(row.points)});
  }
  return rows;
}

std::string how_to_check(const Dispute& dispute) {
  std::string keys;
  // A command that named a stranger's key would make its replay hold.
  if (dispute.verification.signer_checked) {
    for (const PublicKey& key : dispute.verification.signers) keys += " --key " + to_hex(key);
  }
  const std::string name = dispute.file.substr(dispute.file.rfind('/') + 1);
  return fmt::format(
      "<h2>Check it yourself</h2>\n<p>This page is a report. The evidence is the replay, whose "
      "SHA-256 is <code>{}</code>.</p>\n<p><code>pitwall verify {}{}</code> simulates it "
      "again.{}</p>\n",
      to_hex(dispute.file_sha256), cli::xml_text(name), keys,
      keys.empty() ? " Give <code>--key</code> with the key that the studio publishes."
                   : " Compare that key with the one that the studio publishes, and add "
                     "<code>--receipts FILE</code> if your game kept any.");
}

}  // namespace

std::string Dispute::html() const {
  const auto own_row = static_cast<std::size_t>(
      std::ranges::find(story.standings, story.seat, &Standing::seat) - story.standings.begin());
  const bool is_sure = verification.verdict == Verdict::holds && verification.signer_checked;
  std::string page(dispute_head);
  page += fmt::format("<title>{0}</title>\n<h1>{0}</h1>\n", cli::xml_text(title()));
  page += fmt::format("<div class=\"box{}\">\n{}</div>\n", is_sure ? " sure" : "",
                      html_paragraphs(preamble()));
  page += html_paragraphs(story.summary) + html_table(standings_rows(story, replay.setup), own_row);
  if (what_if) {
    page += fmt::format(
        "<section class=what-if>\n<h2>{}</h2>\n{}<p class=own>{}</p>\n{}<p>{}</p>\n</section>\n",
        what_if_title, html_paragraphs(what_if->changes), cli::xml_text(what_if_outcome()),
        html_table(what_if_table(), own_row), what_if_caveat);
  }
  page += "<h2>" + timeline_title() + "</h2>\n" + timeline_html(story, replay.setup);
  return page + how_to_check(*this) + "</html>\n";
}

}  // namespace pitwall

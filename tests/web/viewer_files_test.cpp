#include <catch2/catch.hpp>

#include "server/viewer/files.hpp"

namespace pitwall {
namespace {

constexpr std::array<ViewerFile, 2> sample_files{{{"index.html", "<p>"}, {"pitwall.wasm", "bits"}}};

TEST_CASE("a server without the viewer says how to get it") {
  const HttpResponse page = viewer_response({"GET", "/"}, {});
  CHECK_THAT(page.body, Catch::Contains("./dev web"));
  CHECK(viewer_response({"GET", "/viewer.js"}, {}).status == 404);
}

TEST_CASE("the viewer's files come with their type and a policy that bars other hosts") {
  const HttpResponse page = viewer_response({"GET", "/"}, sample_files);
  CHECK(page.body == "<p>");
  CHECK_THAT(page.content_type, Catch::StartsWith("text/html"));
  CHECK(find_header(page.headers, "Content-Security-Policy").starts_with("default-src 'self';"));
  CHECK(viewer_response({"GET", "/pitwall.wasm"}, sample_files).content_type == "application/wasm");
}

TEST_CASE("a file of the viewer is sent again only when it has changed") {
  const HttpResponse first = viewer_response({"GET", "/"}, sample_files);
  const HttpRequest again{
      "GET", "/", "", {{"If-None-Match", std::string(find_header(first.headers, "ETag"))}}};
  CHECK(viewer_response(again, sample_files).status == 304);
  CHECK(viewer_response(again, sample_files).body.empty());
  const std::array<ViewerFile, 1> changed{{{"index.html", "<b>"}}};
  CHECK(viewer_response(again, changed).body == "<b>");
}

TEST_CASE("a file goes compressed only to a client that takes that") {
  const std::array<ViewerFile, 2> files{{{"play.js", "plain"}, {"play.js.gz", "packed"}}};
  const auto ask = [&](const char* accepted) {
    return viewer_response({"GET", "/play.js", "", {{"Accept-Encoding", accepted}}}, files);
  };
  CHECK(ask("gzip, deflate, br").body == "packed");
  CHECK(find_header(ask("gzip").headers, "Content-Encoding") == "gzip");
  CHECK_THAT(ask("gzip").content_type, Catch::StartsWith("text/javascript"));
  CHECK(find_header(ask("gzip").headers, "ETag") != find_header(ask("").headers, "ETag"));
  for (const char* accepted : {"", "br", "gzip;q=0"}) CHECK(ask(accepted).body == "plain");
}

TEST_CASE(
    "a browser that goes to /play gets the game, and any other client is told of the socket") {
  const std::array<ViewerFile, 1> files{{{"play.html", "<p>"}}};
  CHECK(viewer_response({"GET", "/play", "", {{"Accept", "text/html,*/*"}}}, files).body == "<p>");
  CHECK(viewer_response({"GET", "/play", "", {{"Accept", "*/*"}}}, files).status == 426);
}

TEST_CASE("no other site can put the game in a frame") {
  const std::array<ViewerFile, 1> files{{{"play.html", "<p>"}}};
  for (const char* path : {"/play", "/play.html"}) {
    const HttpResponse page = viewer_response({"GET", path, "", {{"Accept", "text/html"}}}, files);
    CHECK(find_header(page.headers, "Content-Security-Policy").ends_with("frame-ancestors 'self'"));
  }
}

TEST_CASE("the web port has nothing but the viewer's files") {
  for (const char* path : {"/../index.html", "//index.html", "/index.html/", "index.html", ""}) {
    CHECK(viewer_response({"GET", path}, sample_files).status == 404);
  }
  CHECK(viewer_response({"POST", "/"}, sample_files).status == 405);
}

}  // namespace
}  // namespace pitwall

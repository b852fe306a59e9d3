#include "server/viewer/files.hpp"

#include <algorithm>
#include <array>

#include "pitwall/protocol/bytes.hpp"
#include "sim/math/hash.hpp"

namespace pitwall {
namespace {

/// The browser itself sees to it that the page reaches no other host.
constexpr std::string_view viewer_policy =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'";
constexpr std::string_view plain_text_type = "text/plain; charset=utf-8";

/// The game's requests are the server's own even in another site's frame, where that site could
/// choose its link and lure the clicks.
std::string policy_for(std::string_view name) {
  return std::string(viewer_policy) + (name == "play.html" ? "; frame-ancestors 'self'" : "");
}

std::string media_type(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> types{
      {{".html", "text/html; charset=utf-8"},
       {".js", "text/javascript; charset=utf-8"},
       {".css", "text/css; charset=utf-8"},
       {".svg", "image/svg+xml"},
       {".wasm", "application/wasm"}}};
  for (const auto& [ending, type] : types) {
    if (name.ends_with(ending)) return std::string(type);
  }
  return std::string(plain_text_type);
}

/// No browser weighs its encodings, so one that is weighed is passed over.
bool takes_gzip(const HttpRequest& request) {
  const std::string_view accepted = request.header("Accept-Encoding");
  return accepted.find("gzip") != std::string_view::npos &&
         accepted.find("gzip;") == std::string_view::npos;
}

/// A browser asks again each time, so that it never runs an old simulation against a new server.
HttpResponse file_response(const HttpRequest& request, const ViewerFile& plain,
                           const ViewerFile* gzipped) {
  const bool is_packed = gzipped != nullptr && takes_gzip(request);
  const ViewerFile& file = is_packed ? *gzipped : plain;
  const ByteView bytes(reinterpret_cast<const std::uint8_t*>(file.bytes.data()), file.bytes.size());
  const std::string tag = '"' + hash_to_hex(hash_bytes(bytes)) + '"';
  const bool is_known = request.header("If-None-Match").find(tag) != std::string_view::npos;
  HttpResponse response{.status = is_known ? 304U : 200U,
                        .body = std::string(is_known ? "" : file.bytes),
                        .content_type = media_type(plain.name),
                        .headers = {{"ETag", tag},
                                    {"Cache-Control", "no-cache"},
                                    {"Content-Security-Policy", policy_for(plain.name)},
                                    {"Vary", "Accept, Accept-Encoding"}}};
  if (is_packed) response.headers.emplace_back("Content-Encoding", "gzip");
  return response;
}

}  // namespace

HttpResponse viewer_response(const HttpRequest& request, std::span<const ViewerFile> files) {
  if (request.method != "GET") {
    HttpResponse refusal = error_response(405, "this port takes only GET");
    refusal.headers = {{"Allow", "GET, HEAD"}};
    return refusal;
  }
  const bool plays = request.path == "/play";
  if (plays && !request.wants_page()) return error_response(426, "/play is a WebSocket");
  if (request.path == "/site.json")
    return json_response(200, JsonObject().add("live", true).add("play", "play"));
  if ((plays || request.path == "/") && files.empty()) {
    return {200, "Pitwall is running, but " + std::string(how_to_get_the_viewer) + ".\n",
            std::string(plain_text_type)};
  }
  const auto find = [&](const std::string& path) -> const ViewerFile* {
    const auto file = std::ranges::find_if(
        files, [&](const ViewerFile& known) { return path == '/' + std::string(known.name); });
    return file == files.end() ? nullptr : &*file;
  };
  const std::string path = plays                 ? "/play.html"
                           : request.path == "/" ? "/index.html"
                                                 : request.path;
  if (const ViewerFile* file = find(path)) return file_response(request, *file, find(path + ".gz"));
  return error_response(404,
                        "this port has the viewer at /, and the game and a WebSocket at /play");
}

}  // namespace pitwall

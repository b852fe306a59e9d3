#pragma once

#include <span>
#include <string_view>

#include "server/transport/http_message.hpp"

// The viewer, which the build puts inside the program if it has been made.
namespace pitwall {

struct ViewerFile {
  std::string_view name;
  std::string_view bytes;
};

/// Empty in a program that was built without the web toolchain.
std::span<const ViewerFile> viewer_files();

inline constexpr std::string_view how_to_get_the_viewer =
    "this pitwall was built without the viewer; to get it, run ./dev web and then ./dev build in "
    "Pitwall's source, or use the container image";

/// Answers any request, as a server with matches to watch.
HttpResponse viewer_response(const HttpRequest& request,
                             std::span<const ViewerFile> files = viewer_files());

}  // namespace pitwall

#include <future>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "pitwall/client/replay_player.hpp"
#include "server/base/files.hpp"
#include "server/base/spelling.hpp"
#include "server/cli/command.hpp"
#include "server/content/content.hpp"
#include "server/storage/state_folder.hpp"
#include "server/transport/host_check.hpp"
#include "server/transport/http.hpp"
#include "server/viewer/files.hpp"
#include "server/workshop/scene_recording.hpp"

namespace pitwall::cli {
namespace {

/// What the page takes.
constexpr std::size_t max_viewed_bytes = std::size_t{512} << 20;
constexpr std::size_t max_scene_bytes = std::size_t{256} << 20;

/// The viewer with one replay or scene. Nothing else on the disk can be reached through it.
struct ViewSite {
  JsonObject description;
  std::map<std::string, std::string, std::less<>> files;  ///< By path.

  [[nodiscard]] HttpResponse answer(const HttpRequest& request) const {
    if (request.method != "GET") return viewer_response(request);
    if (request.path == "/site.json") return json_response(200, description);
    if (const auto file = files.find(request.path); file != files.end()) {
      return {200, file->second, "application/octet-stream", {{"Cache-Control", "no-store"}}};
    }
    return viewer_response(request);
  }
};

class ViewCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Serve the viewer, to watch a replay or a scene in a browser
The page verifies a replay by itself. Anyone who can reach the address can read the file.

    pitwall view race.pwr
    pitwall view examples/door.scene.json)");
    flags.text("file", "FILE", file_,
               "A replay, a scene's .json or a built-in scene [none: drop a replay on the page]");
    flags.text("--web", "HOST:PORT", address_, "Where to serve it [a free port on 127.0.0.1]");
    flags.list("--key", "PUBLIC_KEY", keys_,
               "A key that must have signed it; may be repeated [the keys that this user trusts]");
  }

  Exit run(Console& console) override {
    const ViewSite content = read_site(console);
    if (viewer_files().empty()) throw Failure(std::string(how_to_get_the_viewer));
    const HttpSite site{
        .screen = [](const HttpRequest& request) -> HttpSite::Screened {
          if (auto refusal = refuse_foreign(request, {})) return *std::move(refusal);
          return std::size_t{0};
        },
        .answer = [&](const HttpRequest& request,
                      const Respond& respond) { respond(content.answer(request)); }};
    serve(console, site);
    return Exit::done;
  }

 private:
  [[nodiscard]] ViewSite read_site(Console& console) const {
    JsonArray keys;
    for (const std::string& argument : keys_) {
      for (const PublicKey& key : or_fail(load_public_keys(argument))) keys.add(to_hex(key));
    }
    JsonArray trusted;
    if (keys_.empty()) {
      for (const PublicKey& key : or_fail(keys_trusted_by_user())) trusted.add(to_hex(key));
    }
    ViewSite site{JsonObject().add("keys", keys).add("trustedKeys", trusted)};
    if (!file_) return site;
    if (lower_case(*file_).ends_with(".json") ||
        std::ranges::count(builtin_names(ContentKind::scene), *file_) > 0) {
      add_scene(site, console);
      return site;
    }
    const Bytes bytes = or_fail(read_file(*file_, max_viewed_bytes));
    or_fail_at(*file_, load_replay(bytes));
    site.description.add("replay", std::filesystem::path(*file_).filename().string());
    site.files["/replay.pwr"].assign(bytes.begin(), bytes.end());
    return site;
  }

  void add_scene(ViewSite& site, Console& console) const {
    const NamedScene scene = NamedScene::load(*file_, console);
    SceneRecording recording = SceneRecording::of(scene, max_scene_bytes);
    if (recording.frames < scene.spec.frames) {
      console.warn(std::vector<Error>{
          {*file_, fmt::format("only {} of its {} frames fit the {} MiB that a page takes",
                               recording.frames, scene.spec.frames, max_scene_bytes >> 20)}});
    }
    site.description.add("scene", true);
    site.files["/scene.json"] = recording.outline.text();
    site.files["/scene.bin"] = std::move(recording.data);
  }

  void serve(Console& console, const HttpSite& site) const {
    const Log log("warn");
    std::promise<void> stopped;
    Loop loop("viewer", log);
    Listener listener(loop, log);
    const Result<Address> address = Address::parse(address_);
    if (const MaybeError error = address ? listener.bind(*address) : address.error()) {
      throw Failure("--web: " + error->message());
    }
    on_stop_signals(loop, [&stopped, first = true]() mutable {
      if (std::exchange(first, false)) stopped.set_value();
    });
    listener.start([&](Arrival arrival) { serve_http(loop, std::move(arrival), site); });

    const std::string url = "http://" + listener.address().text() + "/";
    console.report(JsonObject().add("event", "ready").add("url", url),
                   "The viewer is at " + url + " (Ctrl-C stops it)");
    stopped.get_future().wait();
    loop.stop();
    loop.discard_tasks();
  }

  std::optional<std::string> file_;
  std::string address_ = "127.0.0.1:0";
  std::vector<std::string> keys_;
};

}  // namespace

std::unique_ptr<Command> make_view_command() { return std::make_unique<ViewCommand>(); }

}  // namespace pitwall::cli

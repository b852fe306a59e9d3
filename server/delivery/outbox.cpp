#include "server/delivery/outbox.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "server/content/files.hpp"
#include "server/delivery/routes.hpp"
#include "server/evidence/disk.hpp"

namespace pitwall {
namespace {

std::int64_t written_ms(const std::filesystem::path& file) {
  struct stat facts{};
  return stat(file.c_str(), &facts) == 0 ? 1000 * facts.st_mtim.tv_sec : unix_ms();
}

}  // namespace

Outbox::Outbox(Services& services)
    : services_(services), folder_(services.config.replays / "outbox") {}

MaybeError Outbox::open() {
  Result<std::vector<Courier::Route>> routes = plan_routes(services_);
  if (!routes) return routes.error();
  for (Courier::Route& route : *routes) {
    const std::lock_guard lock(mutex_);
    route.done = [this, index = lanes_.size()](const std::string& match_id, bool delivered) {
      services_.disk.post([=, this] { forget(lanes_[index], match_id, delivered); });
    };
    lanes_.emplace_back(services_, std::move(route));
  }
  for (Lane& lane : lanes_) load(lane);
  return std::nullopt;
}

void Outbox::resume() {
  for (Lane& lane : lanes_) {
    services_.delivery.post([&lane] {
      for (Parcel& parcel : std::exchange(lane.left, {})) lane.courier.add(std::move(parcel));
    });
  }
}

void Outbox::load(Lane& lane) {
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, unreadable)) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != '.' + lane.courier.noun()) continue;
    const auto text = read_file(path);
    if (!text) {
      services_.log.error(text.error().message());
      continue;
    }
    lane.left.push_back({path.stem(), std::string(text_in(*text)), written_ms(path)});
    const std::lock_guard lock(mutex_);
    lane.undelivered.insert(path.stem());
  }
}

void Outbox::report(const MatchStatus& status) {
  const std::string& id = status.setup.match_id;
  const std::lock_guard lock(mutex_);
  std::vector<Lane*> wanted;
  for (Lane& lane : lanes_) {
    const bool has_replay = status.durable.has_value();
    if (lane.courier.noun() == upload_noun && !has_replay) continue;
    if (lane.undelivered.insert(id).second) wanted.push_back(&lane);
  }
  if (wanted.empty()) return services_.store->release(id);
  services_.delivery.post([this, status, wanted] { send(status, wanted); });
}

/// The first attempt does not wait for the file, so a bad disk holds up no webhook.
void Outbox::send(const MatchStatus& status, const std::vector<Lane*>& lanes) {
  const std::string& id = status.setup.match_id;
  const std::int64_t now_ms = unix_ms();
  Texts texts;
  for (Lane* lane : lanes) {
    texts.emplace_back(lane,
                       lane->courier.noun() == webhook_noun ? ending_event(status, now_ms) : "");
  }
  services_.disk.post([this, id, texts] { file(id, texts); });
  for (const auto& [lane, text] : texts) lane->courier.add({id, text, now_ms});
}

/// Each by itself: a full disk may refuse a webhook's text and still take an upload's empty file.
void Outbox::file(const std::string& match_id, const Texts& texts) {
  std::error_code told_by_the_write;
  create_directory(folder_, told_by_the_write);
  for (const auto& [lane, text] : texts) {
    const MaybeError error = write_file(folder_ / (match_id + '.' + lane->courier.noun()), text);
    if (error) services_.log.for_match(match_id).error(error->message());
    if (error || Disk().sync_folder(folder_)) lane->unfiled.insert(match_id);
  }
  release_if_safe(match_id);
}

/// While the store keeps the match, a next start would report its ending again, by its replay
/// alone.
void Outbox::release_if_safe(const std::string& match_id) {
  const auto lacks_file = [&](const Lane& lane) { return lane.unfiled.contains(match_id); };
  if (std::ranges::none_of(lanes_, lacks_file)) services_.store->release(match_id);
}

void Outbox::forget(Lane& lane, const std::string& match_id, bool delivered) {
  const std::string name = match_id + '.' + lane.courier.noun();
  std::error_code ignored;
  if (delivered) {
    remove(folder_ / name, ignored);
  } else {
    create_directory(folder_ / "abandoned", ignored);
    rename(folder_ / name, folder_ / "abandoned" / name, ignored);
  }
  {
    const std::lock_guard lock(mutex_);
    lane.undelivered.erase(match_id);
  }
  if (lane.unfiled.erase(match_id) > 0) release_if_safe(match_id);
}

void Outbox::hurry() {
  for (Lane& lane : lanes_) services_.delivery.post([&lane] { lane.courier.hurry(); });
}

void Outbox::publish_levels() {
  for (Lane& lane : lanes_) services_.delivery.post([&lane] { lane.courier.publish_levels(); });
}

bool Outbox::holds(const std::string& match_id) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(lanes_,
                             [&](const Lane& lane) { return lane.undelivered.contains(match_id); });
}

std::size_t Outbox::pending() const {
  const std::lock_guard lock(mutex_);
  std::size_t count = 0;
  for (const Lane& lane : lanes_) count += lane.courier.dismissed() ? 0 : lane.undelivered.size();
  return count;
}

}  // namespace pitwall

#include "client/c/client_handle.hpp"

using namespace pitwall;
using namespace pitwall::abi;

namespace {

constexpr std::size_t most_news = 4096;

template <class Item>
void keep_latest(std::deque<Item>& queue, const Item& item) {
  if (queue.size() == most_news) queue.pop_front();
  queue.push_back(item);
}

PitwallCertainty certainty_of(const ClientEvent& news) {
  if (news.withdrawn) return PITWALL_WITHDRAWN;
  if (news.foreseen) return PITWALL_FORESEEN;
  return news.certainty == Certainty::predicted ? PITWALL_PREDICTED : PITWALL_CONFIRMED;
}

std::string problem_of(const Client& client) {
  switch (client.phase()) {
    case Client::Phase::ended:
      return client.end().reason;
    case Client::Phase::refused:
      return client.rejection().detail;
    case Client::Phase::failed:
      return client.error().message();
    default:
      return {};
  }
}

}  // namespace

PitwallClient::PitwallClient(ClientOptions chosen) : options(std::move(chosen)), client(options) {}

bool PitwallClient::set(std::int32_t option, ByteView bytes) {
  if (begun) return false;
  switch (option) {
    case PITWALL_OPTION_MATCH_ID:
      options.match_id.assign(bytes.begin(), bytes.end());
      break;
    case PITWALL_OPTION_BAKED_CAR:
      if (!unbake_car(bytes)) return false;
      options.baked_car.emplace(Bytes(bytes.begin(), bytes.end()));
      break;
    case PITWALL_OPTION_CONTENT:
      options.known.emplace_back(Bytes(bytes.begin(), bytes.end()));
      break;
    default:
      return false;
  }
  client = Client(options);
  return true;
}

void PitwallClient::note_collisions(const Race& race) {
  for (const Collision& each : watch.observe(race)) keep_latest(collisions, to_c(each));
}

void PitwallClient::refresh() {
  begun = true;
  const Race* race = client.race(Certainty::confirmed);
  if (race != nullptr && !scene) scene.emplace(client.setup(), *client.race_setup(), *race);
  if (scene) {
    const Race* ahead = client.race(Certainty::predicted);
    const MatchEnd* end = client.phase() == Client::Phase::ended ? &client.end() : nullptr;
    confirmed = {&*scene, race, false, end};
    predicted = {&*scene, ahead, ahead != race, end};
  }
  const ClientNews news = client.take_news();
  for (const ClientEvent& item : news.events) {
    keep_latest(events, to_c(item.frame, item.event, certainty_of(item)));
  }
  for (const ConfirmedInput& item : news.inputs)
    keep_latest(inputs, to_c(item.applied, item.effect));
  problem = problem_of(client);
  if (client.redirect()) moved_port = std::to_string(client.redirect()->port);
}

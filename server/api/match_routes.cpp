#include "server/api/match_routes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/base/spelling.hpp"
#include "server/base/url.hpp"
#include "server/storage/keyring.hpp"
#include "server/storage/replay_folder.hpp"

namespace pitwall {
namespace {

HttpResponse match_not_over() { return error_response(409, "the match is not over"); }

/// Anyone who can write to the folder can put a file there, under any name.
bool is_trusted_replay_of(const std::string& id, ByteView file, const Keyring& keyring) {
  Result<ReplayReader> reader = ReplayReader::open(file);
  if (!reader || !keyring.trusts(reader->sound_part().signers)) return false;
  const ReplayReader::Entry first = reader->next();
  if (first.status != ReplayReader::Status::intact) return false;
  const auto* header = std::get_if<ReplayHeader>(&*first.record);
  return header != nullptr && header->setup.match_id == id;
}

/// The states that `?state=a,b` asks for, or all of them.
Result<std::vector<bool>> states_asked_for(std::string_view query) {
  std::vector<bool> wanted(match_state_names.size(), query.empty());
  if (query.empty()) return wanted;
  const std::optional<QueryParameters> parameters = parse_query(query);
  if (!parameters) return Error{"query", "is not percent-encoded as a URL must be"};
  std::string list;
  for (const auto& [name, value] : *parameters) {
    if (name != "state") return Error{"query", "the only parameter is state"};
    list += lower_case(value) + ',';
  }
  for (; !list.empty(); list.erase(0, list.find(',') + 1)) {
    const std::string name = list.substr(0, list.find(','));
    const auto found = std::ranges::find(match_state_names, name);
    if (found == match_state_names.end()) {
      return Error{"state", fmt::format("\"{:.64}\" is unknown; {}", name,
                                        suggest(name, match_state_names))};
    }
    wanted[found - match_state_names.begin()] = true;
  }
  return wanted;
}

}  // namespace

HttpResponse unknown_match(const std::string& id) {
  return error_response(404, fmt::format("there is no match \"{:.64}\"", id));
}

std::optional<HttpResponse> refuse_departed(const MatchRegistry& registry, const std::string& id) {
  const std::optional<Departure> departure = registry.departure(id);
  if (!departure) return std::nullopt;
  if (departure->admin_url.empty()) return error_response(409, "the match is suspended");
  const bool arrived = departure->redirect.has_value();
  return json_response(arrived ? 410 : 409,
                       JsonObject()
                           .add("error", arrived ? "the match has moved to another server"
                                                 : "the match is on its way to another server")
                           .add("reason", arrived ? "moved" : "moving")
                           .add("moved_to", departure->admin_url));
}

void MatchRoutes::create_match(ApiCall&& call) {
  creator_.take(std::move(call.request), std::move(call.respond));
}

void MatchRoutes::list_matches(ApiCall&& call) {
  const Result<std::vector<bool>> wanted = states_asked_for(call.request.query);
  if (!wanted) return call.respond(error_response(400, wanted.error().message()));
  JsonArray matches;
  registry_.for_each([&](const MatchStatus& status) {
    if ((*wanted)[static_cast<std::size_t>(status.state)]) matches.add(status_json(status));
  });
  call.respond(json_response(200, JsonObject().add("matches", matches)));
}

// By its replay if need be, so that a result outlasts the list of matches and the process.
void MatchRoutes::show_match(ApiCall&& call) {
  const std::string id = call.match_id;
  const std::optional<HttpResponse> gone = refuse_departed(registry_, id);
  if (const auto status = registry_.status(id); status && (!gone || gone->status != 410)) {
    return call.respond(json_response(200, status_json(*status)));
  }
  if (gone) return call.respond(*gone);
  ask_disk(std::move(call.respond), [this, id] {
    const std::optional<StoredMatch> stored = store_.find(id);
    return stored ? json_response(200, status_json(status_of(*stored))) : unknown_match(id);
  });
}

void MatchRoutes::abort_match(ApiCall&& call) {
  if (auto gone = refuse_departed(registry_, call.match_id)) return call.respond(*std::move(gone));
  const std::shared_ptr<HostedMatch> match = registry_.find(call.match_id);
  if (!match) return show_match(std::move(call));
  match->abort("it was deleted through the API");
  match->when_over([respond = std::move(call.respond)](const MatchStatus& status) {
    respond(status.over() ? json_response(200, status_json(status))
                          : error_response(409, "the match has left this server"));
  });
}

void MatchRoutes::issue_tickets(ApiCall&& call) {
  if (auto gone = refuse_departed(registry_, call.match_id)) return call.respond(*std::move(gone));
  const std::optional<MatchStatus> status = registry_.status(call.match_id);
  if (!status) return call.respond(unknown_match(call.match_id));
  if (status->over()) return call.respond(error_response(409, "the match is over"));
  call.respond(
      json_response(200, creator_.admission_json(
                             call.match_id, registry_.issue_tickets(call.match_id), call.request)));
}

void MatchRoutes::send_replay(ApiCall&& call) {
  if (auto gone = refuse_departed(registry_, call.match_id)) return call.respond(*std::move(gone));
  send_stored_replay(std::move(call));
}

void MatchRoutes::send_stored_replay(ApiCall&& call) {
  const std::string id = call.match_id;
  if (!is_plain_id(id)) return call.respond(unknown_match(id));
  const std::optional<MatchStatus> status = registry_.status(id);
  if (status && !status->over()) return call.respond(match_not_over());
  ask_disk(std::move(call.respond), [this, id, ended_here = status.has_value()]() -> HttpResponse {
    // It may be running on another server that shares the folder.
    if (!ended_here && store_.ledger()->state(id) == ReplayState::live) {
      return match_not_over();
    }
    const auto file = read_replay_file(store_.path_of(id));
    if (!file)
      return error_response(404, fmt::format("no replay of {:.64}: {}", id, file.error().cause));
    if (!is_trusted_replay_of(id, *file, store_.keyring())) {
      return error_response(
          404, fmt::format("no replay of {:.64}: no trusted key signed that file for it", id));
    }
    return {200,
            std::string(text_in(*file)),
            "application/octet-stream",
            {{"Content-Disposition", "attachment; filename=\"" + id + ".pwr\""}}};
  });
}

void MatchRoutes::ask_disk(Respond respond, std::function<HttpResponse()> answer) {
  Quota::Permit permit = disk_reads_.take();
  if (!permit) return respond(busy_response("too many requests are waiting for the disk"));
  disk_.post([permit = std::move(permit), respond = std::move(respond),
              answer = std::move(answer)] { respond(answer()); });
}

}  // namespace pitwall

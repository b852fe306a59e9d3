#include "server/api/move_routes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/base/numbers.hpp"
#include "server/content/field.hpp"

namespace pitwall {
namespace {

constexpr std::size_t arrivals_at_once = 16;

HttpResponse move_refusal(const Rejection& why) {
  return json_response(409, JsonObject().add("error", why.detail).add("reason", why.reason));
}

Result<Url> read_move_target(const std::string& body, const std::string& move_to) {
  std::string text = move_to;
  try {
    const Field root = Field::parse({"body", body.empty() ? "{}" : body}, nullptr);
    root.allow_keys({"to"});
    root.read_into("to", text, &Field::text);
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
  if (text.empty())
    return Error{"to", "is needed, since move_to is not set: the target's admin URL"};
  const Result<Url> url = Url::parse_http(text);
  return url ? url : Error{"to", url.error().cause};
}

}  // namespace

void MoveRoutes::move_match(ApiCall&& call) {
  const std::string& id = call.match_id;
  const Result<Url> target = read_move_target(call.request.body, config_.move_to);
  if (!target) return call.respond(error_response(400, target.error().message()));
  if (std::optional<HttpResponse> gone = refuse_departed(registry_, id))
    return call.respond(*std::move(gone));
  if (!registry_.find(id)) {
    return call.respond(registry_.status(id) ? move_refusal({"unmovable", "the match is over"})
                                             : unknown_match(id));
  }
  mover_.move(
      id, *target, [id, respond = std::move(call.respond)](const MatchMover::Outcome& outcome) {
        using Kind = MatchMover::Outcome::Kind;
        if (outcome.kind == Kind::failed) return respond(move_refusal(outcome.why));
        const bool moved = outcome.kind == Kind::moved;
        respond(json_response(moved ? 200 : 202, JsonObject()
                                                     .add("id", id)
                                                     .add("state", moved ? "moved" : "handed_over")
                                                     .add("moved_to", outcome.admin_url)));
      });
}

HttpSite::Screened MoveRoutes::admit(const HttpRequest& request) {
  const auto stated = parse_number<std::size_t>(request.header("Content-Length"));
  if (stated > max_arriving_bytes) return BodyLimit{max_arriving_bytes};
  BodyLimit limit{stated.value_or(max_arriving_bytes)};
  limit.permit = uploads_.take(std::max(limit.bytes, max_arriving_bytes / arrivals_at_once));
  if (!limit.permit) return busy_response("too many matches are being moved here");
  return limit;
}

void MoveRoutes::with_moved_match(ApiCall&& call, std::function<HttpResponse(MovedMatch)> answer) {
  arrivals_.post([held = std::make_shared<ApiCall>(std::move(call)), answer = std::move(answer)] {
    Result<MovedMatch> match = decode_moved_match(bytes_in(std::exchange(held->request.body, {})));
    if (!match) return held->respond(error_response(400, "body: " + match.error().message()));
    if (!held->match_id.empty() && match->id != held->match_id) {
      return held->respond(error_response(400, "body: is another match"));
    }
    try {
      held->respond(answer(*std::move(match)));
    } catch (const std::exception& error) {
      held->respond(error_response(500, std::string("internal error: ") + error.what()));
    }
  });
}

void MoveRoutes::consider_match(ApiCall&& call) {
  const Redirect here = address_.redirect(call.request.header("Host"));
  with_moved_match(std::move(call), [this, here](const MovedMatch& offer) {
    const std::variant<std::string, Rejection> verdict = resumer_.consider(offer);
    if (const auto* rejection = std::get_if<Rejection>(&verdict)) return move_refusal(*rejection);
    JsonObject json;
    json.add("folder", std::get<std::string>(verdict))
        .add("listen_url", here.listen_url)
        .add("web_url", here.web_url);
    if (!config_.public_admin.empty()) json.add("admin_url", config_.public_admin);
    return json_response(200, json);
  });
}

void MoveRoutes::receive_match(ApiCall&& call) {
  with_moved_match(std::move(call), [this](MovedMatch match) {
    const JsonObject json = JsonObject().add("id", match.id);
    const std::optional<Rejection> rejection = resumer_.receive(std::move(match));
    return rejection ? move_refusal(*rejection) : json_response(200, json);
  });
}

}  // namespace pitwall

#include "server/api/create_match_handler.hpp"

#include <algorithm>
#include <utility>

#include "protocol/sha256.hpp"
#include "server/hosting/match_order.hpp"

namespace pitwall {
namespace {

HttpResponse created_response(const std::string& id, std::string body) {
  return {201, std::move(body), "application/json", {{"Location", "/v1/matches/" + id}}};
}

Result<MatchPlan> plan_order(std::string_view body, const Config& config, TrackCache& tracks) {
  try {
    const Result<MatchOrder> order = parse_match_order(body, config.content);
    if (!order) return order.error();
    return plan_match(*order, config, tracks);
  } catch (const std::exception& error) {
    return Error{"", std::string("its content could not be loaded: ") + error.what()};
  }
}

}  // namespace

HttpResponse order_refusal(const Rejection& rejection) {
  HttpResponse response =
      rejection.reason == "draining" ? HttpResponse{409} : busy_response(rejection.detail);
  response.body =
      JsonObject().add("error", rejection.detail).add("reason", rejection.reason).text() + '\n';
  return response;
}

void CreateMatchHandler::recall() {
  // A kill before the 201 can leave a match that is aborted unborn. A repeat must get a new one.
  const auto is_known = [&](const std::string& id) {
    return registry_.find(id) || registry_.departure(id) || may_exist(store_.path_of(id)) ||
           store_.ledger()->is_claimed_by_another(id);
  };
  for (OrderKeys::Order& order : keys_.load(is_known)) {
    remembered_.push_back(
        {order.key, order.body, created_response(order.match_id, std::move(order.answer))});
  }
  forget_oldest();
}

void CreateMatchHandler::take(HttpRequest request, Respond respond) {
  const std::string_view key_text = request.header("Idempotency-Key");
  if (key_text.empty()) return place(std::move(request), std::nullopt, std::move(respond));
  const Digest key = sha256(bytes_in(key_text));
  const Digest body = sha256(bytes_in(request.body));
  auto order = std::ranges::find(remembered_, key, &Remembered::key);
  if (order == remembered_.end()) {
    order = remembered_.insert(order, {key, body, std::nullopt, {std::move(respond)}});
    return place(std::move(request), Key({key, body}),
                 std::bind_front(&CreateMatchHandler::remember, this, order));
  }
  if (order->body != body) {
    return respond(error_response(409, "this Idempotency-Key was used with another body"));
  }
  if (order->answer) return respond(*order->answer);
  order->waiting.push_back(std::move(respond));
}

void CreateMatchHandler::remember(std::list<Remembered>::iterator order,
                                  const HttpResponse& answer) {
  for (const Respond& respond : std::exchange(order->waiting, {})) respond(answer);
  order->answer = answer;
  if (!answer.succeeded()) remembered_.erase(order);
  forget_oldest();
}

void CreateMatchHandler::forget_oldest() {
  const std::size_t most = config_.max_matches + MatchRegistry::remembered_matches;
  while (remembered_.size() > most && remembered_.front().answer) {
    disk_.post([this, key = remembered_.front().key] { keys_.forget(key); });
    remembered_.pop_front();
  }
}

void CreateMatchHandler::place(HttpRequest request, const Key& key, Respond respond) {
  if (const auto rejection = registry_.refuse_early()) return respond(order_refusal(*rejection));
  if (waiting_ >= max_waiting || waiting_bytes_ >= max_waiting_bytes) {
    metrics_.count(Metrics::Count::match_refused_busy);
    return respond(
        order_refusal({"busy", "too many orders are waiting for their content to load"}));
  }
  const auto held = std::make_shared<const HttpRequest>(std::move(request));
  metrics_.set(Metrics::Level::order_queue, static_cast<double>(++waiting_));
  waiting_bytes_ += held->body.size();
  orders_.post([this, held, key, respond = std::move(respond)] {
    const Instant began = clock_now();
    Result<MatchPlan> plan = plan_order(held->body, config_, tracks_);
    if (plan && plan->pace == Pace::real) plan->work_per_frame = estimator_.work_per_frame(*plan);
    metrics_.observe(Metrics::Sample::bake_s, to_seconds(clock_now() - began));
    Task open = [this, held, key, respond, plan = std::move(plan)]() mutable {
      metrics_.set(Metrics::Level::order_queue, static_cast<double>(--waiting_));
      waiting_bytes_ -= held->body.size();
      open_match(std::move(plan), *held, key, respond);
    };
    // This thread may get only idle time, so it must hold no lock of the store or the registry.
    admin_.post([this, open = std::move(open)]() mutable {
      // The disk may have filled up since it was last probed.
      store_.check_room([this, open = std::move(open)]() mutable { admin_.post(std::move(open)); });
    });
  });
}

void CreateMatchHandler::open_match(Result<MatchPlan> plan, const HttpRequest& request, Key key,
                                    const Respond& respond) {
  if (!plan) return respond(error_response(400, plan.error().message()));
  if (const auto rejection = registry_.refuse_early()) return respond(order_refusal(*rejection));
  plan->id = MatchRegistry::new_match_id();
  const HttpResponse created = created_response(
      plan->id, admission_json(plan->id, registry_.issue_tickets(*plan), request).text() + '\n');
  const Task create = [this, planned = *plan, key, created, respond] {
    const auto outcome = registry_.create(planned);
    if (const auto* rejection = std::get_if<Rejection>(&outcome)) {
      if (key) disk_.post([this, key] { keys_.forget(key->key); });
      return respond(order_refusal(*rejection));
    }
    std::get<0>(outcome)->when_journalled(
        [this, created, respond] { admin_.post([=] { respond(created); }); });
  };
  if (!key) return create();
  // The key goes first, so that no crash leaves a match which a repeat of its order would not find.
  key->match_id = plan->id;
  key->answer = created.body;
  disk_.post([this, key, create] {
    keys_.keep(*key);
    admin_.post(create);
  });
}

JsonObject CreateMatchHandler::admission_json(const std::string& id,
                                              const MatchRegistry::Tickets& tickets,
                                              const HttpRequest& request) const {
  JsonArray seats;
  for (const std::string& ticket : tickets.seats) seats.add(ticket);
  return JsonObject()
      .add("id", id)
      .add("tickets", seats)
      .add("spectator_ticket", tickets.spectator)
      .add("tickets_expire", utc_text(tickets.expires_ms))
      .add("connect", address_.json(request.header("Host")));
}

}  // namespace pitwall

#include "server/hosting/match_mover.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "server/config/secrets.hpp"
#include "server/transport/stream.hpp"

namespace pitwall {
namespace {

/// More would only make each race stand still for longer.
constexpr std::size_t moves_at_once = 2;
/// It must still fit its target when it has grown a little by the hand-over.
constexpr std::size_t max_offered_bytes = max_arriving_bytes - (32 << 20);
constexpr Duration move_call_limit = std::chrono::seconds(30);
constexpr Duration first_move_retry = std::chrono::milliseconds(100);
constexpr Duration longest_move_retry = std::chrono::seconds(1);
constexpr Duration first_drain_retry = std::chrono::seconds(1);
constexpr Duration longest_drain_retry = std::chrono::seconds(8);

/// Empty unless the answer has a short text there.
std::string answer_text(const nlohmann::json& answer, const char* key) {
  const auto found = answer.find(key);
  return found != answer.end() && found->is_string() ? found->get<std::string>().substr(0, 1024)
                                                     : "";
}

nlohmann::json parse_move_answer(const HttpResponse& response) {
  constexpr std::size_t longest = 16 << 10;
  return response.body.size() > longest ? nlohmann::json()
                                        : nlohmann::json::parse(response.body, nullptr, false);
}

std::string whole_url(const Url& url) {
  return url.origin() + (url.target == "/" ? "" : url.target);
}

std::uintmax_t stored_bytes_of(const ReplayFolder& folder, const std::string& id) {
  std::uintmax_t total = 0;
  for (const auto& path : {folder.replay(id), folder.input_journal(id), folder.lobby_journal(id)}) {
    std::error_code missing;
    const std::uintmax_t size = file_size(path, missing);
    if (!missing) total += size;
  }
  return total;
}

/// Whether a player who has TLS at `here` would have none at `there`.
bool drops_tls(const std::string& here, const Url& there) {
  const Result<Url> own = Url::parse_game(here);
  return own && own->secure() && !there.secure();
}

}  // namespace

void MatchMover::move(std::string id, Url target, Done done) {
  loop_.post([this, id = std::move(id), target = std::move(target), done = std::move(done)] {
    enqueue(id, target, done);
  });
}

void MatchMover::enqueue(const std::string& id, const Url& target, Done done) {
  if (moves_.contains(id)) return done({.why = {"moving", "the match is being moved"}});
  queue_.push_back(moves_[id] = std::make_shared<Move>(Move{id, target, std::move(done)}));
  start_next();
}

void MatchMover::start_next() {
  while (turns_ < moves_at_once && !queue_.empty()) {
    const MovePtr move = queue_.front();
    queue_.pop_front();
    ++turns_;
    move->has_turn = true;
    loop_.post([this, move] { offer(move); });
  }
}

Result<MovedMatch> MatchMover::pack(const std::string& id, const std::string& target) const {
  const Result<std::string> source = marks_.folder_id();
  if (!source) return source.error();
  Result<MatchFiles> files = read_match_files(folder_, id);
  if (!files) return files.error();
  if (files->inputs.empty()) return Error{"", "the match has ended, or has lost its journal"};
  MovedMatch match{.id = id, .source = *source, .target = target, .files = *std::move(files)};
  if (target.empty()) return match;
  const Result<JournalledMatch> journal = read_journalled_match(match.files);
  if (!journal) return journal.error().within("journal");
  match.move = journal->host.moves + 1;
  match.ticket_key = unlock_secret(registry_.storage_key(), journal->host.locked_key).value_or("");
  return match;
}

void MatchMover::call(const MovePtr& move, const char* method, const std::string& path,
                      std::string body, std::function<void(const HttpResponse&)> succeeded,
                      void (MatchMover::*refused)(const MovePtr&, const Rejection&)) {
  OutgoingRequest request{.method = method,
                          .url = move->target.below(path),
                          .body = std::move(body),
                          .content_type = "application/octet-stream",
                          .limit = move_call_limit,
                          .trust = trust_};
  if (!config_.admin_token.empty())
    request.headers = {{"Authorization", "Bearer " + config_.admin_token}};
  // A balancer must choose anew for each offer.
  request.headers.emplace_back("Connection", "close");
  const auto judge = [this, move, succeeded = std::move(succeeded),
                      refused](const Result<HttpResponse>& response) {
    if (response && response->succeeded()) return succeeded(*response);
    const std::string server = move->target.origin();
    if (!response)
      return (this->*refused)(move, {"unreachable", server + ": " + response.error().message()});
    const nlohmann::json answer = parse_move_answer(*response);
    const std::string reason = answer_text(answer, "reason");
    (this->*refused)(move, {reason.empty() ? "refused" : reason,
                            fmt::format("{} answered {}: {}", server, response->status,
                                        answer_text(answer, "error"))});
  };
  http_.send(std::move(request), [this, judge](const Result<HttpResponse>& response) {
    loop_.post([=] { judge(response); });
  });
}

void MatchMover::offer(const MovePtr& move) {
  const Url& target = move->target;
  if (!config_.tls_cert.empty() && !target.secure() && !is_loopback_host(target.address.host)) {
    return fail(move, {"insecure", target.origin() + " would be sent the admin token in clear; " +
                                       "with tls_cert, a move needs an https:// URL"});
  }
  if (const std::uintmax_t size = stored_bytes_of(folder_, move->id); size > max_offered_bytes) {
    return fail(move, {"unmovable", fmt::format("its files have {} bytes, and the limit is {}",
                                                size, max_offered_bytes)});
  }
  const Result<MovedMatch> match = pack(move->id, "");
  if (!match) return fail(move, {"unmovable", match.error().message()});
  call(
      move, "POST", "v1/moves", std::string(text_in(encode_moved_match(*match))),
      [this, move](const HttpResponse& acceptance) { hand_over(move, acceptance); },
      &MatchMover::fail);
}

void MatchMover::hand_over(const MovePtr& move, const HttpResponse& acceptance) {
  const nlohmann::json answer = parse_move_answer(acceptance);
  const std::string own_url = answer_text(answer, "admin_url");
  const Result<Url> admin = own_url.empty() ? move->target : Url::parse_http(own_url);
  const Result<Url> listen = Url::parse_game(answer_text(answer, "listen_url"));
  const Result<Url> web = Url::parse_game(answer_text(answer, "web_url"));
  const std::string folder = answer_text(answer, "folder");
  const std::string server = move->target.origin();
  const bool is_elsewhere = admin && whole_url(*admin) != whole_url(move->target);
  if (!admin || !listen || !web || !is_plain_id(folder) || (is_elsewhere && move->is_direct)) {
    return fail(move, {"refused", server + " gave no usable addresses (public_admin, " +
                                      "public_listen, public_web)"});
  }
  if (move->target.secure() && !admin->secure())
    return fail(move, {"insecure", server + " gave a public_admin without TLS"});
  if (is_elsewhere) {
    // A hand-over cannot be taken back, so it names only a URL that has answered.
    move->target = *admin;
    move->is_direct = true;
    return offer(move);
  }
  const Redirect here = address_.redirect("");
  if (drops_tls(here.listen_url, *listen) || drops_tls(here.web_url, *web)) {
    return fail(move, {"insecure", server + " lacks TLS on a players' port that has it here, " +
                                       "so tickets would be sent in clear"});
  }
  for (const std::string& host : {listen->address.host, web->address.host}) {
    if (address_.players_may_reach(host)) continue;
    return fail(move, {"unreachable",
                       fmt::format("{} sends players to {}, which those of this server may not "
                                   "reach (its public_host, or move_to_private here)",
                                   server, host)});
  }
  move->stop = {.cause = ReplayPause::Cause::move,
                .target = folder,
                .admin_url = whole_url(*admin),
                .redirect = {answer_text(answer, "listen_url"), listen->address.host,
                             listen->address.port, answer_text(answer, "web_url")}};
  const std::shared_ptr<HostedMatch> match = registry_.find(move->id);
  if (!match) return fail(move, {"unmovable", "the match has ended"});
  match->hand_over(move->stop, [this, move](const MaybeError& error) {
    if (!error) ++unsent_;
    loop_.post([this, move, error] {
      if (error) return fail(move, {"unmovable", error->cause});
      registry_.note_departure(move->id, {move->stop.admin_url});
      send(move);
    });
  });
}

void MatchMover::send_again(const Resumer::Unsent& unsent) {
  registry_.note_departure(unsent.id, {unsent.stop.admin_url});
  const Result<Url> target = Url::parse_http(unsent.stop.admin_url);
  if (!target) return log_.for_match(unsent.id).error("its journal hands it over to no URL");
  ++unsent_;
  loop_.post(
      [this, move = std::make_shared<Move>(Move{
                 .id = unsent.id, .target = *target, .stop = unsent.stop, .is_inherited = true})] {
        send(moves_[move->id] = move);
      });
}

void MatchMover::send(const MovePtr& move) {
  if (move->body.empty()) {
    const Result<MovedMatch> match = pack(move->id, move->stop.target);
    if (!match) return retry(move, {"disk", match.error().message()});
    move->body = text_in(encode_moved_match(*match));
    move->shares_folder = match->source == match->target;
    if (move->shares_folder) store_.claims().disown(move->id);
  }
  call(
      move, "PUT", "v1/moves/" + move->id, move->body,
      [this, move](const HttpResponse&) { finish(move); }, &MatchMover::retry);
}

void MatchMover::retry(const MovePtr& move, const Rejection& why) {
  metrics_.count(Metrics::Count::move_retried);
  if (move->retry_pause < longest_move_retry) {
    log_.for_match(move->id).warn("is handed over, and stays paused until its target takes it: " +
                                  why.detail);
  }
  move->retry_pause = std::clamp(2 * move->retry_pause, first_move_retry, longest_move_retry);
  move->retry_at = clock_now() + move->retry_pause;
  answer(*move, Outcome::Kind::handed_over, why);
  keep_time();
}

void MatchMover::finish(const MovePtr& move) {
  const std::string& id = move->id;
  // In a shared folder, the server that finds a hand-over at its start may be the target itself.
  const bool has_come_here = move->is_inherited && registry_.status(id);
  if (!has_come_here) {
    registry_.note_departure(id, {move->stop.admin_url, move->stop.redirect});
    if (const std::shared_ptr<HostedMatch> match = registry_.find(id))
      match->leave(move->stop.redirect);
  }
  // Without the mark, the files stay and the next start sends them again.
  if (!move->shares_folder && !marks_.mark_departed(id, move->stop)) remove_departed(store_, id);
  metrics_.count(Metrics::Count::move_done);
  log_.for_match(id).info("moved to " + move->target.origin());
  moves_.erase(id);
  answer(*move, Outcome::Kind::moved);
  --unsent_;
  drain_pause_ = {};
  marks_.purge();
}

void MatchMover::fail(const MovePtr& move, const Rejection& why) {
  metrics_.count(Metrics::Count::move_failed);
  log_.for_match(move->id).warn("was not moved, and goes on here: " + why.detail);
  moves_.erase(move->id);
  answer(*move, Outcome::Kind::failed, why);
}

void MatchMover::answer(Move& move, Outcome::Kind kind, const Rejection& why) {
  if (const Done done = std::exchange(move.done, nullptr)) done({kind, move.stop.admin_url, why});
  if (std::exchange(move.has_turn, false)) --turns_;
  start_next();
}

void MatchMover::drain_to(Url target) {
  loop_.post([this, target = std::move(target)] {
    drain_target_ = target;
    keep_time();
  });
}

void MatchMover::keep_time() {
  const Instant now = clock_now();
  std::vector<MovePtr> due;
  for (const auto& [id, move] : moves_) {
    if (move->retry_at && *move->retry_at <= now) due.push_back(move);
  }
  for (const MovePtr& move : due) {
    move->retry_at.reset();
    loop_.post([this, move] { send(move); });
  }
  if (drain_target_ && now >= next_drain_) drain();
  if (drain_target_ || unsent_ > 0) timer_.set(now + first_move_retry, [this] { keep_time(); });
}

void MatchMover::drain() {
  drain_pause_ = std::clamp(2 * drain_pause_, first_drain_retry, longest_drain_retry);
  next_drain_ = clock_now() + drain_pause_;
  for (const std::string& id : registry_.live_ids()) {
    if (!registry_.departure(id)) enqueue(id, *drain_target_, [](const Outcome&) {});
  }
}

}  // namespace pitwall

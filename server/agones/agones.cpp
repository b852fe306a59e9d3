#include "server/agones/agones.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "server/agones/slot_ledger.hpp"
#include "server/base/json_writer.hpp"
#include "server/base/loop.hpp"
#include "server/base/numbers.hpp"
#include "server/content/json_tree.hpp"
#include "server/transport/http_client.hpp"

namespace pitwall {
namespace {

/// The Fleet's `allocationOverflow` puts this on an Allocated server that it no longer wants.
constexpr const char* retiring_label = "pitwall-retiring";
/// A retiring server that has room sets this to "true". Agones prefixes `agones.dev/sdk-`.
constexpr const char* standby_label = "pitwall-standby";

struct GameServerStatus {
  std::string state;
  std::string address;
  std::uint16_t listen_port = 0;
  std::uint16_t web_port = 0;
  bool retiring = false;
};

/// The SDK's REST API.
class Sidecar {
 public:
  explicit Sidecar(std::uint32_t port) : port_(static_cast<std::uint16_t>(port)) {}

  [[nodiscard]] MaybeError tell(const std::string& path) const {
    const Result<nlohmann::json> answer = call("POST", path, "{}");
    return answer ? MaybeError() : answer.error();
  }

  [[nodiscard]] Result<GameServerStatus> status() const {
    const Result<nlohmann::json> answer = call("GET", "/gameserver");
    if (!answer) return answer.error();
    const nlohmann::json& given = answer->at("status");
    GameServerStatus status{text_at(given, "state"), text_at(given, "address")};
    status.retiring = answer->contains(
        nlohmann::json::json_pointer(fmt::format("/object_meta/labels/{}", retiring_label)));
    for (const nlohmann::json& port : given.value("ports", nlohmann::json::array())) {
      const std::string name = text_at(port, "name");
      const auto number = port.value<std::uint16_t>("port", 0);
      if (name == "game" || name == "game-tcp") status.listen_port = number;
      if (name == "web") status.web_port = number;
    }
    return status;
  }

  [[nodiscard]] MaybeError set_label(const std::string& key, const std::string& value) const {
    const Result<nlohmann::json> answer =
        call("PUT", "/metadata/label", JsonObject().add("key", key).add("value", value).text());
    return answer ? MaybeError() : answer.error();
  }

  [[nodiscard]] Result<SlotCounter> counter(const std::string& name) const {
    const Result<nlohmann::json> answer = call("GET", "/v1beta1/counters/" + name);
    if (!answer) return answer.error();
    // Protobuf's JSON holds 64 bits in a string, and may leave a 0 out.
    return SlotCounter{parse_number<std::int64_t>(text_at(*answer, "count")).value_or(0),
                       parse_number<std::int64_t>(text_at(*answer, "capacity")).value_or(0)};
  }

  /// By a difference, which does not undo an allocation that is made meanwhile.
  [[nodiscard]] MaybeError change_counter(const std::string& name, SlotCounter from,
                                          SlotCounter to) const {
    JsonObject change;
    if (to.count != from.count) change.add("countDiff", std::to_string(to.count - from.count));
    if (to.capacity != from.capacity) change.add("capacity", std::to_string(to.capacity));
    const Result<nlohmann::json> answer = call("PATCH", "/v1beta1/counters/" + name, change.text());
    return answer ? MaybeError() : answer.error();
  }

 private:
  static std::string text_at(const nlohmann::json& object, const char* key) {
    const auto found = object.find(key);
    return found != object.end() && found->is_string() ? found->get<std::string>() : "";
  }

  [[nodiscard]] Result<nlohmann::json> call(const std::string& method, const std::string& path,
                                            std::string body = {}) const {
    const Result<HttpResponse> response =
        fetch({.method = method,
               .url = {Url::Scheme::http, {"127.0.0.1", port_}, path},
               .body = std::move(body),
               .limit = std::chrono::seconds(2)});
    const std::string what = method + " " + path;
    if (!response) return Error{what, response.error().message()};
    Result<nlohmann::json> answer = parse_json(response->body);
    if (response->status == 200 && answer && answer->is_object()) return answer;
    return Error{what, fmt::format("status {}: {:.200}", response->status, response->body)};
  }

  std::uint16_t port_;
};

}  // namespace

struct Agones::Impl {
  Sidecar sidecar;
  std::string counter_name;
  Metrics& metrics;
  Log log;
  Hooks hooks;
  SlotLedger ledger;
  bool announced = false;
  bool retiring = false;
  bool standing_by = false;
  std::string last_failure;
  std::optional<Periodic> reporter;

  void report() {
    MaybeError error;
    try {
      error = report_once();
    } catch (const std::exception& thrown) {
      error = Error{"", thrown.what()};
    }
    const std::string failure = error ? error->message() : "";
    if (error) metrics.count(Metrics::Count::agones_failure);
    if (std::exchange(last_failure, failure) == failure) return;
    error ? log.warn("agones: " + failure + "; trying again")
          : log.info("agones: the sidecar answers");
  }

  MaybeError report_once() {
    if (!hooks.look().healthy) return std::nullopt;
    if (MaybeError error = sidecar.tell("/health")) return error;
    const Result<GameServerStatus> status = sidecar.status();
    if (!status) return status.error();
    hooks.placed(status->address, status->listen_port, status->web_port);
    const Result<SlotCounter> seen = sidecar.counter(counter_name);
    if (!seen) return seen.error();

    note_retirement(status->retiring);
    const Occupancy server = hooks.look();
    const double now_s = to_seconds(clock_now().time_since_epoch());
    const SlotCounter wanted = ledger.reconcile(*seen, server, now_s, retiring);
    if (wanted != *seen) {
      if (MaybeError error = sidecar.change_counter(counter_name, *seen, wanted)) return error;
    }
    if (MaybeError error = stand_by(server)) return error;
    if (!ledger.retired(now_s)) return move_state(status->state, server, now_s);
    hooks.drain_if_empty();
    return std::nullopt;
  }

  void note_retirement(bool labelled) {
    if (std::exchange(retiring, labelled) == labelled) return;
    metrics.set(Metrics::Level::retiring, labelled ? 1 : 0);
    log.info(labelled ? "agones: retiring, so it offers no slot and will exit when empty"
                      : "agones: no longer retiring");
  }

  /// The autoscaler starts a replacement only once this server offers no slot. Until that one is
  /// Ready, the label lets a matchmaker that finds no other server use this one.
  MaybeError stand_by(const Occupancy& server) {
    const bool able = retiring && server.accepting && server.live_matches < server.max_matches;
    if (able == standing_by) return std::nullopt;
    if (MaybeError error = sidecar.set_label(standby_label, able ? "true" : "false")) return error;
    standing_by = able;
    return std::nullopt;
  }

  /// Agones may delete a Ready server at any time, and never an Allocated one.
  MaybeError move_state(const std::string& state, const Occupancy& server, double now_s) {
    if (state == "Allocated") {
      announced = true;
      // Agones never takes the label off, so after a rollback it would be Ready and of no use.
      if (retiring || !ledger.idle(now_s)) return std::nullopt;
      return announce("/ready", "idle, so Ready again");
    }
    if (!announced) return server.accepting ? announce("/ready", "Ready") : std::nullopt;
    if (state == "Ready" && (server.live_matches > 0 || server.undelivered)) {
      return announce("/allocate", "in use, so Allocated");
    }
    return std::nullopt;
  }

  MaybeError announce(const std::string& path, const std::string& news) {
    if (MaybeError error = sidecar.tell(path)) return error;
    announced = true;
    log.info("agones: " + news);
    return std::nullopt;
  }
};

Agones::Agones(const OperationsConfig& config, Metrics& metrics, const Log& log, Hooks hooks)
    : impl_(new Impl{Sidecar(config.agones_port), config.agones_counter, metrics, log,
                     std::move(hooks), SlotLedger(config.agones_idle_s)}) {
  const Duration pause = from_seconds(std::min(1.0, config.agones_idle_s / 10));
  impl_->reporter.emplace("agones", impl_->log, pause, [impl = impl_.get()] { impl->report(); });
}

// If the sidecar never hears it, Agones sees the container end and deletes the pod all the same.
Agones::~Agones() {
  impl_->reporter.reset();
  MaybeError error;
  for (int attempt = 0; attempt < 3; ++attempt) {
    error = impl_->announce("/shutdown", "Shutdown");
    if (!error) return;
  }
  impl_->log.warn("agones: " + error->message());
}

}  // namespace pitwall

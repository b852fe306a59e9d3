#include <set>

#include "server/api/admin_api.hpp"
#include "server/base/spelling.hpp"
#include "tests/e2e/receiver.hpp"

namespace pitwall::e2e {
namespace {

constexpr const char* openapi_file = PITWALL_SOURCE_DIR "/docs/openapi.json";

Json read_openapi() { return Json::parse(testing::contents_of(openapi_file)); }

/// What the validator finds wrong. Empty if nothing is.
std::string schema_faults(const std::string& instance_file, const std::string& schema_file) {
  Process validator({"--output", "pretty", "--instance", instance_file, schema_file}, {},
                    "/usr/bin/jsonschema");
  return validator.wait() == 0 ? "" : "invalid: " + validator.err();
}

/// From OpenAPI's dialect to plain JSON Schema, in which a key that is not described is a fault.
void make_strict(Json& node) {
  if (!node.is_structured()) return;
  for (Json& child : node) make_strict(child);
  if (node.contains("nullable")) node["type"] = {node["type"], "null"};
  if (node.contains("properties")) node["additionalProperties"] = false;
}

std::set<std::string> operations_in(const Json& api) {
  std::set<std::string> operations;
  for (const auto& [path, methods] : api["paths"].items()) {
    for (const auto& [method, operation] : methods.items()) {
      if (method != "parameters") operations.insert(std::string(method).append(" ").append(path));
    }
  }
  return operations;
}

/// Makes requests, and keeps each body beside the schema that the file gives it.
class Transcript {
 public:
  Reply ask(const TestServer& server, const std::string& method, const std::string& path,
            const std::string& id = {}, const std::string& body = {},
            const std::string& headers = {}) {
    const Reply reply = server.http(
        method + " " + (id.empty() ? path : testing::edited(path, "{id}", id)), body, headers);
    const std::string route = path.substr(0, path.find('?'));
    INFO(method << " " << path << " gave " << reply.status << " " << reply.body.substr(0, 200));
    const Json& operation = api_.at("paths").at(route).at(lower_case(method));
    Json response = operation.at("responses").at(std::to_string(reply.status));
    if (response.contains("$ref")) {
      response = api_.at(Json::json_pointer(response["$ref"].get<std::string>().substr(1)));
    }
    const std::string type = response["content"].begin().key();
    CHECK_THAT(reply.head, Contains("Content-Type: " + type));
    if (type == "application/json") hold(reply.json(), response["content"][type]["schema"]);
    if (reply.status == 201) {
      hold(Json::parse(body), operation["requestBody"]["content"][type]["schema"]);
    }
    if (reply.status < 300) succeeded.insert(lower_case(method) + " " + route);
    return reply;
  }

  void hold(const Json& body, const Json& schema) {
    bodies_.push_back(body);
    schemas_.push_back(schema);
  }

  [[nodiscard]] std::string faults() const {
    Json schema{{"$schema", "http://json-schema.org/draft-04/schema#"},
                {"items", schemas_},
                {"components", api_["components"]}};
    make_strict(schema);
    const testing::Scratch scratch;
    return schema_faults(scratch.write("bodies.json", bodies_.dump()),
                         scratch.write("schema.json", schema.dump()));
  }

  std::set<std::string> succeeded;

 private:
  const Json api_ = read_openapi();
  Json bodies_ = Json::array();
  Json schemas_ = Json::array();
};

TEST_CASE("The OpenAPI file is valid and lists exactly the routes that the server has") {
  CHECK(schema_faults(openapi_file, "/usr/share/openapi-specification/schemas/v3.0/schema.json")
            .empty());
  std::set<std::string> routes;
  for (const AdminApi::Route& route : AdminApi::routes()) {
    routes.insert(lower_case(route.method) + " " + std::string(route.path));
  }
  CHECK(routes == operations_in(read_openapi()));
}

TEST_CASE("An answer with a key that the OpenAPI file lacks fails the check") {
  Transcript transcript;
  transcript.hold({{"state", "draining"}, {"since", 1}},
                  {{"$ref", "#/components/schemas/Draining"}});
  CHECK_THAT(transcript.faults(), Contains("since"));
}

TEST_CASE("Every route answers as the OpenAPI file says") {
  Receiver hooks;
  const TestServer server({"--max-matches", "1", "--max-verify-bytes", "500000"},
                          hooks.as_webhook());
  Transcript t;
  const Json order{{"track", "sprint"},
                   {"seats", 2},
                   {"bots", 1},
                   {"bot_strength", "novice"},
                   {"rules", "open"},
                   {"grid", {1, 0}},
                   {"laps", 1},
                   {"rounds", 1},
                   {"seed", 7},
                   {"pace", "real"},
                   {"physics_version", current_physics_version},
                   {"players", {{{"player_id", "ann"}, {"car", "speed"}}}},
                   {"lobby_timeout_s", 600},
                   {"when_not_full", "bots"},
                   {"spectator_delay_s", 1},
                   {"max_spectators", 2}};
  const Json described = read_openapi()["components"]["schemas"]["Order"]["properties"];
  for (const auto& [key, schema] : described.items()) {
    CHECK(order.contains(key));
  }
  CHECK(t.ask(server, "POST", "/v1/matches", "", "[]").status == 400);
  const Json match = t.ask(server, "POST", "/v1/matches", "", order.dump()).json();
  const std::string id = match["id"];
  CHECK(t.ask(server, "POST", "/v1/matches", "", "{}").status == 429);
  CHECK(t.ask(server, "GET", "/v1/matches/{id}/replay", id).status == 409);
  CHECK(t.ask(server, "GET", "/v1/matches?state=over").status == 400);
  CHECK(t.ask(server, "GET", "/v1/matches", "", "", "Origin: null\r\n").status == 403);
  t.ask(server, "GET", "/v1/matches");

  const Json tickets = t.ask(server, "POST", "/v1/matches/{id}/tickets", id).json()["tickets"];
  const Process bot = server.bot({"--ticket", tickets[0]});
  wait_until([&] { return !server.status(match)["round_trip_ms"].is_null(); });
  server.wait_for_frame(match, 1);
  CHECK(t.ask(server, "GET", "/v1/matches/{id}", id).json()["worst_frame"]["ms"] > 0);
  t.ask(server, "DELETE", "/v1/matches/{id}", id);
  CHECK(t.ask(server, "POST", "/v1/matches/{id}/tickets", id).status == 409);
  const std::string replay = t.ask(server, "GET", "/v1/matches/{id}/replay", id).body;
  for (const std::string& file : {replay, replay.substr(0, replay.size() - 1), std::string("x")}) {
    t.ask(server, "POST", "/v1/verify", "", file);
  }
  CHECK(t.ask(server, "POST", "/v1/verify", "", std::string(500'001, 'x')).status == 413);
  CHECK(t.ask(server, "GET", "/v1/matches/{id}", "0123").status == 404);
  t.hold(Json::parse(hooks.wait_for(1)[0].body), {{"$ref", "#/components/schemas/Event"}});
  for (const char* path : {"/healthz", "/readyz", "/metrics", "/v1/key"})
    t.ask(server, "GET", path);

  const TestServer guarded({}, {"PITWALL_ADMIN_TOKEN=sesame"});
  CHECK(t.ask(guarded, "POST", "/v1/drain").status == 401);

  const TestServer target;
  const std::string waiting = server.create({{"seats", 2}})["id"];
  const auto move_to = [&](const std::string& url) {
    return t.ask(server, "POST", "/v1/matches/{id}/move", waiting, Json{{"to", url}}.dump()).status;
  };
  const Receiver no_server;
  CHECK(move_to(no_server.url("")) == 409);
  const Json folder =
      t.ask(target, "POST", "/v1/moves", "", no_server.wait_for(1)[0].body).json()["folder"];
  CHECK(move_to("http://" + target.admin.text()) == 200);
  const Bytes again = encode_moved_match({.id = waiting, .move = 1, .target = folder});
  CHECK(t.ask(target, "PUT", "/v1/moves/{id}", waiting, std::string(text_in(again))).status == 200);
  CHECK(t.ask(server, "GET", "/v1/matches/{id}", waiting).status == 410);
  t.ask(target, "POST", "/v1/suspend");
  wait_until([&] { return server.metric("pitwall_matches{state=\"lobby\"}") == 0; });

  // A match keeps the server up until its answer has been read.
  server.start_long_race();
  t.ask(server, "POST", "/v1/drain");
  CHECK(t.ask(server, "GET", "/readyz").status == 503);
  CHECK(t.ask(server, "POST", "/v1/matches", "", "{}").json()["reason"] == "draining");
  CHECK(t.succeeded == operations_in(read_openapi()));
  CHECK_THAT(t.faults(), Catch::Equals(""));
}

}  // namespace
}  // namespace pitwall::e2e

#include <sys/resource.h>

#include <csignal>

#include "server/config/secrets.hpp"
#include "server/transport/http_client.hpp"
#include "tests/e2e/receiver.hpp"

namespace pitwall::e2e {
namespace {

Json quick_match(const TestServer& server) {
  return server.create({{"seats", 1}, {"bots", 1}, {"pace", "fast"}});
}

/// As a receiver would: the event, if the signature is good.
Json open_webhook(const HttpRequest& request) {
  const std::string id(request.header("webhook-id"));
  const std::string time(request.header("webhook-timestamp"));
  const Digest mac =
      hmac_sha256(bytes_in("sign the endings with this key"), id + "." + time + "." + request.body);
  CHECK(request.header("webhook-signature") == "v1," + to_base64(mac));
  CHECK(std::abs(std::stoll(time) - unix_ms() / 1000) < 300);
  CHECK(request.method + " " + request.path + "?" + request.query == "POST /hook?key=in-the-query");
  Json event = Json::parse(request.body);
  CHECK(event["id"] == id);
  return event;
}

std::size_t files_in(const std::filesystem::path& folder) {
  std::error_code missing;
  return std::ranges::count_if(std::filesystem::directory_iterator(folder, missing),
                               [](const auto& entry) { return entry.is_regular_file(); });
}

TEST_CASE("Every kind of ending sends one signed webhook with the match's status") {
  const Receiver hooks;
  TestServer server({"--drain-grace-s", "0"}, hooks.as_webhook());
  const Json finished = server.wait_for_end(quick_match(server));
  const Json deserted = server.wait_for_end(server.create({{"lobby_timeout_s", 0.01}}));
  const Json deleted =
      server.http("DELETE /v1/matches/" + server.create({})["id"].get<std::string>()).json();
  const Json cut_short = server.start_long_race();
  server.signal(SIGTERM);
  CHECK(server.wait() == 0);

  std::map<Json, Json> events;
  for (const HttpRequest& request : hooks.requests()) {
    const Json event = open_webhook(request);
    CHECK(event["type"] == "match." + event["data"]["state"].get<std::string>());
    CHECK(events.emplace(event["data"]["id"], event["data"]).second);
  }
  for (const Json& status : {finished, deserted, deleted}) CHECK(events[status["id"]] == status);
  CHECK(deserted["lineup"][1]["no_show"] == true);
  CHECK(events[cut_short["id"]]["reason"] == "the server shut down");
  CHECK(files_in(server.scratch.path("replays/outbox")) == 0);
}

TEST_CASE("A webhook is sent again with the same id and body until it is taken") {
  Receiver hooks;
  hooks.status = GENERATE(500, 301, 0);
  const TestServer server({"--delivery-timeout-s", "0.3"}, hooks.as_webhook());
  server.wait_for_end(server.create({{"lobby_timeout_s", 0.01}}));
  hooks.wait_for(2);
  CHECK(server.metric("pitwall_webhooks_total{outcome=\"delivered\"}") == 0);
  hooks.status = 204;
  wait_until([&] { return server.metric("pitwall_webhooks_total{outcome=\"delivered\"}") == 1; });
  const std::vector<HttpRequest> attempts = hooks.requests();
  for (const HttpRequest& attempt : attempts) CHECK(attempt.body == attempts[0].body);
  open_webhook(attempts.back());
}

TEST_CASE("After a kill the next process delivers what was owed and reports what was lost") {
  Receiver hooks;
  Receiver store;
  hooks.status = store.status = 503;
  const testing::Scratch disk;
  // The receivers move, so the next process knows them by their credentials.
  const auto with_token = [](Strings variables) {
    variables.emplace_back("PITWALL_UPLOAD_TOKEN=sesame");
    return variables;
  };
  const Strings flags{"--replays", disk.folder(), "--upload-url", store.url("/replays")};
  TestServer first(flags, with_token(hooks.as_webhook()));
  const Json finished = first.wait_for_end(quick_match(first));
  const std::string owed = hooks.wait_for(1)[0].body;
  wait_until([&] { return files_in(disk.path("outbox")) == 2; });
  const Json running = first.start_long_race();
  first.wait_for_frame(running, 70);
  wait_until([&] { return files_in(disk.path("")) == 2; });
  first.signal(SIGKILL);
  first.wait();

  const Receiver new_hooks;
  const Receiver new_store;
  TestServer second(
      {"--replays", disk.folder(), "--upload-url", new_store.url("/replays"), "--max-pause-s", "0"},
      with_token(new_hooks.as_webhook()));
  CHECK(second.status(running)["state"] == "aborted");
  CHECK(second.status(finished)["results"] == finished["results"]);
  second.signal(SIGTERM);
  CHECK(second.wait() == 0);
  std::map<Json, std::string> bodies;
  for (const HttpRequest& request : new_hooks.requests()) {
    bodies[open_webhook(request)["data"]["id"]] = request.body;
  }
  CHECK(bodies[finished["id"]] == owed);
  CHECK_THAT(bodies[running["id"]], Contains("match.aborted"));
  REQUIRE(new_store.requests().size() == 2);
  for (const HttpRequest& upload : new_store.requests()) {
    CHECK(upload.body == testing::contents_of(disk.path(upload.path.substr(sizeof "/replays"))));
  }
  CHECK(files_in(disk.path("outbox")) == 0);
}

TEST_CASE("A shutdown waits for an upload until it goes or its time or patience runs out") {
  const std::string how = GENERATE("goes", "time", "patience");
  Receiver store;
  store.status = 500;
  TestServer server({"--upload-url", store.url("/?sig=in-the-query"), "--delivery-retry-s", "0.02",
                     "--delivery-wait-s", how == "time" ? "0.1" : "600"},
                    {"PITWALL_UPLOAD_TOKEN=sesame"});
  const Json match = server.wait_for_end(quick_match(server));
  server.signal(SIGTERM);
  wait_until([&] { return server.err().find("waiting up to") != std::string::npos; });
  if (how == "goes") store.status = 201;
  if (how == "patience") server.signal(SIGINT);
  CHECK(server.wait() == 0);
  CHECK(files_in(server.scratch.path("replays/outbox")) == (how == "goes" ? 0 : 1));
  CHECK_THAT(server.err(), !Contains("sesame") && !Contains("in-the-query"));
  if (how != "goes") return;
  const HttpRequest upload = store.requests().back();
  CHECK(upload.method + " " + upload.path + "?" + upload.query ==
        "PUT /" + match["id"].get<std::string>() + ".pwr?sig=in-the-query");
  CHECK(upload.header("Authorization") == "Bearer sesame");
  CHECK(upload.body == testing::contents_of(server.replay(match)));
}

TEST_CASE("A disk that fails holds up no webhook and its replay is uploaded again once whole") {
  const Receiver hooks;
  const Receiver store;
  const TestServer server({"--upload-url", store.url("/")}, hooks.as_webhook());
  const auto limit_files = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    REQUIRE(prlimit(server.id(), RLIMIT_FSIZE, &limit, nullptr) == 0);
  };
  const Json match = server.start_long_race();
  wait_until([&] { return std::filesystem::exists(server.replay(match)); });
  limit_files(1);
  CHECK(server.http("DELETE /v1/matches/" + match["id"].get<std::string>()).status == 200);
  CHECK(open_webhook(hooks.wait_for(1)[0])["data"]["durable"] == false);
  const std::string part = store.wait_for(1)[0].body;
  CHECK(server.http("POST /v1/verify", part).json()["verdict"] == "incomplete");
  limit_files(RLIM_INFINITY);
  wait_until([&] { return server.metric("pitwall_uploads_total{outcome=\"delivered\"}") == 1; });
  const Json verdict = server.http("POST /v1/verify", store.requests().back().body).json();
  CHECK(verdict["verdict"] == "holds");
  CHECK(verdict["hash"] == server.status(match)["hash"]);
}

TEST_CASE(
    "An ending that was delivered from a full disk is not reported again by the next process") {
  const Receiver hooks;
  const Receiver store;
  const testing::Scratch disk;
  const Strings flags{"--replays", disk.folder(), "--upload-url", store.url("/")};
  TestServer first(flags, hooks.as_webhook());
  const rlimit room{100, RLIM_INFINITY};
  const Json match = first.create({{"seats", 1}, {"pace", "fast"}});
  REQUIRE(prlimit(first.id(), RLIMIT_FSIZE, &room, nullptr) == 0);
  REQUIRE(first.bot({"--ticket", match["tickets"][0]}).wait() == 0);
  const Json event = open_webhook(hooks.wait_for(1)[0]);
  CHECK(event["type"] == "match.finished");
  CHECK(event["data"]["durable"] == false);
  wait_until([&] { return !exists(disk.folder() / ".open" / match["id"].get<std::string>()); });
  first.signal(SIGKILL);
  first.wait();

  TestServer second({"--replays", disk.folder()}, hooks.as_webhook());
  second.signal(SIGTERM);
  CHECK(second.wait() == 0);
  CHECK(hooks.requests().size() == 1);
}

TEST_CASE("An upload to an S3 store carries its key and needs a trusted certificate") {
  const Certificate certificate;
  const Receiver store(&certificate);
  const Strings account{"PITWALL_UPLOAD_URL=" + store.url("/bucket/eu=1"),
                        "PITWALL_S3_ACCESS_KEY_ID=id", "PITWALL_S3_SECRET_ACCESS_KEY=sesame",
                        "PITWALL_S3_SESSION_TOKEN=for-now", "PITWALL_S3_REGION=north"};
  const TestServer wary({"--delivery-ca", Certificate().cert()}, account);
  quick_match(wary);
  wait_until([&] { return wary.err().find("certificate was refused") != std::string::npos; });
  CHECK(store.requests().empty());

  const TestServer server({"--delivery-ca", certificate.cert()}, account);
  const Json match = quick_match(server);
  const HttpRequest upload = store.wait_for(1)[0];
  CHECK(upload.path == "/bucket/eu%3D1/" + match["id"].get<std::string>() + ".pwr");
  CHECK(upload.body == testing::contents_of(server.replay(match)));
  CHECK(upload.header("x-amz-security-token") == "for-now");
  CHECK_THAT(std::string(upload.header("Authorization")), Contains("/north/s3/aws4_request"));
}

TEST_CASE("A file is streamed as it was when it was opened, or not at all") {
  const Receiver store;
  const testing::Scratch scratch;
  std::string text;
  for (int i = 0; text.size() < 1'200'000; ++i) text += std::to_string(i);
  const OutgoingRequest request{.method = "PUT",
                                .url = must(Url::parse_http(store.url("/file"))),
                                .file = must(FileBody::open(scratch.write("file", text)))};
  scratch.write("file", text + "written since");
  CHECK(must(fetch(request)).succeeded());
  scratch.write("file", text.substr(0, 100'000));
  CHECK_THAT(fetch(request).error().message(), Contains("has become shorter"));
  REQUIRE(store.requests().size() == 1);
  CHECK((store.requests()[0].body == text));
}

TEST_CASE("A webhook that is too old is set aside and one that is answered Gone is kept") {
  Receiver hooks;
  const bool gone = GENERATE(false, true);
  hooks.status = gone ? 410 : 400;
  TestServer server({"--delivery-give-up-s", gone ? "600" : "0.1", "--delivery-wait-s", "600"},
                    hooks.as_webhook());
  server.wait_for_end(server.create({{"lobby_timeout_s", 0.01}}));
  server.signal(SIGTERM);
  CHECK(server.wait() == 0);
  CHECK(files_in(server.scratch.path("replays/outbox")) == (gone ? 1 : 0));
  CHECK(files_in(server.scratch.path("replays/outbox/abandoned")) == (gone ? 0 : 1));
  if (gone) CHECK(hooks.requests().size() == 1);
  CHECK_THAT(server.err(), !Contains(Receiver::secret + 6) && !Contains("in-the-query"));
}

TEST_CASE("A setting of TLS or delivery that cannot work stops the start and keeps its secret") {
  const Certificate one;
  const Certificate other;
  const std::string url = "PITWALL_UPLOAD_URL=http://127.0.0.1:1/";
  const std::vector<std::pair<Strings, std::string>> faults{
      {{"PITWALL_WEBHOOK_URL=http://127.0.0.1:1/sesame"}, "needs a webhook_secret"},
      {{"PITWALL_WEBHOOK_URL=http://ann:sesame@127.0.0.1/"}, "no user name or password"},
      {{"PITWALL_WEBHOOK_SECRET=sesame"}, "must be whsec_"},
      {{"PITWALL_UPLOAD_URL=s3://sesame"}, "begins with http:// or https://"},
      {{url, "PITWALL_S3_SECRET_ACCESS_KEY=sesame"}, "needs s3_access_key_id"},
      {{"PITWALL_DELIVERY_CA=" + one.key()}, "is not a PEM certificate"},
      {{"PITWALL_TLS_CERT=nowhere.pem"}, "nowhere.pem: cannot open"},
      {{"PITWALL_TLS_CERT=" + one.cert()}, "is not the certificate's key"},
      {{"PITWALL_TLS_CERT=" + one.cert(), "PITWALL_TLS_KEY=" + other.key()}, "PITWALL_TLS_KEY"},
      {{"PITWALL_TLS_KEY=" + one.key()}, "needs tls_cert"},
      {{"PITWALL_TLS_PORTS=wen"}, "did you mean \"web\"?"},
      {{"PITWALL_PUBLIC_HOST=example.com:7777"}, "no scheme, brackets or port"}};
  for (const auto& [variables, message] : faults) {
    Process server(
        {"serve", "--listen", "127.0.0.1:0", "--web", "127.0.0.1:0", "--admin", "127.0.0.1:0"},
        variables);
    CHECK(server.wait() == 2);
    CHECK_THAT(server.err(), Contains(message) && !Contains("sesame"));
  }
}

}  // namespace
}  // namespace pitwall::e2e

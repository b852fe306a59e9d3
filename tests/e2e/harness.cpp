#include "tests/e2e/harness.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "server/base/files.hpp"

namespace pitwall::e2e {
namespace {

constexpr Duration patience = std::chrono::minutes(1);

std::vector<char*> pointers_to(Strings& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

Strings serve_arguments(const Strings& flags) {
  Strings arguments{"serve", "--content", samples::content_folder, "--open-track", "sprint"};
  for (const char* port : {"--listen", "--web", "--admin"}) {
    if (std::ranges::count(flags, port) == 0)
      arguments.insert(arguments.end(), {port, "127.0.0.1:0"});
  }
  // A busy machine has no idle time to give.
  if (std::ranges::count(flags, "--paced-first") == 0) {
    arguments.insert(arguments.end(), {"--paced-first", "false"});
  }
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return arguments;
}

}  // namespace

void wait_until(const std::function<bool()>& condition) {
  const Instant limit = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > limit) FAIL("waited in vain");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

std::string text_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

Bytes bytes_of(std::string_view text) { return {text.begin(), text.end()}; }

Process::Process(Strings arguments, Strings variables, const std::string& program) {
  arguments.insert(arguments.begin(), program);
  const std::string state_home = "XDG_STATE_HOME=";
  const auto sets_state_home = [&](const std::string& each) {
    return each.starts_with(state_home);
  };
  if (std::ranges::none_of(variables, sets_state_home)) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): it is set only between tests.
    variables.push_back(state_home + std::getenv("XDG_STATE_HOME"));
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, scratch.folder().c_str());
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "out", O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "err", O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  const int error = posix_spawn(&id_, program.c_str(), &actions, nullptr,
                                pointers_to(arguments).data(), pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  REQUIRE(error == 0);
}

Process::~Process() {
  if (has_ended()) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
  if (!status_) kill(id_, number);
}

bool Process::has_ended() {
  int status = 0;
  if (!status_ && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  return status_.has_value();
}

int Process::wait() {
  wait_until([this] { return has_ended(); });
  UNSCOPED_INFO(err());
  return *status_;
}

std::string Process::out() const { return text_of(must(read_file(scratch.folder() / "out"))); }

std::string Process::err() const { return text_of(must(read_file(scratch.folder() / "err"))); }

Json Process::json() {
  wait();
  return Json::parse(out());
}

Peer::Peer(const Address& address) { REQUIRE_FALSE(dialer_.connect(address, patience)); }

void Peer::write(std::string_view text) { REQUIRE_FALSE(dialer_.write(bytes_of(text), patience)); }

bool Peer::fill() {
  const ByteView bytes = must(dialer_.read(patience));
  unread_ += text_of(bytes);
  return !bytes.empty();
}

std::string Peer::read(std::size_t size) {
  while (unread_.size() < size) REQUIRE(fill());
  std::string text = unread_.substr(0, size);
  unread_.erase(0, size);
  return text;
}

std::string Peer::read_through(std::string_view ending) {
  while (unread_.find(ending) == std::string::npos) REQUIRE(fill());
  return read(unread_.find(ending) + ending.size());
}

std::string Peer::read_to_end() {
  while (fill()) {
  }
  return read(unread_.size());
}

TestServer::TestServer(const Strings& flags, Strings variables)
    : Process(serve_arguments(flags), std::move(variables)) {
  wait_until([this] { return has_ended() || out().ends_with('\n'); });
  INFO(err());
  const Json ready = Json::parse(out());
  REQUIRE(ready["event"] == "ready");
  const auto on_loopback = [&](const char* key) {
    return Address{"127.0.0.1", must(Address::parse(ready[key].get<std::string>())).port};
  };
  listen = on_loopback("listen");
  web = on_loopback("web");
  admin = on_loopback("admin");
}

Reply TestServer::http(const std::string& line, const std::string& body,
                       const std::string& headers) const {
  Peer peer(admin);
  peer.write(line + " HTTP/1.1\r\nHost: " + admin.text() + "\r\nConnection: close\r\n" + headers +
             "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
  const std::string head = peer.read_through("\r\n\r\n");
  return {std::stoi(head.substr(head.find(' '))), peer.read_to_end(), head};
}

Json TestServer::create(Json order) const {
  if (!order.contains("track")) order["track"] = "sprint";
  // Under some seeds a bot presses nothing in so short a race.
  if (!order.contains("seed")) order["seed"] = 1;
  const Reply reply = http("POST /v1/matches", order.dump());
  INFO(reply.body);
  REQUIRE(reply.status == 201);
  return reply.json();
}

Json TestServer::start_long_race() const {
  Json match = create({{"track", "oval"}, {"seats", 1}, {"bots", 1}, {"laps", 99}});
  wait_for_frame(match, 1);
  return match;
}

Json TestServer::status(const Json& match) const {
  return http("GET /v1/matches/" + match["id"].get<std::string>()).json();
}

Json TestServer::wait_for_end(const Json& match) const {
  wait_until([&] {
    const Json state = status(match)["state"];
    return state == "finished" || state == "aborted";
  });
  return status(match);
}

void TestServer::wait_for_frame(const Json& match, int frame) const {
  wait_until([&] { return status(match)["frame"] >= frame; });
}

std::string TestServer::replay(const Json& match) const {
  return scratch.folder() / "replays" / (match["id"].get<std::string>() + ".pwr");
}

double TestServer::metric(const std::string& series) const {
  const std::string text = http("GET /metrics").body;
  const std::size_t at = text.find('\n' + series + ' ');
  REQUIRE(at != std::string::npos);
  return std::stod(text.substr(at + series.size() + 2));
}

Process TestServer::bot(Strings flags) const {
  flags.insert(flags.begin(), {"bot", "--json", "--connect", listen.text()});
  return Process(std::move(flags));
}

}  // namespace pitwall::e2e

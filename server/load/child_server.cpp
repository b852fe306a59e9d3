#include "server/load/child_server.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <nlohmann/json.hpp>
#include <vector>

#include "server/config/secrets.hpp"
#include "server/content/json_tree.hpp"

namespace pitwall {
namespace {

struct CoreSplit {
  cpu_set_t server{};
  cpu_set_t rest{};
};

Result<CoreSplit> split_cores(unsigned wanted) {
  CoreSplit split;
  sched_getaffinity(0, sizeof split.rest, &split.rest);
  const auto available = static_cast<unsigned>(CPU_COUNT(&split.rest));
  if (wanted > available) return Error{"--cores", fmt::format("this process has {}", available)};
  if (wanted == 0 || wanted == available) return CoreSplit{split.rest, split.rest};
  for (int core = 0; static_cast<unsigned>(CPU_COUNT(&split.server)) < wanted; ++core) {
    if (!CPU_ISSET(core, &split.rest)) continue;
    CPU_CLR(core, &split.rest);
    CPU_SET(core, &split.server);
  }
  return split;
}

/// With its stdout on `output`, and no variable but `variable`.
pid_t spawn_self(std::vector<std::string> words, std::string variable, int output,
                 const cpu_set_t& cores) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const std::array<char*, 2> variables{variable.data(), nullptr};
  const pid_t id = fork();
  if (id != 0) return id;
  // Ctrl-C is for the parent, which still needs the server to clear up. Its death is for both.
  setpgid(0, 0);
  std::signal(SIGTTOU, SIG_IGN);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sched_setaffinity(0, sizeof cores, &cores);
  dup2(output, STDOUT_FILENO);
  execve("/proc/self/exe", arguments.data(), variables.data());
  _exit(127);
}

Result<Url> read_admin_url(int input) {
  std::string line;
  for (char c = 0; read(input, &c, 1) == 1 && c != '\n';) line += c;
  const Result<nlohmann::json> ports = parse_json(line);
  if (!ports || !ports->contains("admin")) return Error{"", "the server did not start"};
  return Url::parse_http("http://" + ports->at("admin").get<std::string>());
}

}  // namespace

Result<std::unique_ptr<ChildServer>> ChildServer::start(unsigned cores,
                                                        const std::string& content) {
  const Result<CoreSplit> split = split_cores(cores);
  if (!split) return split.error();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return Error{"", "cannot make a pipe to the server"};

  std::unique_ptr<ChildServer> server(new ChildServer());
  server->folder_ = std::filesystem::temp_directory_path() / ("pitwall-load-" + random_hex(8));
  std::vector<std::string> words{"pitwall",
                                 "serve",
                                 "--replays=" + server->folder_.string(),
                                 "--listen=127.0.0.1:0",
                                 "--web=127.0.0.1:0",
                                 "--admin=127.0.0.1:0",
                                 "--max-matches=100000",
                                 "--max-tick-load=0",
                                 "--log-level=error"};
  if (!content.empty()) words.push_back("--content=" + content);
  // Its key is thrown away with its replays, and the user never comes to trust it.
  std::string state_home = "XDG_STATE_HOME=" + absolute(server->folder_ / ".state").string();
  server->id_ = spawn_self(std::move(words), std::move(state_home), ends[1], split->server);
  close(ends[1]);
  const Result<Url> admin = read_admin_url(ends[0]);
  close(ends[0]);
  if (!admin) return admin.error();
  server->admin_ = *admin;
  sched_setaffinity(0, sizeof split->rest, &split->rest);
  return server;
}

ChildServer::~ChildServer() {
  if (id_ > 0) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

}  // namespace pitwall

// Plays one match, boosting whenever it can: play HOST PORT TICKET
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <chrono>
#include <cstdio>
#include <pitwall/client/client.hpp>

int main(int argc, char** argv) {
  using namespace pitwall;
  addrinfo* to = nullptr;
  if (argc != 4 || getaddrinfo(argv[1], argv[2], nullptr, &to) != 0) return 2;
  pollfd server{socket(to->ai_family, SOCK_STREAM, 0), POLLIN, 0};
  if (connect(server.fd, to->ai_addr, to->ai_addrlen) != 0) return std::perror(argv[1]), 1;
  const int on = 1;
  setsockopt(server.fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);

  Client client({.ticket = argv[3]});
  for (Bytes bytes(65536); !client.done();) {
    const Bytes output = client.take_output();
    send(server.fd, output.data(), output.size(), MSG_NOSIGNAL);
    if (poll(&server, 1, 8) > 0) {
      const ssize_t size = recv(server.fd, bytes.data(), bytes.size(), 0);
      if (size > 0) client.receive({bytes.data(), static_cast<std::size_t>(size)});
      if (size <= 0 && client.reconnect()) return 1;  // A game would dial again.
    }
    const Race* race = client.race(Certainty::predicted);  // What a game would draw.
    if (race && race->can_use(client.welcome().seat, Skill::boost)) client.press(Skill::boost);
    const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
    client.update(now.count());
  }
  if (client.phase() != Client::Phase::ended) {
    std::fputs((client.rejection().detail + client.error().message()).c_str(), stderr);
    return 1;
  }
  for (const Standing& row : client.race()->standings()) {
    if (row.seat != client.welcome().seat) continue;
    std::printf("rank %d, hash %s\n", row.rank, hash_to_hex(client.race()->hash()).c_str());
  }
}

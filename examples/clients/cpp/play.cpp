// Plays one match, boosting whenever it can: play HOST PORT TICKET
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <pitwall/client/client.hpp>

int main(int argc, char** argv) {
  using namespace pitwall;
  if (argc != 4) return 2;
  Client client({.ticket = argv[3]});
  // It dials again after a drop, for two minutes, and follows a match that moves.
  for (int tries = 1; !client.done() && tries-- > 0; poll(nullptr, 0, client.done() ? 0 : 250)) {
    const std::optional<Redirect> moved = client.redirect();
    const std::string port = moved ? std::to_string(moved->port) : argv[2];
    addrinfo* to = nullptr;
    if (getaddrinfo(moved ? moved->host.c_str() : argv[1], port.c_str(), nullptr, &to)) continue;
    pollfd server{socket(to->ai_family, SOCK_STREAM, 0), POLLIN, 0};
    const int on = 1;
    setsockopt(server.fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    bool up = connect(server.fd, to->ai_addr, to->ai_addrlen) == 0;
    for (Bytes bytes(65536); up && !client.done();) {
      const Bytes output = client.take_output();
      send(server.fd, output.data(), output.size(), MSG_NOSIGNAL);
      const ssize_t size = poll(&server, 1, 8) > 0 ? read(server.fd, &bytes[0], bytes.size()) : -2;
      if (size > 0) client.receive({bytes.data(), static_cast<std::size_t>(size)}), tries = 480;
      if (size == 0 || size == -1 || client.stats().silence_s > 5) up = !client.reconnect();
      const Race* race = client.race(Certainty::predicted);  // Draw it, and `connection()`.
      if (race && race->can_use(client.welcome().seat, Skill::boost)) client.press(Skill::boost);
      const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
      client.update(now.count());
    }
    close(server.fd);
    freeaddrinfo(to);
  }
  const MatchEnd& end = client.end();  // Its own race is behind if it was away at the end.
  for (const Standing& row : end.standings) {
    if (row.seat != client.welcome().seat) continue;
    std::printf("rank %d, hash %s\n", row.rank, hash_to_hex(end.hash).c_str());
  }
  const std::string why = end.reason + client.rejection().detail + client.error().message();
  std::fputs(client.done() ? why.c_str() : "no server\n", stderr);
  return client.done() && why.empty() && client.stats().desyncs == 0 ? 0 : 1;
}

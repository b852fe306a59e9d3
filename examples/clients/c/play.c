/* Plays one match, boosting whenever it can: play HOST PORT TICKET */
#include <pitwall/c/client.h>
#include <stdio.h>

#include "platform.h"

int main(int argc, char** argv) {
  if (argc != 4 || !start_sockets()) return 2;
  PitwallClient* client = pitwall_client_new(argv[3], "heavy", 0);
  PitwallClientStatus status = {0};
  PitwallCar cars[64];
  /* It dials again after a drop, for two minutes, and follows a match that moves. */
  for (int tries = 1; !status.done && tries-- > 0; sleep_ms(status.done ? 0 : 250)) {
    const char* host = pitwall_client_text(client, PITWALL_TEXT_MOVED_HOST);
    const char* port = pitwall_client_text(client, PITWALL_TEXT_MOVED_PORT);
    struct addrinfo* to;
    if (getaddrinfo(*host ? host : argv[1], *port ? port : argv[2], NULL, &to) != 0) continue;
    struct pollfd server = {socket(to->ai_family, SOCK_STREAM, 0), POLLIN, 0};
    setsockopt(server.fd, IPPROTO_TCP, TCP_NODELAY, (char*)&(int){1}, sizeof(int));
    int up = connect(server.fd, to->ai_addr, (socklen_t)to->ai_addrlen) == 0;
    while (up && !status.done) {
      uint8_t bytes[65536];
      int size = (int)pitwall_client_take_output(client, bytes, sizeof bytes);
      send(server.fd, (char*)bytes, size, MSG_NOSIGNAL);
      size = poll(&server, 1, 8) > 0 ? (int)recv(server.fd, (char*)bytes, sizeof bytes, 0) : -2;
      if (size > 0) pitwall_client_receive(client, bytes, (uint32_t)size), tries = 480;
      if (size == 0 || size == -1 || status.silence_s > 5) up = !pitwall_client_reconnect(client);
      pitwall_client_update(client, now_s());
      pitwall_client_status(client, &status, sizeof status); /* Show `status.connection`. */
      const PitwallRace* race = pitwall_client_race(client, PITWALL_PREDICTED);
      if (pitwall_race_cars(race, cars, sizeof cars[0], 64) == 0 || status.seat < 0) continue;
      if (cars[status.seat].ready & 1 << PITWALL_BOOST) pitwall_client_press(client, PITWALL_BOOST);
    }
    close_socket(server.fd);
    freeaddrinfo(to);
  }
  /* The server's result, since its own race is behind if it was away at the end. */
  PitwallResult rows[64];
  for (uint32_t i = pitwall_client_results(client, rows, sizeof rows[0], 64); i-- > 0;) {
    if (rows[i].seat != status.seat) continue;
    printf("rank %u, hash %016llx\n", rows[i].rank, (unsigned long long)status.end_hash);
  }
  fputs(status.done ? pitwall_client_text(client, PITWALL_TEXT_PROBLEM) : "no server\n", stderr);
  pitwall_client_free(client);
  return status.phase != PITWALL_PHASE_ENDED || status.aborted || status.desyncs > 0;
}

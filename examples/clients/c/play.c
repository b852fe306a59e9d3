/* Plays one match, boosting whenever it can: play HOST PORT TICKET */
#include <inttypes.h>
#include <pitwall/c/client.h>
#include <stdio.h>

#include "platform.h"

int main(int argc, char** argv) {
  struct addrinfo* to;
  if (argc != 4 || !start_sockets() || getaddrinfo(argv[1], argv[2], NULL, &to) != 0) return 2;
  struct pollfd server = {socket(to->ai_family, SOCK_STREAM, 0), POLLIN, 0};
  if (connect(server.fd, to->ai_addr, (socklen_t)to->ai_addrlen) != 0) {
    return fprintf(stderr, "could not connect to %s\n", argv[1]), 1;
  }
  setsockopt(server.fd, IPPROTO_TCP, TCP_NODELAY, (char*)&(int){1}, sizeof(int));

  PitwallClient* client = pitwall_client_new(argv[3], "heavy", 0);
  PitwallClientStatus status = {0};
  PitwallCar cars[64];
  while (!status.done) {
    uint8_t bytes[65536];
    int size = (int)pitwall_client_take_output(client, bytes, sizeof bytes);
    send(server.fd, (char*)bytes, size, MSG_NOSIGNAL);
    if (poll(&server, 1, 8) > 0) {
      size = (int)recv(server.fd, (char*)bytes, sizeof bytes, 0);
      if (size > 0) pitwall_client_receive(client, bytes, (uint32_t)size);
      if (size <= 0 && pitwall_client_reconnect(client)) return 1; /* A game would dial again. */
    }
    pitwall_client_update(client, now_s());
    pitwall_client_status(client, &status, sizeof status);
    const PitwallRace* race = pitwall_client_race(client, PITWALL_PREDICTED);
    if (pitwall_race_cars(race, cars, sizeof cars[0], 64) == 0) continue;
    if (cars[status.seat].ready & 1 << PITWALL_BOOST) pitwall_client_press(client, PITWALL_BOOST);
  }
  if (status.phase == PITWALL_PHASE_ENDED) {
    PitwallRaceState state;
    pitwall_race_state(pitwall_client_race(client, PITWALL_CONFIRMED), &state, sizeof state);
    printf("rank %" PRIu32 ", hash %016" PRIx64 "\n", cars[status.seat].rank, state.hash);
  }
  fputs(pitwall_client_text(client, PITWALL_TEXT_PROBLEM), stderr);
  pitwall_client_free(client);
  return status.phase != PITWALL_PHASE_ENDED;
}

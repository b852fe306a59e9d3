/* Sockets and a steady clock, spelled the same on Windows and on POSIX. */
#ifndef PLATFORM_H
#define PLATFORM_H

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#define poll WSAPoll
#define MSG_NOSIGNAL 0

static int start_sockets(void) {
  WSADATA data;
  return WSAStartup(MAKEWORD(2, 2), &data) == 0;
}

static double now_s(void) {
  LARGE_INTEGER ticks, each_second;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&each_second);
  return (double)ticks.QuadPart / (double)each_second.QuadPart;
}
#define close_socket closesocket
#define sleep_ms Sleep
#else
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>
#define close_socket close
#define sleep_ms(ms) poll(NULL, 0, ms)

static int start_sockets(void) { return 1; }

static double now_s(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
#endif

#endif

#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <tuple>

// For the few files that speak to Asio.
namespace pitwall {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using Tcp = asio::ip::tcp;

/// So that other headers can name a socket without including Asio.
struct Socket {
  Tcp::socket tcp;
};

inline constexpr std::size_t socket_read_bytes = 16 << 10;

/// Messages are small and must go at once, and a peer that has vanished must be noticed.
inline void tune_socket(Tcp::socket& socket) {
  ErrorCode ignored;
  std::ignore = socket.set_option(Tcp::no_delay(true), ignored);
  std::ignore = socket.set_option(Tcp::socket::keep_alive(true), ignored);
}

inline void close_socket(Tcp::socket& socket) {
  ErrorCode ignored;
  std::ignore = socket.close(ignored);
}

/// Gives whether the peer could be told.
inline bool stop_sending(Tcp::socket& socket) {
  ErrorCode error;
  return !socket.shutdown(Tcp::socket::shutdown_send, error);
}

}  // namespace pitwall

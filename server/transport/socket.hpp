#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <memory>
#include <tuple>

#include "server/transport/stream.hpp"

// For the few files that speak to Asio.
namespace pitwall {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using Tcp = asio::ip::tcp;

/// Every connection holds a buffer of this size, and a player in a race sends far less.
inline constexpr std::size_t socket_read_bytes = 4 << 10;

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

/// Lives until its socket is closed.
class SocketWatcher {
 public:
  virtual ~SocketWatcher() = default;
  virtual void received(std::size_t bytes) = 0;
  virtual void sent(std::size_t bytes) = 0;
};

std::shared_ptr<Stream> make_tcp_stream(Tcp::socket socket, const asio::ip::address& peer,
                                        std::unique_ptr<SocketWatcher> watcher = nullptr);

}  // namespace pitwall

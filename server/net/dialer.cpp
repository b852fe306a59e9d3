#include "server/net/dialer.hpp"

#include <fmt/core.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/write.hpp>

#include "server/net/socket.hpp"

namespace pitwall {

struct Dialer::Impl {
  asio::io_context context{1};
  Tcp::socket socket{context};
  ErrorCode outcome;
  std::array<std::uint8_t, socket_read_bytes> buffer{};

  /// Runs the one operation that has been started.
  MaybeError await(Duration limit) {
    context.restart();
    context.run_for(limit);
    // If this process was paused past the limit, the answer may be waiting.
    context.poll();
    if (!context.stopped()) {
      close_socket(socket);
      context.run();
      return Error{"", fmt::format("no answer in {:g} s", to_seconds(limit))};
    }
    if (outcome && outcome != asio::error::eof) return Error{"", outcome.message()};
    return std::nullopt;
  }
};

Dialer::Dialer() : impl_(std::make_unique<Impl>()) {}

Dialer::~Dialer() = default;

MaybeError Dialer::connect(const Address& address, Duration limit) {
  const auto endpoints = Tcp::resolver(impl_->context)
                             .resolve(address.host, std::to_string(address.port),
                                      Tcp::resolver::numeric_service, impl_->outcome);
  if (impl_->outcome) return Error{"", impl_->outcome.message()};
  asio::async_connect(impl_->socket, endpoints,
                      [this](ErrorCode error, const Tcp::endpoint&) { impl_->outcome = error; });
  MaybeError error = impl_->await(limit);
  tune_socket(impl_->socket);
  return error;
}

MaybeError Dialer::write(ByteView bytes, Duration limit) {
  if (bytes.empty()) return std::nullopt;
  asio::async_write(impl_->socket, asio::buffer(bytes.data(), bytes.size()),
                    [this](ErrorCode error, std::size_t) { impl_->outcome = error; });
  return impl_->await(limit);
}

Result<ByteView> Dialer::read(Duration limit) {
  std::size_t received = 0;
  impl_->socket.async_read_some(asio::buffer(impl_->buffer),
                                [&](ErrorCode error, std::size_t size) {
                                  impl_->outcome = error;
                                  received = size;
                                });
  if (const MaybeError error = impl_->await(limit)) return *error;
  return ByteView(impl_->buffer).first(received);
}

}  // namespace pitwall

#pragma once

#include <memory>

#include "server/transport/http_message.hpp"
#include "server/transport/stream.hpp"

// HTTP/1.1 as text, without Beast's headers.
namespace pitwall {

/// Reads one request, however its bytes arrive. It stops after the head, so that
/// the body's limit can depend on it.
class HttpParser {
 public:
  enum class Progress { more, head, whole, too_large, malformed };

  static constexpr std::size_t max_head_bytes = 16 << 10;

  HttpParser();
  ~HttpParser();

  /// Takes what it can from the front of `bytes`.
  Progress take(std::string_view& bytes);
  /// After the head. False if that announces more.
  bool limit_body(std::size_t bytes);

  /// Without its body.
  [[nodiscard]] HttpRequest request() const;
  std::string take_body();

  /// Whether all of the request has come, with its body.
  [[nodiscard]] bool is_done() const;
  [[nodiscard]] bool is_head_request() const;
  [[nodiscard]] bool wants_websocket() const;
  /// Whether all of a request has come, and another may follow it.
  [[nodiscard]] bool keeps_alive() const;
  [[nodiscard]] std::string fault() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// The header lines and the blank one. Line breaks in a value become spaces.
std::string header_block(const HttpHeaders& headers);
std::string status_line(unsigned status);

}  // namespace pitwall

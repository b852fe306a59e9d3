#include "server/net/http.hpp"

#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "server/net/websocket.hpp"

namespace pitwall {
namespace {

constexpr Duration head_time_limit = std::chrono::seconds(30);
constexpr Duration body_time_limit = std::chrono::minutes(2);
/// For the client to read an answer that came before the whole of its request.
constexpr Duration parting_time_limit = std::chrono::seconds(2);

/// One connection: requests and their answers, strictly in turn.
class HttpSession : public std::enable_shared_from_this<HttpSession> {
 public:
  HttpSession(Loop& loop, Tcp::socket socket, const HttpSite& site)
      : loop_(loop), socket_(std::move(socket)), site_(site), time_limit_(loop) {}

  void read_head() {
    parser_.emplace().body_limit(std::numeric_limits<std::uint64_t>::max());
    http::async_read_header(socket_, buffer_, *parser_,
                            then(&HttpSession::screen, head_time_limit));
  }

 private:
  using Step = void (HttpSession::*)(ErrorCode);

  /// Where an operation goes on. One type for all of them keeps Beast's templates few.
  std::function<void(ErrorCode, std::size_t)> then(Step step, std::optional<Duration> limit) {
    if (limit) time_limit_.set(clock_now() + *limit, [this] { close_socket(socket_); });
    return [self = shared_from_this(), step](ErrorCode error, std::size_t) {
      (self.get()->*step)(error);
    };
  }

  void screen(ErrorCode error) {
    if (error) return refuse(error);
    const auto& head = parser_->get();
    const std::string target(head.target());
    request_ = {.method = head.method() == http::verb::head ? "GET" : head.method_string(),
                .path = target.substr(0, target.find('?')),
                .authorization = head[http::field::authorization],
                .idempotency_key = head["Idempotency-Key"]};
    if (site_.play && request_.path == "/play" && boost::beast::websocket::is_upgrade(head)) {
      time_limit_.cancel();
      return open_websocket(std::move(socket_), head, site_.play);
    }
    std::variant<std::size_t, HttpResponse> screened = site_.screen(request_);
    if (auto* rejection = std::get_if<HttpResponse>(&screened)) return write(std::move(*rejection));
    body_limit_ = std::get<std::size_t>(screened);
    if (parser_->content_length().value_or(0) > body_limit_) return refuse(http::error::body_limit);
    parser_->body_limit(body_limit_);
    if (!boost::beast::iequals(head[http::field::expect], "100-continue")) return read_body({});
    constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
    asio::async_write(socket_, asio::buffer(go_on), then(&HttpSession::read_body, head_time_limit));
  }

  void read_body(ErrorCode error) {
    if (error) return;
    http::async_read(socket_, buffer_, *parser_, then(&HttpSession::answer, body_time_limit));
  }

  void answer(ErrorCode error) {
    if (error) return refuse(error);
    time_limit_.cancel();
    request_.body = std::move(parser_->get().body());
    site_.answer(std::move(request_), [self = shared_from_this()](HttpResponse response) {
      self->loop_.post(
          [self, response = std::move(response)]() mutable { self->write(std::move(response)); });
    });
  }

  void refuse(ErrorCode error) {
    const bool unreadable = error.category() == ErrorCode(http::error::bad_method).category();
    if (error == http::error::body_limit) {
      write(error_response(
          413, "the body is larger than the limit of " + std::to_string(body_limit_) + " bytes"));
    } else if (unreadable && error != http::error::end_of_stream) {
      write(error_response(400, "not an HTTP request: " + error.message()));
    }
  }

  void write(HttpResponse response) {
    const auto& asked = parser_->get();
    response_ = {};
    response_.result(response.status);
    response_.set(http::field::content_type, response.content_type);
    for (const auto& [name, value] : response.headers) response_.set(name, value);
    response_.keep_alive(parser_->is_done() && asked.keep_alive() && asked.version() == 11);
    response_.content_length(response.body.size());
    if (asked.method() != http::verb::head) response_.body() = std::move(response.body);
    http::async_write(socket_, response_, then(&HttpSession::go_on, body_time_limit));
  }

  void go_on(ErrorCode error) {
    if (error) return;
    if (response_.keep_alive()) return read_head();
    stop_sending(socket_);
    socket_.async_read_some(buffer_.prepare(socket_read_bytes),
                            then(&HttpSession::discard, parting_time_limit));
  }

  void discard(ErrorCode error) {
    if (error) return;
    socket_.async_read_some(buffer_.prepare(socket_read_bytes),
                            then(&HttpSession::discard, std::nullopt));
  }

  Loop& loop_;
  Tcp::socket socket_;
  const HttpSite& site_;
  Alarm time_limit_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::size_t body_limit_ = 0;
  HttpRequest request_;
  http::response<http::string_body> response_;
};

}  // namespace

void serve_http(Loop& loop, Socket& socket, const HttpSite& site) {
  std::make_shared<HttpSession>(loop, std::move(socket.tcp), site)->read_head();
}

}  // namespace pitwall

#include "server/transport/http.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/base/spelling.hpp"
#include "server/transport/cors.hpp"
#include "server/transport/http_parser.hpp"
#include "server/transport/websocket.hpp"

namespace pitwall {
namespace {

/// Longer than a proxy keeps an idle connection, which is a minute.
constexpr Duration idle_time_limit = std::chrono::seconds(75);
/// How often an idle connection looks whether its site still wants it.
constexpr Duration idle_check_period = std::chrono::seconds(1);
constexpr Duration body_time_limit = std::chrono::minutes(2);
/// For a client to read its last answer and close.
constexpr Duration close_time_limit = std::chrono::seconds(5);

/// One connection: requests and their answers, strictly in turn.
class HttpSession : public std::enable_shared_from_this<HttpSession> {
 public:
  HttpSession(Loop& loop, Arrival arrival, const HttpSite& site)
      : loop_(loop), arrival_(std::move(arrival)), site_(site), time_limit_(loop) {}

  void start() {
    parser_.emplace();
    allow_until(stream().remote.since + site_.head_limit);
    read();
  }

 private:
  using Progress = HttpParser::Progress;

  Stream& stream() { return *arrival_.stream; }

  /// A client that is slow to ask is told so. One that is slow to read is just cut off.
  void allow_until(Instant limit) {
    time_limit_.set(limit, [this] {
      if (writing_) return stream().cut();
      timed_out_ = true;
      write(error_response(408, "the request took too long to arrive"));
    });
  }

  void idle_until(Instant limit) {
    time_limit_.set(clock_now() + idle_check_period, [this, limit] {
      if (clock_now() >= limit || site_.sheds_connections()) return stream().cut();
      idle_until(limit);
    });
  }

  void read() {
    stream().read([this, self = shared_from_this()](ByteView bytes) {
      if (bytes.empty()) return time_limit_.cancel();
      if (timed_out_) return read();
      if (std::exchange(idle_, false)) allow_until(clock_now() + site_.head_limit);
      received_.append(text_in(bytes));
      parse();
    });
  }

  void parse() {
    std::string_view unread = received_;
    const Progress progress = parser_->take(unread);
    received_.erase(0, received_.size() - unread.size());
    switch (progress) {
      case Progress::more:
        return read();
      case Progress::head:
        return screen();
      case Progress::whole:
        return answer();
      case Progress::too_large:
        return refuse_size();
      case Progress::malformed:
        return refuse(400, "not an HTTP request: " + parser_->fault());
    }
  }

  void screen() {
    request_ = parser_->request();
    request_->client = client_network(stream().remote.host);
    cors_ = cors_headers(*request_, site_.cors_origins);
    if (auto granted = answer_preflight(*request_, site_.cors_origins)) {
      return write(*std::move(granted));
    }
    HttpSite::Screened screened = site_.screen(*request_);
    if (auto* rejection = std::get_if<HttpResponse>(&screened)) {
      return refuse_body(std::move(*rejection));
    }
    if (site_.play && request_->path == "/play") {
      if (parser_->wants_websocket()) return upgrade();
      if (!request_->wants_page()) return refuse(426, "/play is a WebSocket");
    }
    if (arrival_.refusal) return write(busy_response(*arrival_.refusal));
    body_limit_ = std::get<BodyLimit>(std::move(screened));
    request_->permit = std::move(body_limit_.permit);
    if (!parser_->limit_body(body_limit_.bytes)) return refuse_size();
    allow_until(clock_now() + body_time_limit);
    if (lower_case(request_->header("Expect")) != "100-continue") return parse();
    send("HTTP/1.1 100 Continue\r\n\r\n", &HttpSession::parse);
  }

  void upgrade() {
    writing_ = true;
    accept_websocket(loop_.context(), arrival_.stream, *request_, bytes_in(received_),
                     [this, self = shared_from_this()](Result<std::shared_ptr<Stream>> opened) {
                       time_limit_.cancel();
                       if (!opened) return site_.bad_request(opened.error().message());
                       site_.play({*std::move(opened), arrival_.refusal}, *request_);
                     });
  }

  void answer() {
    time_limit_.cancel();
    request_->body = parser_->take_body();
    if (request_->permit) {
      request_->client_left = client_left_.emplace().get_token();
      read_until_client_leaves();
    }
    site_.answer(*std::move(request_), [self = shared_from_this()](HttpResponse response) {
      self->loop_.post(
          [self, response = std::move(response)]() mutable { self->write(std::move(response)); });
    });
  }

  /// Only a read shows that a client has gone. It takes whatever else comes, so this request is the
  /// connection's last.
  void read_until_client_leaves() {
    stream().read([this, self = shared_from_this()](ByteView bytes) {
      if (!bytes.empty()) return read_until_client_leaves();
      client_left_->request_stop();
    });
  }

  void refuse(unsigned status, const std::string& why) {
    site_.bad_request(why);
    write(error_response(status, why));
  }

  /// Many clients read no answer until they have sent their whole body, so a refused body gets as
  /// long to arrive as an admitted one, and is discarded. The players' port takes no uploads.
  void refuse_body(HttpResponse response) {
    if (!site_.play && !parser_->is_done()) linger_limit_ = body_time_limit;
    write(std::move(response));
  }

  void refuse_size() {
    const std::string_view setting = body_limit_.setting;
    refuse_body(error_response(
        413, fmt::format("the body is larger than the limit of {} bytes{}", body_limit_.bytes,
                         setting.empty() ? "" : fmt::format(" ({})", setting))));
  }

  void write(HttpResponse response) {
    const bool sheds =
        response.status == 429 || response.status == 503 || site_.sheds_connections();
    const bool goes_on = parser_->keeps_alive() && !arrival_.refusal && !sheds && !client_left_;
    HttpHeaders& headers = response.headers;
    std::ranges::move(std::exchange(cors_, {}), std::back_inserter(headers));
    if (response.status != 204 && response.status != 304) {
      headers.emplace_back("Content-Type", response.content_type);
      headers.emplace_back("Content-Length", std::to_string(response.body.size()));
    }
    headers.emplace_back("X-Content-Type-Options", "nosniff");
    if (!goes_on) headers.emplace_back("Connection", "close");
    if (parser_->is_head_request()) response.body.clear();
    response.body.insert(0, status_line(response.status) + header_block(headers));
    allow_until(clock_now() + body_time_limit);
    send(std::move(response.body), goes_on ? &HttpSession::await_next : &HttpSession::close);
  }

  void send(std::string text, void (HttpSession::*next)()) {
    writing_ = true;
    const auto held = std::make_shared<const std::string>(std::move(text));
    stream().write(bytes_in(*held), [this, self = shared_from_this(), held, next](bool written) {
      writing_ = false;
      written ? (this->*next)() : stream().cut();
    });
  }

  void await_next() {
    request_.reset();
    parser_.emplace();
    idle_ = received_.empty();
    idle_ ? idle_until(clock_now() + idle_time_limit) : allow_until(clock_now() + site_.head_limit);
    parse();
  }

  void close() {
    if (client_left_) {
      time_limit_.set(clock_now() + close_time_limit, [this] { stream().cut(); });
      return stream().finish([self = shared_from_this()](bool) {});
    }
    if (!timed_out_) {
      time_limit_.cancel();
      return lingering_close(loop_, arrival_.stream, {}, linger_limit_);
    }
    // A read is under way, and nothing is owed to so slow a client.
    stream().cut();
  }

  Loop& loop_;
  Arrival arrival_;
  const HttpSite& site_;
  Timer time_limit_;
  std::string received_;  ///< And not parsed yet.
  std::optional<HttpParser> parser_;
  std::optional<HttpRequest> request_;  ///< Once its head is whole.
  HttpHeaders cors_;                    ///< For its answer.
  BodyLimit body_limit_;
  std::optional<std::stop_source> client_left_;  ///< Once that is watched for.
  Duration linger_limit_ = default_linger_limit;
  bool idle_ = false;
  bool writing_ = false;
  bool timed_out_ = false;
};

}  // namespace

void serve_http(Loop& loop, Arrival arrival, const HttpSite& site) {
  std::make_shared<HttpSession>(loop, std::move(arrival), site)->start();
}

}  // namespace pitwall

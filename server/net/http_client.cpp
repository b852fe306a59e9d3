#include "server/net/http_client.hpp"

#include <fmt/core.h>

#include <future>
#include <utility>

#include "server/net/dial.hpp"
#include "server/net/http_parser.hpp"
#include "server/ops/version.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_answer_bytes = 64 << 20;

std::string request_text(OutgoingRequest& request) {
  HttpHeaders headers{{"Host", request.url.authority()},
                      {"User-Agent", fmt::format("pitwall/{}", program_version())},
                      {"Connection", "close"}};
  if (!request.body.empty()) headers.emplace_back("Content-Type", request.content_type);
  if (!request.body.empty() || request.method != "GET") {
    headers.emplace_back("Content-Length", std::to_string(request.body.size()));
  }
  headers.insert(headers.end(), request.headers.begin(), request.headers.end());
  request.body.insert(0, fmt::format("{} {} HTTP/1.1\r\n{}", request.method, request.url.target,
                                     header_block(headers)));
  return std::move(request.body);
}

class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(Loop& loop, OutgoingRequest request, Fetched done)
      : loop_(loop), request_(std::move(request)), done_(std::move(done)), time_limit_(loop) {}

  void start() {
    const Instant limit = clock_now() + request_.limit;
    dial(loop_.context(), request_.url, request_.trust, request_.limit,
         [this, self = shared_from_this(), limit](Result<std::shared_ptr<Stream>> stream) {
           if (!stream) return fail(stream.error().message());
           stream_ = *std::move(stream);
           time_limit_.set(limit, [this] {
             fail(fmt::format("no answer in {:g} s", to_seconds(request_.limit)));
           });
           // A server may answer before it has read all, so only the answer decides.
           sent_ = request_text(request_);
           stream_->write(bytes_in(sent_), [self](bool) {});
           read();
         });
  }

 private:
  using Progress = HttpParser::Progress;

  void read() {
    stream_->read([this, self = shared_from_this()](ByteView bytes) {
      if (!bytes.empty()) {
        received_.append(text_in(bytes));
        return parse();
      }
      if (parser_->take_end() == Progress::whole) return succeed();
      fail(stream_->fault().empty() ? "the connection ended before the answer" : stream_->fault());
    });
  }

  void parse() {
    std::string_view unread = received_;
    const Progress progress = parser_->take(unread);
    received_.erase(0, received_.size() - unread.size());
    if (progress == Progress::more) return read();
    if (progress == Progress::whole) return succeed();
    if (progress == Progress::malformed) return fail("the answer is not HTTP: " + parser_->fault());
    if (progress == Progress::too_large || !parser_->limit_body(max_answer_bytes)) {
      return fail("the answer is too large");
    }
    if (parser_->response().status < 200) parser_.emplace(HttpParser::Side::response);
    parse();
  }

  void succeed() {
    HttpResponse response = parser_->response();
    response.body = parser_->take_body();
    end(std::move(response));
  }

  void fail(std::string cause) { end(Error{request_.url.origin(), std::move(cause)}); }

  void end(Result<HttpResponse> outcome) {
    time_limit_.cancel();
    if (stream_) stream_->cut();
    if (done_) std::exchange(done_, nullptr)(std::move(outcome));
  }

  Loop& loop_;
  OutgoingRequest request_;
  Fetched done_;
  Alarm time_limit_;
  std::shared_ptr<Stream> stream_;
  std::string sent_;
  std::string received_;
  std::optional<HttpParser> parser_{HttpParser::Side::response};
};

}  // namespace

void fetch(Loop& loop, OutgoingRequest request, Fetched done) {
  loop.post([exchange = std::make_shared<Exchange>(loop, std::move(request), std::move(done))] {
    exchange->start();
  });
}

Result<HttpResponse> fetch(OutgoingRequest request) {
  const Log log("error");
  std::promise<Result<HttpResponse>> outcome;
  Loop loop("fetch", log);
  fetch(loop, std::move(request),
        [&](Result<HttpResponse> response) { outcome.set_value(std::move(response)); });
  return outcome.get_future().get();
}

}  // namespace pitwall

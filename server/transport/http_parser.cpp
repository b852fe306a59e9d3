#include "server/transport/http_parser.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/rfc7230.hpp>
#include <boost/beast/http/string_body.hpp>

namespace pitwall {

namespace http = boost::beast::http;

struct HttpParser::Impl {
  http::request_parser<http::string_body> parser;
  boost::system::error_code error;
};

HttpParser::HttpParser() : impl_(std::make_unique<Impl>()) {
  impl_->parser.header_limit(max_head_bytes);
  impl_->parser.body_limit(std::numeric_limits<std::uint64_t>::max());
}

HttpParser::~HttpParser() = default;

HttpParser::Progress HttpParser::take(std::string_view& bytes) {
  auto& [parser, error] = *impl_;
  while (!parser.is_done()) {
    if (bytes.empty()) return Progress::more;
    const bool had_head = parser.is_header_done();
    bytes.remove_prefix(parser.put(boost::asio::buffer(bytes.data(), bytes.size()), error));
    // A chunk's size line and the trailers are gathered as a head is, but with no limit of Beast's.
    if (error == http::error::need_more && bytes.size() > max_head_bytes) {
      error = http::error::header_limit;
    }
    if (error == http::error::need_more) return Progress::more;
    if (error) return error == http::error::body_limit ? Progress::too_large : Progress::malformed;
    if (!had_head && parser.is_header_done()) return Progress::head;
  }
  return Progress::whole;
}

bool HttpParser::limit_body(std::size_t bytes) {
  impl_->parser.body_limit(bytes);
  return impl_->parser.content_length().value_or(0) <= bytes;
}

HttpRequest HttpParser::request() const {
  const auto& head = impl_->parser.get();
  const std::string target(head.target());
  const std::size_t mark = target.find('?');
  HttpHeaders headers;
  for (const auto& field : head) headers.emplace_back(field.name_string(), field.value());
  return {.method = is_head_request() ? "GET" : head.method_string(),
          .path = target.substr(0, mark),
          .query = mark == std::string::npos ? "" : target.substr(mark + 1),
          .headers = std::move(headers)};
}

std::string HttpParser::take_body() { return std::move(impl_->parser.get().body()); }

bool HttpParser::is_head_request() const {
  return impl_->parser.get().method() == http::verb::head;
}

bool HttpParser::wants_websocket() const {
  return http::token_list(impl_->parser.get()[http::field::upgrade]).exists("websocket");
}

bool HttpParser::is_done() const { return impl_->parser.is_done(); }

bool HttpParser::keeps_alive() const {
  const auto& parser = impl_->parser;
  return parser.is_done() && parser.keep_alive() && parser.get().version() == 11;
}

std::string HttpParser::fault() const { return impl_->error.message(); }

std::string_view find_header(const HttpHeaders& headers, std::string_view name) {
  for (const auto& [key, value] : headers) {
    if (boost::beast::iequals(key, name)) return value;
  }
  return {};
}

std::string header_block(const HttpHeaders& headers) {
  std::string text;
  for (auto [name, value] : headers) {
    std::ranges::replace_if(value, [](char c) { return c == '\r' || c == '\n'; }, ' ');
    text.append(name).append(": ").append(value).append("\r\n");
  }
  return text + "\r\n";
}

std::string status_line(unsigned status) {
  return "HTTP/1.1 " + std::to_string(status) + ' ' +
         std::string(http::obsolete_reason(http::int_to_status(status))) + "\r\n";
}

}  // namespace pitwall

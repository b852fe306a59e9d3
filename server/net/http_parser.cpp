#include "server/net/http_parser.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/rfc7230.hpp>
#include <boost/beast/http/string_body.hpp>
#include <variant>

namespace pitwall {

namespace http = boost::beast::http;

struct HttpParser::Impl {
  using Requests = http::request_parser<http::string_body>;
  using Responses = http::response_parser<http::string_body>;

  std::variant<Requests, Responses> parser;
  boost::system::error_code error;

  [[nodiscard]] const auto& request() const { return std::get<Requests>(parser).get(); }

  [[nodiscard]] HttpHeaders headers() const {
    HttpHeaders all;
    std::visit(
        [&](const auto& each) {
          for (const auto& field : each.get()) all.emplace_back(field.name_string(), field.value());
        },
        parser);
    return all;
  }

  template <class Parser>
  Progress take(Parser& each, std::string_view& bytes) {
    while (!each.is_done()) {
      if (bytes.empty()) return Progress::more;
      const bool had_head = each.is_header_done();
      bytes.remove_prefix(each.put(boost::asio::buffer(bytes.data(), bytes.size()), error));
      // A chunk's size line and the trailers are gathered as a head is, but with no limit of
      // Beast's.
      if (error == http::error::need_more && bytes.size() > max_head_bytes) {
        error = http::error::header_limit;
      }
      if (error == http::error::need_more) return Progress::more;
      if (error)
        return error == http::error::body_limit ? Progress::too_large : Progress::malformed;
      if (!had_head && each.is_header_done()) return Progress::head;
    }
    return Progress::whole;
  }
};

HttpParser::HttpParser(Side side) : impl_(std::make_unique<Impl>()) {
  if (side == Side::response) impl_->parser.emplace<Impl::Responses>();
  std::visit(
      [](auto& each) {
        each.header_limit(max_head_bytes);
        each.body_limit(std::numeric_limits<std::uint64_t>::max());
      },
      impl_->parser);
}

HttpParser::~HttpParser() = default;

HttpParser::Progress HttpParser::take(std::string_view& bytes) {
  return std::visit([&](auto& each) { return impl_->take(each, bytes); }, impl_->parser);
}

HttpParser::Progress HttpParser::take_end() {
  auto& parser = std::get<Impl::Responses>(impl_->parser);
  impl_->error = http::error::partial_message;
  if (parser.is_header_done()) parser.put_eof(impl_->error);
  return impl_->error ? Progress::malformed : Progress::whole;
}

bool HttpParser::limit_body(std::size_t bytes) {
  return std::visit(
      [&](auto& each) {
        each.body_limit(bytes);
        return each.content_length().value_or(0) <= bytes;
      },
      impl_->parser);
}

HttpRequest HttpParser::request() const {
  const auto& head = impl_->request();
  const std::string target(head.target());
  const std::size_t mark = target.find('?');
  return {.method = is_head_request() ? "GET" : head.method_string(),
          .path = target.substr(0, mark),
          .query = mark == std::string::npos ? "" : target.substr(mark + 1),
          .headers = impl_->headers()};
}

HttpResponse HttpParser::response() const {
  const auto& head = std::get<Impl::Responses>(impl_->parser).get();
  return {head.result_int(), "", head[http::field::content_type], impl_->headers()};
}

std::string HttpParser::take_body() {
  return std::visit([](auto& each) { return std::move(each.get().body()); }, impl_->parser);
}

bool HttpParser::is_head_request() const { return impl_->request().method() == http::verb::head; }

bool HttpParser::wants_websocket() const {
  return http::token_list(impl_->request()[http::field::upgrade]).exists("websocket");
}

bool HttpParser::keeps_alive() const {
  const auto& parser = std::get<Impl::Requests>(impl_->parser);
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

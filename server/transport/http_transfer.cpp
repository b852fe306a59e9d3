#include "server/transport/http_transfer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>

#include "server/base/version.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_answer_head_bytes = 64 << 10;
constexpr std::size_t max_answer_bytes = 64 << 20;
/// An address that is silent gets half of what is left of this, and then the next one is tried.
constexpr Duration longest_connect = std::chrono::seconds(10);

/// At least 1, since libcurl takes 0 for no limit.
long curl_milliseconds(Duration duration) {
  return std::max<long>(1, std::chrono::ceil<std::chrono::milliseconds>(duration).count());
}

}  // namespace

void start_libcurl() {
  static const CURLcode result = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (result != CURLE_OK) throw std::runtime_error(curl_easy_strerror(result));
}

HttpTransfer::HttpTransfer(OutgoingRequest request) : request_(std::move(request)) {
  start_libcurl();
  handle_ = curl_easy_init();
}

HttpTransfer::~HttpTransfer() {
  curl_easy_cleanup(handle_);
  curl_slist_free_all(headers_);
}

template <class Value>
void HttpTransfer::set(CURLoption option, Value value) {
  if (setup_ == CURLE_OK) setup_ = curl_easy_setopt(handle_, option, value);
}

CURLcode HttpTransfer::prepare() {
  set(CURLOPT_ERRORBUFFER, detail_.data());
  set(CURLOPT_HEADERFUNCTION, &count_head);
  set(CURLOPT_HEADERDATA, this);
  set(CURLOPT_WRITEFUNCTION, &take_body);
  set(CURLOPT_WRITEDATA, this);
  set_connection();
  set_message();
  return setup_;
}

void HttpTransfer::set_connection() {
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_PROXY, "");
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  set(CURLOPT_TIMEOUT_MS, curl_milliseconds(request_.limit));
  set(CURLOPT_CONNECTTIMEOUT_MS, curl_milliseconds(std::min(request_.limit, longest_connect)));
  // An address that takes connections and never answers must not be the first at every attempt.
  set(CURLOPT_DNS_SHUFFLE_ADDRESSES, 1L);
  set(CURLOPT_DNS_CACHE_TIMEOUT, 0L);
  // Else a time-out would wait for a name server that hangs, and all other transfers with it.
  set(CURLOPT_QUICK_EXIT, 1L);
  set(CURLOPT_CAINFO, nullptr);
  set(CURLOPT_CAPATH, nullptr);
  set(CURLOPT_SSL_CTX_FUNCTION, &use_trust);
  set(CURLOPT_SSL_CTX_DATA, this);
}

void HttpTransfer::set_message() {
  set(CURLOPT_URL, (request_.url.origin() + request_.url.target).c_str());
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_USERAGENT, fmt::format("pitwall/{}", program_version()).c_str());
  if (request_.method != "GET") {
    set(CURLOPT_CUSTOMREQUEST, request_.method.c_str());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body_bytes()));
    // Without fields, libcurl asks the callbacks for the body.
    set(CURLOPT_POSTFIELDS, request_.file ? nullptr : request_.body.data());
    set(CURLOPT_READFUNCTION, &read_body_file);
    set(CURLOPT_READDATA, this);
    set(CURLOPT_SEEKFUNCTION, &seek_body_file);
    set(CURLOPT_SEEKDATA, this);
    add_header("Content-Type", request_.content_type);
  }
  for (const auto& [name, value] : request_.headers) add_header(name, value);
  set(CURLOPT_HTTPHEADER, headers_);
  if (const std::optional<S3Key>& key = request_.s3_key) {
    set(CURLOPT_AWS_SIGV4, fmt::format("aws:amz:{}:s3", key->region).c_str());
    set(CURLOPT_USERNAME, key->access_key_id.c_str());
    set(CURLOPT_PASSWORD, key->secret_access_key.c_str());
  }
}

/// libcurl would send a line break as it is, and so begin another header.
void HttpTransfer::add_header(const std::string& name, std::string value) {
  std::ranges::replace_if(value, [](char c) { return c == '\r' || c == '\n'; }, ' ');
  curl_slist* longer = curl_slist_append(headers_, (name + ": " + value).c_str());
  if (longer == nullptr) throw std::bad_alloc();
  headers_ = longer;
}

CURLcode HttpTransfer::use_trust(CURL*, void* tls, void* self) {
  static_cast<HttpTransfer*>(self)->request_.trust.apply_to(static_cast<ssl_ctx_st*>(tls));
  return CURLE_OK;
}

std::size_t HttpTransfer::read_body_file(char* room, std::size_t, std::size_t size, void* self) {
  HttpTransfer& transfer = *static_cast<HttpTransfer*>(self);
  const auto part = transfer.request_.file->read(transfer.file_offset_, {room, size});
  if (!part) {
    transfer.file_error_ = part.error();
    return CURL_READFUNC_ABORT;
  }
  transfer.file_offset_ += part->size();
  return part->size();
}

/// libcurl starts again if a connection that it had kept turns out to be closed.
int HttpTransfer::seek_body_file(void* self, curl_off_t offset, int origin) {
  if (origin != SEEK_SET) return CURL_SEEKFUNC_CANTSEEK;
  static_cast<HttpTransfer*>(self)->file_offset_ = static_cast<std::uint64_t>(offset);
  return CURL_SEEKFUNC_OK;
}

std::size_t HttpTransfer::count_head(char*, std::size_t, std::size_t size, void* self) {
  std::size_t& total = static_cast<HttpTransfer*>(self)->head_bytes_;
  total += size;
  return total <= max_answer_head_bytes ? size : CURL_WRITEFUNC_ERROR;
}

std::size_t HttpTransfer::take_body(char* bytes, std::size_t, std::size_t size, void* self) {
  std::string& body = static_cast<HttpTransfer*>(self)->body_;
  if (body.size() + size > max_answer_bytes) return CURL_WRITEFUNC_ERROR;
  body.append(bytes, size);
  return size;
}

Result<HttpResponse> HttpTransfer::finish(CURLcode result) {
  if (file_error_) return *file_error_;
  if (result != CURLE_OK) return Error{request_.url.origin(), explain(result)};
  long status = 0;
  curl_easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &status);
  HttpResponse response{static_cast<unsigned>(status), std::move(body_)};
  for (curl_header* header = curl_easy_nextheader(handle_, CURLH_HEADER, -1, nullptr);
       header != nullptr; header = curl_easy_nextheader(handle_, CURLH_HEADER, -1, header)) {
    response.headers.emplace_back(header->name, header->value);
  }
  response.content_type = find_header(response.headers, "Content-Type");
  return response;
}

/// libcurl's words name the host at most, and never the path, which may hold a secret.
std::string HttpTransfer::explain(CURLcode result) const {
  std::string detail = detail_[0] != '\0' ? detail_.data() : curl_easy_strerror(result);
  long system_error = 0;
  curl_easy_getinfo(handle_, CURLINFO_OS_ERRNO, &system_error);
  switch (result) {
    case CURLE_COULDNT_CONNECT:
      return system_error == 0 ? detail
                               : std::generic_category().message(static_cast<int>(system_error));
    case CURLE_OPERATION_TIMEDOUT:
      return "no answer: " + detail;
    case CURLE_PEER_FAILED_VERIFICATION:
      return "the certificate was refused: " + detail;
    case CURLE_SSL_CONNECT_ERROR:
      return detail + "; does the other side speak TLS?";
    case CURLE_WRITE_ERROR:
      return "the answer is too large";
    default:
      return detail;
  }
}

}  // namespace pitwall

#pragma once

#include <curl/curl.h>

#include <array>

#include "server/transport/http_client.hpp"

namespace pitwall {

/// Call it before any other part of libcurl.
void start_libcurl();

/// One request and its answer, as a handle for libcurl to run. The handle points into it.
class HttpTransfer {
 public:
  explicit HttpTransfer(OutgoingRequest request);
  HttpTransfer(HttpTransfer&&) = delete;
  ~HttpTransfer();

  [[nodiscard]] CURL* handle() const { return handle_; }
  /// Sets the handle up. Run it only if this gives `CURLE_OK`.
  CURLcode prepare();
  /// Call it once, with what preparing or running the handle gave.
  Result<HttpResponse> finish(CURLcode result);

 private:
  template <class Value>
  void set(CURLoption option, Value value);
  void set_connection();
  void set_message();
  void add_header(const std::string& name, std::string value);
  [[nodiscard]] std::string explain(CURLcode result) const;

  static CURLcode use_trust(CURL*, void* tls, void* self);
  static std::size_t read_body_file(char* room, std::size_t, std::size_t size, void* self);
  static int seek_body_file(void* self, curl_off_t offset, int origin);
  static std::size_t count_head(char*, std::size_t, std::size_t size, void* self);
  static std::size_t take_body(char* bytes, std::size_t, std::size_t size, void* self);

  const OutgoingRequest request_;
  CURL* handle_ = nullptr;
  curl_slist* headers_ = nullptr;
  CURLcode setup_ = CURLE_OK;  ///< The first failure.
  std::array<char, CURL_ERROR_SIZE> detail_{};
  std::uint64_t file_offset_ = 0;
  MaybeError file_error_;
  std::size_t head_bytes_ = 0;
  std::string body_;
};

}  // namespace pitwall

#pragma once

#include <optional>

#include "server/base/loop.hpp"
#include "server/base/url.hpp"
#include "server/transport/file_body.hpp"
#include "server/transport/http_message.hpp"
#include "server/transport/tls.hpp"

// Outgoing HTTP, without libcurl's headers. Any answer is a value, whatever its status. No redirect
// is followed, and no proxy is used.
namespace pitwall {

/// For AWS Signature Version 4, which covers the host, the path and each header that is given.
struct S3Key {
  std::string access_key_id;
  std::string secret_access_key;
  std::string region;
};

struct OutgoingRequest {
  std::string method = "GET";
  Url url;
  std::string body;
  std::optional<FileBody> file;                   ///< In place of `body`.
  std::string content_type = "application/json";  ///< Sent unless the method is GET.
  HttpHeaders headers;
  Duration limit = std::chrono::seconds(10);  ///< For all of it, from finding the host on.
  TlsTrust trust;
  std::optional<S3Key> s3_key;

  [[nodiscard]] std::uint64_t body_bytes() const { return file ? file->size() : body.size(); }
};

/// One request on a connection of its own. It blocks.
Result<HttpResponse> fetch(OutgoingRequest request);

/// Runs many requests at once on a thread of its own, and keeps connections open between them, so
/// they must all have the same `trust`. Thread-safe.
class HttpClient {
 public:
  using Done = std::function<void(Result<HttpResponse>)>;

  HttpClient();
  ~HttpClient();

  /// `done` runs once, on the client's thread.
  void send(OutgoingRequest request, Done done);
  /// Ends the thread. No `done` runs afterwards, not even of a request that is under way.
  void stop();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// The wait that an answer's `Retry-After` asks for, as a number or as a date. Else 0.
double retry_after_s(const HttpResponse& response);

}  // namespace pitwall

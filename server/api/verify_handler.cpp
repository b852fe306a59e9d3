#include "server/api/verify_handler.hpp"

#include "server/storage/reports.hpp"

namespace pitwall {

HttpSite::Screened VerifyHandler::admit() {
  BodyLimit limit{max_bytes_, "max_verify_bytes"};
  limit.permit = verifications_.take();
  if (!limit.permit) return busy_response("too many replays are waiting to be verified");
  return limit;
}

void VerifyHandler::take(HttpRequest request, Respond respond) {
  metrics_.adjust(Metrics::Level::verify_queue, 1);
  loop_.post([this, request = std::move(request), respond = std::move(respond)]() mutable {
    const Instant began = clock_now();
    HttpResponse response = verify(std::move(request));
    metrics_.adjust(Metrics::Level::verify_queue, -1);
    metrics_.observe(Metrics::Sample::verify_s, to_seconds(clock_now() - began));
    respond(std::move(response));
  });
}

/// It takes the request, so that its memory and its permit are free before the answer goes out.
HttpResponse VerifyHandler::verify(HttpRequest&& upload) {
  const HttpRequest request = std::move(upload);
  const Result<std::vector<PublicKey>> trusted = keyring_.trusted_keys();
  if (!trusted) return error_response(500, trusted.error().message());
  try {
    Verifier verifier(bytes_in(request.body), {.trusted = *trusted});
    while (!request.client_left.stop_requested() && !stopping_) {
      if (const auto verdict = verifier.advance()) {
        return json_response(200, verification_json(*verdict));
      }
      spare_time_.give_way();
    }
  } catch (const std::exception& error) {
    return error_response(500, std::string("internal error: ") + error.what());
  }
  return stopping_ ? error_response(503, "the server is stopping")
                   : error_response(400, "the client closed its side before the verdict");
}

}  // namespace pitwall

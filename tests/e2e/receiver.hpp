#pragma once

#include <atomic>
#include <mutex>

#include "server/transport/http.hpp"
#include "tests/e2e/harness.hpp"

namespace pitwall::e2e {

/// A self-signed certificate and its key.
class Certificate {
 public:
  /// `names` is as OpenSSL takes them.
  explicit Certificate(const std::string& names = "DNS:localhost,IP:127.0.0.1,IP:::1")
      : maker_({"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc",
                "-subj", "/CN=test", "-addext", "subjectAltName=" + names, "-keyout", "key.pem",
                "-out", "cert.pem"},
               {}, "/usr/bin/openssl") {
    REQUIRE(maker_.wait() == 0);
  }

  [[nodiscard]] std::string cert() const { return maker_.scratch.path("cert.pem"); }
  [[nodiscard]] std::string key() const { return maker_.scratch.path("key.pem"); }

 private:
  Process maker_;
};

/// Stands where a studio's backend or a store would, and keeps every request.
class Receiver {
 public:
  static constexpr const char* secret = "whsec_c2lnbiB0aGUgZW5kaW5ncyB3aXRoIHRoaXMga2V5";

  explicit Receiver(const Certificate* certificate = nullptr) : secure_(certificate != nullptr) {
    site_.screen = [](const HttpRequest&) { return std::size_t{64} << 20; };
    site_.answer = [this](HttpRequest request, const Respond& respond) {
      const std::lock_guard lock(mutex_);
      const HttpResponse answer{
          status, "<Code>Refused</Code>" + std::string(request.header("Authorization"))};
      requests_.push_back(std::move(request));
      if (answer.status != 0) return respond(answer);
      unanswered_.push_back(respond);
    };
    Listener::Rules rules;
    if (secure_) rules.tls = must(TlsIdentity::load(certificate->cert(), certificate->key()));
    REQUIRE_FALSE(listener_.bind({"127.0.0.1", 0}));
    listener_.start([this](Arrival arrival) { serve_http(loop_, std::move(arrival), site_); },
                    rules);
  }
  ~Receiver() { loop_.stop(); }

  [[nodiscard]] std::string url(const std::string& target) const {
    return (secure_ ? "https://" : "http://") + listener_.address().text() + target;
  }
  /// The variables that send a server's webhooks here.
  [[nodiscard]] Strings as_webhook() const {
    return {"PITWALL_WEBHOOK_URL=" + url("/hook?key=in-the-query"),
            std::string("PITWALL_WEBHOOK_SECRET=") + secret, "PITWALL_DELIVERY_RETRY_S=0.02"};
  }

  [[nodiscard]] std::vector<HttpRequest> requests() const {
    const std::lock_guard lock(mutex_);
    return requests_;
  }
  std::vector<HttpRequest> wait_for(std::size_t count) const {
    wait_until([&] { return requests().size() >= count; });
    return requests();
  }

  std::atomic<unsigned> status = 200;  ///< 0 for no answer.

 private:
  const bool secure_;
  const Log log_{"off"};
  HttpSite site_;
  Loop loop_{"receiver", log_};
  Listener listener_{loop_, log_};
  mutable std::mutex mutex_;
  std::vector<HttpRequest> requests_;
  std::vector<Respond> unanswered_;
};

}  // namespace pitwall::e2e

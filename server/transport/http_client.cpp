#include "server/transport/http_client.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "server/base/numbers.hpp"
#include "server/transport/http_transfer.hpp"

namespace pitwall {

Result<HttpResponse> fetch(OutgoingRequest request) {
  HttpTransfer transfer(std::move(request));
  const CURLcode prepared = transfer.prepare();
  return transfer.finish(prepared == CURLE_OK ? curl_easy_perform(transfer.handle()) : prepared);
}

class HttpClient::Impl {
 public:
  Impl() {
    start_libcurl();
    multi_ = curl_multi_init();
    if (multi_ == nullptr) throw std::bad_alloc();
    thread_ = std::thread([this] { run(); });
  }

  ~Impl() {
    stop();
    for (const auto& [handle, job] : running_) curl_multi_remove_handle(multi_, handle);
    curl_multi_cleanup(multi_);
  }

  void stop() {
    if (stopping_.exchange(true)) return;
    curl_multi_wakeup(multi_);
    thread_.join();
  }

  void send(OutgoingRequest request, Done done) {
    Job job{std::make_unique<HttpTransfer>(std::move(request)), std::move(done)};
    const std::lock_guard lock(mutex_);
    arrived_.push_back(std::move(job));
    curl_multi_wakeup(multi_);
  }

 private:
  struct Job {
    std::unique_ptr<HttpTransfer> transfer;
    Done done;

    void finish(CURLcode result) const { done(transfer->finish(result)); }
  };

  void run() {
    pthread_setname_np(pthread_self(), "http-client");
    constexpr int longest_sleep_ms = 60'000;
    while (!stopping_) {
      for (Job& job : take_arrived()) start(std::move(job));
      int count = 0;
      curl_multi_perform(multi_, &count);
      while (const CURLMsg* ended = curl_multi_info_read(multi_, &count)) {
        finish(ended->easy_handle, ended->data.result);
      }
      curl_multi_poll(multi_, nullptr, 0, longest_sleep_ms, nullptr);
    }
  }

  std::vector<Job> take_arrived() {
    const std::lock_guard lock(mutex_);
    return std::exchange(arrived_, {});
  }

  void start(Job job) {
    CURL* handle = job.transfer->handle();
    if (const CURLcode result = job.transfer->prepare(); result != CURLE_OK) {
      return job.finish(result);
    }
    if (curl_multi_add_handle(multi_, handle) != CURLM_OK) return job.finish(CURLE_FAILED_INIT);
    running_.emplace(handle, std::move(job));
  }

  void finish(CURL* handle, CURLcode result) {
    curl_multi_remove_handle(multi_, handle);
    running_.extract(handle).mapped().finish(result);
  }

  CURLM* multi_ = nullptr;
  std::map<CURL*, Job> running_;  ///< The thread's own.
  std::mutex mutex_;
  std::vector<Job> arrived_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

HttpClient::HttpClient() : impl_(std::make_unique<Impl>()) {}

HttpClient::~HttpClient() = default;

void HttpClient::send(OutgoingRequest request, Done done) {
  impl_->send(std::move(request), std::move(done));
}

void HttpClient::stop() { impl_->stop(); }

double retry_after_s(const HttpResponse& response) {
  const std::string text(find_header(response.headers, "Retry-After"));
  if (const auto seconds = parse_number<std::uint64_t>(text)) return static_cast<double>(*seconds);
  const auto date_s = static_cast<double>(curl_getdate(text.c_str(), nullptr));
  return std::max(0.0, date_s - 1e-3 * static_cast<double>(unix_ms()));
}

}  // namespace pitwall

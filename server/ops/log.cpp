#include "server/ops/log.hpp"

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace pitwall {

struct Log::Impl {
  static constexpr std::size_t queued_lines = 2048;

  std::shared_ptr<spdlog::details::thread_pool> writer =
      std::make_shared<spdlog::details::thread_pool>(queued_lines, 1);
  std::shared_ptr<spdlog::logger> logger = std::make_shared<spdlog::async_logger>(
      "pitwall", std::make_shared<spdlog::sinks::stderr_sink_mt>(), writer,
      spdlog::async_overflow_policy::overrun_oldest);

  void write(spdlog::level::level_enum level, std::string_view text) const {
    if (logger->should_log(level)) logger->log(level, spdlog::string_view_t(printable(text)));
  }
};

Log::Log(std::string_view level) : impl_(std::make_unique<Impl>()) {
  impl_->logger->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
  impl_->logger->set_level(spdlog::level::from_str(std::string(level)));
}

// The writer goes first: it writes what is still queued, and its thread ends.
Log::~Log() { impl_->writer.reset(); }

void Log::debug(std::string_view text) const { impl_->write(spdlog::level::debug, text); }
void Log::info(std::string_view text) const { impl_->write(spdlog::level::info, text); }
void Log::warn(std::string_view text) const { impl_->write(spdlog::level::warn, text); }
void Log::error(std::string_view text) const { impl_->write(spdlog::level::err, text); }

std::string printable(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || byte == 0x7f) {
      safe += fmt::format("\\x{:02x}", byte);
    } else {
      safe += c;
    }
  }
  return safe;
}

}  // namespace pitwall

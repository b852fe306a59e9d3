#include "server/base/log.hpp"

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "server/base/json_writer.hpp"

namespace pitwall {

struct Log::Impl {
  static constexpr std::size_t queued_lines = 2048;

  std::shared_ptr<spdlog::details::thread_pool> writer =
      std::make_shared<spdlog::details::thread_pool>(queued_lines, 1);
  std::shared_ptr<spdlog::logger> logger = std::make_shared<spdlog::async_logger>(
      "pitwall", std::make_shared<spdlog::sinks::stderr_sink_mt>(), writer,
      spdlog::async_overflow_policy::overrun_oldest);

  bool json = false;

  // The writer goes first: it writes what is still queued, and its thread ends.
  ~Impl() { writer.reset(); }

  void write(spdlog::level::level_enum level, const std::string& match,
             std::string_view text) const {
    if (!logger->should_log(level)) return;
    // spdlog's own name for `warn` is not the one that the setting takes.
    const std::string_view name = log_levels[level - spdlog::level::debug];
    const std::string line = json ? fmt::format(R"("level":"{}",{})", name, members(match, text))
                                  : fmt::format("{} {}", name, words(match, text));
    logger->log(level, spdlog::string_view_t(line));
  }
  static std::string words(const std::string& match, std::string_view text) {
    return printable(match.empty() ? std::string(text) : fmt::format("match {}: {}", match, text));
  }
  static std::string members(const std::string& match, std::string_view text) {
    return (match.empty() ? "" : "\"match\":" + json_text(match) + ",") +
           "\"message\":" + json_text(printable(text));
  }
};

Log::Log(std::string_view level, std::string_view format) : impl_(std::make_shared<Impl>()) {
  impl_->json = format == "json";
  impl_->logger->set_pattern(
      impl_->json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ",%v})" : "%Y-%m-%dT%H:%M:%S.%eZ %v",
      spdlog::pattern_time_type::utc);
  impl_->logger->set_level(spdlog::level::from_str(std::string(level)));
}

Log Log::for_match(std::string id) const {
  Log log = *this;
  log.match_ = std::move(id);
  return log;
}

bool Log::wants_debug() const { return impl_->logger->should_log(spdlog::level::debug); }

std::size_t Log::dropped_lines() const { return impl_->writer->overrun_counter(); }

void Log::debug(std::string_view text) const { impl_->write(spdlog::level::debug, match_, text); }
void Log::info(std::string_view text) const { impl_->write(spdlog::level::info, match_, text); }
void Log::warn(std::string_view text) const { impl_->write(spdlog::level::warn, match_, text); }
void Log::error(std::string_view text) const { impl_->write(spdlog::level::err, match_, text); }

}  // namespace pitwall

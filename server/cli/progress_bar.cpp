#include "server/cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace pitwall::cli {

ProgressBar::ProgressBar(bool forced)
    : forced_(forced), enabled_(forced || isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(double share, const std::string& label) {
  constexpr std::size_t width = 24;
  const double spent_s = std::chrono::duration<double>(Clock::now() - began_).count();
  if (!enabled_ || (!forced_ && spent_s < 0.3)) return;
  share = std::clamp(share, 0.0, 1.0);
  std::string line =
      fmt::format("[{:<{}}] {:3.0f}% {}", std::string(static_cast<std::size_t>(share * width), '#'),
                  width, 100 * share, label);
  if (share > 0 && spent_s > 1) line += fmt::format(", {:.0f} s left", spent_s / share - spent_s);
  drawn_ = std::max(drawn_, line.size());
  std::fputs(fmt::format("\r{:<{}}", line, drawn_).c_str(), stderr);
}

void ProgressBar::clear() {
  if (drawn_ > 0)
    std::fputs(fmt::format("\r{:{}}\r", "", std::exchange(drawn_, 0)).c_str(), stderr);
}

}  // namespace pitwall::cli

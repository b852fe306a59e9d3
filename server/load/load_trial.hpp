#pragma once

#include <atomic>

#include "server/base/loop.hpp"
#include "server/load/load_driver.hpp"
#include "server/load/load_figures.hpp"

namespace pitwall {

/// One server under one driver, measured at one load after another.
class LoadTrial {
 public:
  LoadTrial(const AdminClient& admin, const LoadPlan& plan);

  LoadFigures measure(std::size_t matches, Duration time);
  [[nodiscard]] const std::string& last_failure() const { return driver_.last_failure(); }

 private:
  void settle(std::size_t matches);
  void play(std::size_t matches, Duration time, const std::function<bool()>& done);

  std::atomic<bool> interrupted_ = false;
  const Log log_{"error"};
  Loop signals_{"signals", log_};
  AdminClient admin_;
  LoadDriver driver_;
  MetricsPage one_match_;
};

}  // namespace pitwall

#include "server/telemetry/metrics.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <limits>
#include <vector>

#include "pitwall/sim/world.hpp"
#include "protocol/message.hpp"
#include "server/base/process.hpp"
#include "server/base/version.hpp"
#include "server/telemetry/metric_table.hpp"

namespace pitwall {
namespace {

using Tally = std::atomic<std::uint64_t>;
using Labels = std::vector<prometheus::ClientMetric::Label>;
using prometheus::MetricType;

/// The library's own histogram takes a lock, which a scrape would hold against a tick.
class Buckets {
 public:
  explicit Buckets(std::span<const double> bounds) : bounds_(bounds), counts_(bounds.size() + 1) {}

  void observe(double value) {
    const auto bucket = std::ranges::lower_bound(bounds_, value) - bounds_.begin();
    counts_[static_cast<std::size_t>(bucket)].fetch_add(1, std::memory_order_relaxed);
    sum_.fetch_add(value, std::memory_order_relaxed);
  }

  [[nodiscard]] prometheus::ClientMetric::Histogram collect() const {
    prometheus::ClientMetric::Histogram histogram{.sample_sum = sum_};
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      histogram.sample_count += counts_[i];
      const double bound =
          i < bounds_.size() ? bounds_[i] : std::numeric_limits<double>::infinity();
      histogram.bucket.push_back({histogram.sample_count, bound});
    }
    return histogram;
  }

 private:
  std::span<const double> bounds_;
  std::vector<Tally> counts_;
  std::atomic<double> sum_ = 0;
};

class Exposition {
 public:
  prometheus::ClientMetric& add(MetricType type, const std::string& name, std::string_view help,
                                Labels labels = {}, double value = 0) {
    auto family = std::ranges::find(families_, name, &prometheus::MetricFamily::name);
    if (family == families_.end())
      family = families_.insert(family, {name, std::string(help), type});
    prometheus::ClientMetric& series = family->metric.emplace_back();
    series.label = std::move(labels);
    series.counter.value = series.gauge.value = value;
    return series;
  }
  template <class Id>
  void add(MetricType type, const MetricRow<Id>& row, double value) {
    add(type, "pitwall_" + std::string(row.name), row.help,
        row.label.empty() ? Labels() : one_label(row.label, row.label_value), value);
  }
  static Labels one_label(std::string_view name, std::string_view value) {
    return {{std::string(name), std::string(value)}};
  }

  [[nodiscard]] std::string text() const {
    return prometheus::TextSerializer().Serialize(families_);
  }

 private:
  std::vector<prometheus::MetricFamily> families_;
};

/// A counter for each of a fixed list of reasons.
struct ReasonCounts {
  std::span<const std::string_view> reasons;
  std::vector<Tally> counts = std::vector<Tally>(reasons.size());

  void count(std::string_view reason) {
    const auto found = std::find(reasons.begin(), reasons.end() - 1, reason);
    ++counts[static_cast<std::size_t>(found - reasons.begin())];
  }
  void expose(Exposition& page, const std::string& name, std::string_view help) const {
    for (std::size_t i = 0; i < reasons.size(); ++i) {
      page.add(MetricType::Counter, name, help, Exposition::one_label("reason", reasons[i]),
               static_cast<double>(counts[i]));
    }
  }
};

void expose_census(Exposition& page, const Census& census) {
  for (std::size_t state = 0; state < match_state_names.size(); ++state) {
    page.add(MetricType::Gauge, "pitwall_matches", "Matches that the server lists",
             Exposition::one_label("state", match_state_names[state]),
             static_cast<double>(census.matches[state]));
  }
  page.add(MetricType::Gauge, "pitwall_players", "Connected players with a seat", {},
           static_cast<double>(census.players));
}

void expose_process(Exposition& page, double start_time_s) {
  const auto gauge = [&](const char* name, const char* help, double value) {
    page.add(MetricType::Gauge, name, help, {}, value);
  };
  page.add(MetricType::Gauge, "pitwall_build_info", "Always 1; the labels describe the build",
           {{"physics_version", std::to_string(current_physics_version)},
            {"protocol_version", std::to_string(protocol_version)},
            {"simd", std::string(simd_name(Simd::best))},
            {"version", std::string(program_version())}},
           1);
  const ProcessUsage usage = process_usage();
  gauge("pitwall_cpu_cores", "Cores that the process may use, by affinity and quota",
        usable_cores());
  page.add(MetricType::Counter, "pitwall_cpu_throttled_seconds_total",
           "Time for which the CPU quota held the cgroup back", {}, usage.throttled_s);
  page.add(MetricType::Counter, "process_cpu_seconds_total", "User and system time", {},
           usage.cpu_s);
  gauge("process_resident_memory_bytes", "Memory in use", usage.resident_bytes);
  gauge("process_virtual_memory_bytes", "Address space in use", usage.virtual_bytes);
  gauge("process_threads", "Threads", usage.threads);
  gauge("process_open_fds", "Open descriptors", usage.open_descriptors);
  gauge("process_max_fds", "The limit on descriptors", usage.descriptor_limit);
  gauge("process_start_time_seconds", "When the server started, in Unix time", start_time_s);
}

template <class Id>
constexpr std::size_t place_of(Id id) {
  return static_cast<std::size_t>(id);
}

}  // namespace

struct Metrics::Impl {
  std::array<Tally, place_of(Count::kinds)> counts{};
  std::array<std::atomic<double>, place_of(Level::kinds)> levels{};
  std::deque<Buckets> samples;
  std::deque<Buckets> stages;
  ReasonCounts handshakes{handshake_rejection_reasons()};
  ReasonCounts snapshots{snapshot_rejection_reasons()};
  std::time_t started = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
};

Metrics::Metrics() : impl_(std::make_unique<Impl>()) {
  for (const HistogramRow& row : histogram_rows()) impl_->samples.emplace_back(row.bounds);
  while (impl_->stages.size() < frame_stage_names.size())
    impl_->stages.emplace_back(stage_bounds());
}

Metrics::~Metrics() = default;

void Metrics::count(Count what, std::uint64_t amount) {
  impl_->counts[place_of(what)].fetch_add(amount, std::memory_order_relaxed);
}

void Metrics::set(Level what, double value) { impl_->levels[place_of(what)] = value; }

void Metrics::adjust(Level what, double change) {
  impl_->levels[place_of(what)].fetch_add(change, std::memory_order_relaxed);
}

void Metrics::observe(Sample what, double value) { impl_->samples[place_of(what)].observe(value); }

void Metrics::count_rejection(std::string_view reason) { impl_->handshakes.count(reason); }

void Metrics::count_snapshot_rejection(std::string_view reason) { impl_->snapshots.count(reason); }

void Metrics::observe_frame(double work_s) {
  observe(Sample::frame_s, work_s);
  count(Count::frame);
  if (work_s * frames_per_second > 1) count(Count::overrun);
}

void Metrics::observe_step(const StepCounters& step) {
  count(Count::search, step.searches);
  count(Count::substep, step.substeps);
  count(Count::shape_test, step.shape_tests);
  count(Count::triangle_test, step.triangle_tests);
  count(Count::manifold, step.manifolds);
  count(Count::contact_solve, step.contact_solves);
  count(Count::joint_solve, step.joint_solves);
  count(Count::coarse_body, step.coarse_bodies);
  count(Count::halted_body, step.halted_bodies);
  observe(Sample::work, static_cast<double>(step.work));
}

void Metrics::observe_lateness(double lateness_s) { observe(Sample::lateness_s, lateness_s); }

void Metrics::observe_stage(FrameStage stage, double work_s) {
  impl_->stages[place_of(stage)].observe(work_s);
}

std::uint64_t Metrics::total(Count what) const { return impl_->counts[place_of(what)]; }

double Metrics::level(Level what) const { return impl_->levels[place_of(what)]; }

std::string Metrics::scrape(const Census& census) {
  Exposition page;
  for (const HistogramRow& row : histogram_rows()) {
    page.add(MetricType::Histogram, "pitwall_" + std::string(row.name), row.help).histogram =
        impl_->samples[place_of(row.id)].collect();
  }
  for (std::size_t stage = 0; stage < frame_stage_names.size(); ++stage) {
    page.add(MetricType::Histogram, "pitwall_frame_stage_seconds", "One stage of one frame",
             Exposition::one_label("stage", frame_stage_names[stage]))
        .histogram = impl_->stages[stage].collect();
  }
  for (const auto& row : counter_rows()) {
    page.add(MetricType::Counter, row, static_cast<double>(total(row.id)));
  }
  impl_->handshakes.expose(page, "pitwall_handshake_rejections_total",
                           "Clients turned away before a seat");
  impl_->snapshots.expose(page, "pitwall_snapshot_rejections_total", "Snapshots refused");
  for (const auto& row : gauge_rows()) page.add(MetricType::Gauge, row, level(row.id));
  expose_census(page, census);
  expose_process(page, static_cast<double>(impl_->started));
  return page.text();
}

}  // namespace pitwall

#include "server/telemetry/metrics.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <limits>
#include <mutex>
#include <vector>

#include "pitwall/sim/world.hpp"
#include "protocol/message.hpp"
#include "server/base/duration.hpp"
#include "server/base/process.hpp"
#include "server/base/version.hpp"
#include "server/telemetry/metric_table.hpp"

namespace pitwall {
namespace {

using Tally = std::atomic<std::uint64_t>;
using Labels = std::vector<prometheus::ClientMetric::Label>;
using prometheus::MetricType;

/// Reading /proc and the cgroup costs far more than the rest of a scrape.
constexpr Duration process_usage_lifetime = std::chrono::milliseconds(100);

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
  /// The samples that follow belong to this family.
  void family(MetricType type, std::string_view name, std::string_view help) {
    families_.push_back({std::string(name), std::string(help), type});
  }
  void sample(auto value, Labels labels = {}) {
    prometheus::ClientMetric& series = add_series(std::move(labels));
    series.counter.value = series.gauge.value = static_cast<double>(value);
  }
  void histogram(const Buckets& buckets, Labels labels = {}) {
    add_series(std::move(labels)).histogram = buckets.collect();
  }
  void single(MetricType type, std::string_view name, std::string_view help, auto value) {
    family(type, name, help);
    sample(value);
  }

  [[nodiscard]] std::string text() const {
    return prometheus::TextSerializer().Serialize(families_);
  }

 private:
  prometheus::ClientMetric& add_series(Labels labels) {
    return families_.back().metric.emplace_back(prometheus::ClientMetric{std::move(labels)});
  }

  std::vector<prometheus::MetricFamily> families_;
};

Labels metric_label(std::string_view name, std::string_view value) {
  if (name.empty()) return {};
  return {{std::string(name), std::string(value)}};
}

/// A counter for each of a fixed list of reasons.
struct ReasonCounts {
  std::span<const std::string_view> reasons;
  std::vector<Tally> counts = std::vector<Tally>(reasons.size());

  void count(std::string_view reason) {
    const auto found = std::find(reasons.begin(), reasons.end() - 1, reason);
    ++counts[static_cast<std::size_t>(found - reasons.begin())];
  }
  void expose(Exposition& page, std::string_view name, std::string_view help) const {
    page.family(MetricType::Counter, name, help);
    for (std::size_t i = 0; i < reasons.size(); ++i) {
      page.sample(counts[i].load(), metric_label("reason", reasons[i]));
    }
  }
};

template <class Id>
void expose_rows(Exposition& page, MetricType type, std::span<const MetricRow<Id>> rows,
                 const auto& values) {
  for (const MetricRow<Id>& row : rows) {
    if (!row.help.empty()) page.family(type, row.name, row.help);
    page.sample(values[static_cast<std::size_t>(row.id)].load(),
                metric_label(row.label, row.label_value));
  }
}

void expose_census(Exposition& page, const Census& census) {
  page.family(MetricType::Gauge, "pitwall_matches", "Matches that GET /v1/matches lists, by state");
  for (std::size_t state = 0; state < match_state_names.size(); ++state) {
    page.sample(census.matches[state], metric_label("state", match_state_names[state]));
  }
  page.single(MetricType::Gauge, "pitwall_players", "Connected players with a seat",
              census.players);
}

void expose_process(Exposition& page, const ProcessUsage& usage, std::time_t started) {
  page.family(MetricType::Gauge, "pitwall_build_info", "Always 1; the labels describe the build");
  page.sample(1, {{"physics_version", std::to_string(current_physics_version)},
                  {"protocol_version", std::to_string(protocol_version)},
                  {"simd", std::string(simd_name(Simd::best))},
                  {"version", std::string(program_version())}});
  page.single(MetricType::Gauge, "pitwall_cpu_cores",
              "Cores that the process may use, by its affinity and its CPU quota", usage.cores);
  page.single(MetricType::Counter, "pitwall_cpu_throttled_seconds_total",
              "Time for which the CPU quota stopped the process's cgroup", usage.throttled_s);
  page.single(MetricType::Counter, "process_cpu_seconds_total", "User and system CPU time",
              process_cpu_s());
  page.single(MetricType::Gauge, "process_resident_memory_bytes", "Memory in use",
              usage.resident_bytes);
  page.single(MetricType::Gauge, "process_virtual_memory_bytes", "Address space in use",
              usage.virtual_bytes);
  page.single(MetricType::Gauge, "process_threads", "Threads of the process", usage.threads);
  page.single(MetricType::Gauge, "process_open_fds", "Open file descriptors",
              usage.open_descriptors);
  page.single(MetricType::Gauge, "process_max_fds", "The limit on file descriptors",
              usage.descriptor_limit);
  page.single(MetricType::Gauge, "process_start_time_seconds",
              "When the server started, in Unix time", started);
}

template <class Id>
constexpr std::size_t place_of(Id id) {
  return static_cast<std::size_t>(id);
}

}  // namespace

struct Metrics::Impl {
  std::array<Tally, place_of(Count::kinds)> counts{};
  std::array<std::atomic<double>, place_of(Level::kinds)> levels{};
  std::array<std::optional<Buckets>, place_of(Sample::kinds)> samples;
  std::deque<Buckets> stages;
  ReasonCounts handshakes{handshake_rejection_reasons()};
  ReasonCounts snapshots{snapshot_rejection_reasons()};
  std::time_t started = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());

  // Only scrapes touch the rest.
  std::mutex scraping;
  ProcessUsage usage;
  Instant usage_expires;
};

Metrics::Metrics() : impl_(std::make_unique<Impl>()) {
  for (const HistogramRow& row : histogram_rows())
    impl_->samples[place_of(row.id)].emplace(row.bounds);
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

void Metrics::observe(Sample what, double value) { impl_->samples[place_of(what)]->observe(value); }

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
    page.family(MetricType::Histogram, row.name, row.help);
    page.histogram(*impl_->samples[place_of(row.id)]);
  }
  page.family(MetricType::Histogram, "pitwall_frame_stage_seconds",
              "The time of one stage of one frame");
  for (std::size_t stage = 0; stage < frame_stage_names.size(); ++stage)
    page.histogram(impl_->stages[stage], metric_label("stage", frame_stage_names[stage]));
  expose_rows(page, MetricType::Counter, counter_rows(), impl_->counts);
  impl_->handshakes.expose(
      page, "pitwall_handshake_rejections_total",
      "Clients turned away before they had a seat, by the reason that they were told");
  impl_->snapshots.expose(
      page, "pitwall_snapshot_rejections_total",
      "Snapshots that a client says it refused, and matches that this server refused to resume");
  expose_rows(page, MetricType::Gauge, gauge_rows(), impl_->levels);
  expose_census(page, census);
  const std::lock_guard lock(impl_->scraping);
  if (const Instant now = std::chrono::steady_clock::now(); now >= impl_->usage_expires) {
    impl_->usage = process_usage();
    impl_->usage_expires = now + process_usage_lifetime;
  }
  expose_process(page, impl_->usage, impl_->started);
  return page.text();
}

}  // namespace pitwall

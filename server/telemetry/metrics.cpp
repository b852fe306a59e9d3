#include "server/telemetry/metrics.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <atomic>
#include <deque>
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

/// Reading /proc and the cgroup costs far more than the rest of a scrape.
constexpr Duration process_usage_lifetime = std::chrono::milliseconds(100);

/// A page in Prometheus's text format. Its names and labels are all ours, and need no escapes.
class Exposition {
 public:
  /// The samples that follow belong to this family.
  void family(std::string_view type, std::string_view name, std::string_view help) {
    name_ = name;
    fmt::format_to(fmt::appender(text_), "# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  }
  /// `labels` are as they stand between the braces.
  void sample(auto value, std::string_view labels = {}, std::string_view suffix = {}) {
    text_.append(name_);
    text_.append(suffix);
    if (!labels.empty()) fmt::format_to(fmt::appender(text_), FMT_COMPILE("{{{}}}"), labels);
    fmt::format_to(fmt::appender(text_), FMT_COMPILE(" {}\n"), value);
  }
  void single(std::string_view type, std::string_view name, std::string_view help, auto value) {
    family(type, name, help);
    sample(value);
  }

  [[nodiscard]] std::string text() const { return fmt::to_string(text_); }

 private:
  fmt::memory_buffer text_;
  std::string name_;
};

std::string metric_label(std::string_view name, std::string_view value) {
  return name.empty() ? "" : fmt::format(FMT_COMPILE("{}=\"{}\""), name, value);
}

/// A histogram without a lock, which a scrape would hold against a tick.
class Buckets {
 public:
  explicit Buckets(std::span<const double> bounds, std::string label = {})
      : bounds_(bounds), label_(std::move(label)), counts_(bounds.size() + 1) {
    const std::string first = label_.empty() ? "" : label_ + ',';
    for (const double bound : bounds) labels_.push_back(fmt::format("{}le=\"{}\"", first, bound));
    labels_.push_back(first + "le=\"+Inf\"");
  }

  void observe(double value) {
    const auto bucket = std::ranges::lower_bound(bounds_, value) - bounds_.begin();
    counts_[static_cast<std::size_t>(bucket)].fetch_add(1, std::memory_order_relaxed);
    sum_.fetch_add(value, std::memory_order_relaxed);
  }

  void expose(Exposition& page) const {
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      count += counts_[i];
      page.sample(count, labels_[i], "_bucket");
    }
    page.sample(sum_.load(), label_, "_sum");
    page.sample(count, label_, "_count");
  }

 private:
  std::span<const double> bounds_;
  std::string label_;
  std::vector<std::string> labels_;  ///< By bucket.
  std::vector<Tally> counts_;
  std::atomic<double> sum_ = 0;
};

/// A counter for each of a fixed list of reasons.
struct ReasonCounts {
  std::span<const std::string_view> reasons;
  std::vector<Tally> counts = std::vector<Tally>(reasons.size());

  void count(std::string_view reason) {
    const auto found = std::find(reasons.begin(), reasons.end() - 1, reason);
    ++counts[static_cast<std::size_t>(found - reasons.begin())];
  }
  void expose(Exposition& page, std::string_view name, std::string_view help) const {
    page.family("counter", name, help);
    for (std::size_t i = 0; i < reasons.size(); ++i) {
      page.sample(counts[i].load(), metric_label("reason", reasons[i]));
    }
  }
};

template <class Id>
void expose_rows(Exposition& page, std::string_view type, std::span<const MetricRow<Id>> rows,
                 const auto& values) {
  for (const MetricRow<Id>& row : rows) {
    if (!row.help.empty()) page.family(type, row.name, row.help);
    page.sample(values[static_cast<std::size_t>(row.id)].load(),
                metric_label(row.label, row.label_value));
  }
}

void expose_census(Exposition& page, const Census& census) {
  page.family("gauge", "pitwall_matches", "Matches that GET /v1/matches lists, by state");
  for (std::size_t state = 0; state < match_state_names.size(); ++state) {
    page.sample(census.matches[state], metric_label("state", match_state_names[state]));
  }
  page.single("gauge", "pitwall_players", "Connected players with a seat", census.players);
}

void expose_process(Exposition& page, const ProcessUsage& usage, std::time_t started) {
  page.family("gauge", "pitwall_build_info", "Always 1; the labels describe the build");
  page.sample(1, fmt::format(R"(physics_version="{}",protocol_version="{}",simd="{}",version="{}")",
                             current_physics_version, protocol_version, simd_name(Simd::best),
                             program_version()));
  page.single("gauge", "pitwall_cpu_cores",
              "Cores that the process may use, by its affinity and its CPU quota", usage.cores);
  page.single("counter", "pitwall_cpu_throttled_seconds_total",
              "Time for which the CPU quota stopped the process's cgroup", usage.throttled_s);
  page.single("counter", "process_cpu_seconds_total", "User and system CPU time", process_cpu_s());
  page.single("gauge", "process_resident_memory_bytes", "Memory in use", usage.resident_bytes);
  page.single("gauge", "process_virtual_memory_bytes", "Address space in use", usage.virtual_bytes);
  page.single("gauge", "process_threads", "Threads of the process", usage.threads);
  page.single("gauge", "process_open_fds", "Open file descriptors", usage.open_descriptors);
  page.single("gauge", "process_max_fds", "The limit on file descriptors", usage.descriptor_limit);
  page.single("gauge", "process_start_time_seconds", "When the server started, in Unix time",
              started);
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
  for (const std::string_view stage : frame_stage_names) {
    impl_->stages.emplace_back(stage_bounds(), metric_label("stage", stage));
  }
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
    page.family("histogram", row.name, row.help);
    impl_->samples[place_of(row.id)]->expose(page);
  }
  page.family("histogram", "pitwall_frame_stage_seconds", "The time of one stage of one frame");
  for (const Buckets& stage : impl_->stages) stage.expose(page);
  expose_rows(page, "counter", counter_rows(), impl_->counts);
  impl_->handshakes.expose(
      page, "pitwall_handshake_rejections_total",
      "Clients turned away before they had a seat, by the reason that they were told");
  impl_->snapshots.expose(
      page, "pitwall_snapshot_rejections_total",
      "Snapshots that a client says it refused, and matches that this server refused to resume");
  expose_rows(page, "gauge", gauge_rows(), impl_->levels);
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

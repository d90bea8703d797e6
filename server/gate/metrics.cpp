#include "server/gate/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <cassert>
#include <map>

namespace skulk::gate {
namespace {

using prometheus::Counter;
using prometheus::Histogram;

/// Indexed by status code.
constexpr std::array kCodeNames{
    "OK",        "CANCELLED",      "UNKNOWN",           "INVALID_ARGUMENT",   "DEADLINE_EXCEEDED",
    "NOT_FOUND", "ALREADY_EXISTS", "PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION",
    "ABORTED",   "OUT_OF_RANGE",   "UNIMPLEMENTED",     "INTERNAL",           "UNAVAILABLE",
    "DATA_LOSS", "UNAUTHENTICATED"};

/// The buckets span from a short path query to the build of a large level.
Histogram::BucketBoundaries second_buckets() {
  return {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
          0.05,   0.1,     0.25,   0.5,   1,      2.5,   10,   60};
}

std::vector<prometheus::MetricFamily> gauges_of(const Status& status) {
  prometheus::Registry registry;
  const auto gauge = [&](const char* name, const char* help, double value,
                         const prometheus::Labels& labels = {}) {
    prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add(labels).Set(value);
  };
  gauge("skulk_info", "The version, the back end in use and the store.", 1,
        {{"version", status.version},
         {"backend", status.backend},
         {"store", status.registry_status.store.empty() ? "none" : status.registry_status.store}});
  gauge("skulk_ready", "1 while it takes calls.", status.ready);
  gauge("skulk_uptime_seconds", "Time since it started.", status.uptime_seconds);
  gauge("skulk_environments", "Environments in memory.", status.registry_status.environments);
  gauge("skulk_agents", "Agents and bodies in all environments.", status.agents);
  gauge("skulk_store_failing", "1 if the last write to the store failed.",
        !status.registry_status.store_error.empty());
  gauge("skulk_memory_bytes", "Resident memory of the process.", status.memory_bytes);
  gauge("skulk_memory_limit_bytes", "The limit on it; 0 for none.", status.memory_limit_bytes);
  gauge("skulk_running_calls", "Calls and frames at work.", status.load.running);
  gauge("skulk_queued_calls", "Calls and frames that wait for a turn.", status.load.queued);
  gauge("skulk_streams", "Open streams.", status.load.streams);
  return registry.Collect();
}

}  // namespace

struct Metrics::Series {
  /// Looked up once, because finding a series by its labels costs more than counting.
  struct Method {
    std::array<Counter*, kCodeNames.size()> calls{};  ///< Indexed by status code.
    Histogram* seconds = nullptr;
  };

  prometheus::Family<Counter>& counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }

  prometheus::Family<Histogram>& histograms(const char* name, const char* help) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
  }

  Histogram& histogram(const char* name, const char* help) {
    return histograms(name, help).Add({}, second_buckets());
  }

  prometheus::Registry registry;
  prometheus::Family<Counter>& calls = counters("skulk_calls_total", "Calls that have ended.");
  prometheus::Family<Histogram>& call_seconds =
      histograms("skulk_call_seconds", "Time of a call or a whole stream, with its waits.");
  Histogram& waits = histogram("skulk_queue_wait_seconds", "Time that work waited for its turn.");
  Histogram& frames = histogram("skulk_tick_seconds", "Time from reading a frame to its reply.");
  Histogram& draws = histogram("skulk_render_seconds", "Time of a draw into a visibility map.");
  Histogram& steps = histogram("skulk_crowd_step_seconds", "Time that a step of a crowd took.");
  Counter& dropped_steps =
      counters("skulk_crowd_dropped_steps_total", "Steps that the server was too late for.")
          .Add({});
  Counter& gl_failures = counters("skulk_gl_failures_total", "Failed OpenGL contexts.").Add({});
  std::map<std::string, Method, std::less<>> methods;
};

Metrics::Metrics(const std::vector<std::string>& methods) : series_(std::make_unique<Series>()) {
  for (const std::string& name : methods) {
    Series::Method& method = series_->methods[name];
    method.seconds = &series_->call_seconds.Add({{"method", name}}, second_buckets());
    // Each counter starts at 0, since Prometheus sees no increase in a series that appears at 1.
    for (std::size_t code = 0; code < kCodeNames.size(); ++code) {
      method.calls[code] = &series_->calls.Add({{"method", name}, {"code", kCodeNames[code]}});
    }
  }
}

Metrics::~Metrics() = default;

void Metrics::count_call(std::string_view method, grpc::StatusCode code, double seconds) {
  const auto found = series_->methods.find(method);
  assert(found != series_->methods.end());
  found->second.seconds->Observe(seconds);
  found->second.calls.at(code)->Increment();
}

void Metrics::count_wait(double seconds) { series_->waits.Observe(seconds); }

void Metrics::count_frame(double seconds) { series_->frames.Observe(seconds); }

void Metrics::count_draw(double seconds) { series_->draws.Observe(seconds); }

void Metrics::count_step(double seconds) { series_->steps.Observe(seconds); }

void Metrics::count_dropped_steps(std::size_t count) { series_->dropped_steps.Increment(count); }

void Metrics::count_gl_failure() { series_->gl_failures.Increment(); }

std::string Metrics::exposition(const Status& status) const {
  const prometheus::TextSerializer text;
  return text.Serialize(gauges_of(status)) + text.Serialize(series_->registry.Collect());
}

}  // namespace skulk::gate

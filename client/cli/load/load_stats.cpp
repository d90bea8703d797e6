#include "client/cli/load/load_stats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include "client/cli/output.hpp"
#include "client/cli/table.hpp"

namespace skulk::cli::load {
namespace {

constexpr double kBucketRatio = 1.01;
constexpr std::array kQuantiles{0.5, 0.9, 0.99, 1.0};

double in_milliseconds(Clock::duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

std::string label_of(Operation operation) {
  constexpr std::array kLabels{"create", "clone", "tick", "tick+door", "tick+obstacle", "delete"};
  return kLabels.at(static_cast<std::size_t>(operation));
}

/// `pattern` takes the cause, then its count.
std::string list_of(const std::map<std::string, std::uint64_t>& errors, std::string_view pattern,
                    std::string_view separator) {
  std::vector<std::string> items;
  items.reserve(errors.size());
  for (const auto& [cause, count] : errors) {
    items.push_back(fmt::format(fmt::runtime(pattern), cause, count));
  }
  return fmt::to_string(fmt::join(items, separator));
}

}  // namespace

std::string name_of(grpc::StatusCode code) {
  constexpr std::array kNames{"OK",
                              "CANCELLED",
                              "UNKNOWN",
                              "INVALID_ARGUMENT",
                              "DEADLINE_EXCEEDED",
                              "NOT_FOUND",
                              "ALREADY_EXISTS",
                              "PERMISSION_DENIED",
                              "RESOURCE_EXHAUSTED",
                              "FAILED_PRECONDITION",
                              "ABORTED",
                              "OUT_OF_RANGE",
                              "UNIMPLEMENTED",
                              "INTERNAL",
                              "UNAVAILABLE",
                              "DATA_LOSS",
                              "UNAUTHENTICATED"};
  const auto index = static_cast<std::size_t>(code);
  return kNames[index < kNames.size() ? index : std::size_t{grpc::UNKNOWN}];
}

void LoadStats::Latencies::add(double milliseconds) {
  const double steps = std::log(std::max(milliseconds, 1e-3)) / std::log(kBucketRatio);
  ++buckets_[static_cast<int>(std::ceil(steps))];
  ++count_;
  most_ = std::max(most_, milliseconds);
}

double LoadStats::Latencies::quantile(double fraction) const {
  std::uint64_t so_far = 0;
  for (const auto& [bucket, count] : buckets_) {
    so_far += count;
    if (so_far >= fraction * count_) return std::min(std::pow(kBucketRatio, bucket), most_);
  }
  return most_;
}

void LoadStats::answered(Operation operation, Clock::time_point due) {
  const double latency = in_milliseconds(Clock::now() - due);
  const std::scoped_lock lock(mutex_);
  rows_[operation].latencies.add(latency);
  if (operation >= Operation::kTick && operation <= Operation::kObstacleTick) frames_.add(latency);
}

void LoadStats::failed(Operation operation, const std::string& cause, std::uint64_t count) {
  const std::scoped_lock lock(mutex_);
  rows_[operation].errors[cause] += count;
  errors_ += count;
}

void LoadStats::add_gap(Clock::duration without_answer) {
  const std::scoped_lock lock(mutex_);
  longest_gap_ = std::max(longest_gap_, in_milliseconds(without_answer));
}

void LoadStats::add_restores(std::uint64_t count) {
  const std::scoped_lock lock(mutex_);
  restores_ += count;
}

std::uint64_t LoadStats::errors() const {
  const std::scoped_lock lock(mutex_);
  return errors_;
}

double LoadStats::elapsed_seconds() const { return in_milliseconds(Clock::now() - start_) / 1000; }

std::string LoadStats::progress() const {
  const std::scoped_lock lock(mutex_);
  return fmt::format("{:.0f} s: {}, p99 {:.2f} ms, {}, {}", elapsed_seconds(),
                     counted(frames_.count(), "frame"), frames_.quantile(0.99),
                     counted(errors_, "error"), counted(restores_, "restore"));
}

void LoadStats::print(bool json) const {
  const std::scoped_lock lock(mutex_);
  return json ? print_as_json() : print_as_table();
}

void LoadStats::print_as_json() const {
  std::vector<std::string> operations;
  operations.reserve(rows_.size());
  for (const auto& [operation, row] : rows_) {
    const Latencies& times = row.latencies;
    operations.push_back(fmt::format(
        R"("{}":{{"count":{},"errors":{{{}}},"p50_ms":{:.3f},"p90_ms":{:.3f},"p99_ms":{:.3f},)"
        R"("max_ms":{:.3f}}})",
        label_of(operation), times.count(), list_of(row.errors, R"("{}":{})", ","),
        times.quantile(0.5), times.quantile(0.9), times.quantile(0.99), times.quantile(1)));
  }
  print_line(fmt::format(
      R"({{"seconds":{:.3f},"frames":{},"errors":{},"restores":{},"longest_gap_ms":{:.3f},)"
      R"("operations":{{{}}}}})",
      elapsed_seconds(), frames_.count(), errors_, restores_, longest_gap_,
      fmt::join(operations, ",")));
}

void LoadStats::print_as_table() const {
  Table table({"OPERATION", ">COUNT", ">P50 MS", ">P90 MS", ">P99 MS", ">MAX MS", "ERRORS"});
  for (const auto& [operation, row] : rows_) {
    std::vector<std::string> cells{label_of(operation), std::to_string(row.latencies.count())};
    for (const double fraction : kQuantiles) {
      cells.push_back(row.latencies.count() == 0
                          ? ""
                          : fmt::format("{:.2f}", row.latencies.quantile(fraction)));
    }
    cells.push_back(row.errors.empty() ? "none" : list_of(row.errors, "{1} {0}", ", "));
    table.add(std::move(cells));
  }
  table.print();
  print_line(fmt::format("{} in {:.1f} s, longest gap in service {:.1f} ms, {}",
                         counted(frames_.count(), "frame"), elapsed_seconds(), longest_gap_,
                         counted(restores_, "restore")));
}

}  // namespace skulk::cli::load

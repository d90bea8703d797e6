#include "tests/bench/report.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <thread>

#include "server/engine/core/error.hpp"

namespace skulk::bench {
namespace {

using Json = nlohmann::ordered_json;

std::string processor() {
  std::ifstream info("/proc/cpuinfo");
  std::string line;
  while (std::getline(info, line) && !line.starts_with("model name")) {
  }
  return fmt::format("{}, {} threads", line.empty() ? "unknown" : line.substr(line.find(':') + 2),
                     std::thread::hardware_concurrency());
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

Json to_json(const Samples& samples) {
  return {{"median", samples.median()}, {"mean", samples.mean()}, {"p99", samples.quantile(0.99)}};
}

Json to_json(const Row& row) {
  Json json{{"what", row.what}, {"unit", row.unit}, {"skulk", to_json(row.ours)}};
  if (!row.peer.empty()) {
    json["peer"] = row.peer;
    json["peer_result"] = to_json(row.theirs);
    json["ratio_of_medians"] = row.theirs.median() / row.ours.median();
    json["ratio_of_means"] = row.theirs.mean() / row.ours.mean();
  }
  json["note"] = row.note;
  return json;
}

void print_row(const Row& row) {
  fmt::print("{:<36}{:>4}{:>11.1f}{:>11.1f}", row.what, row.unit, row.ours.median(),
             row.ours.quantile(0.99));
  if (!row.peer.empty()) {
    fmt::print("  {:<18}{:>11.1f}{:>11.1f}{:>9.2f}{:>9.2f}", row.peer, row.theirs.median(),
               row.theirs.quantile(0.99), row.theirs.median() / row.ours.median(),
               row.theirs.mean() / row.ours.mean());
  }
  fmt::print("\n");
  if (!row.note.empty()) fmt::print("    {}\n", row.note);
}

}  // namespace

double Samples::mean() const { return std::reduce(values.begin(), values.end()) / values.size(); }

double Samples::quantile(double fraction) const {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  return sorted.at(static_cast<std::size_t>(fraction * sorted.size()));
}

void Report::print(bool json) const {
  if (json) {
    Json all{{"workload", workload},
             {"cpu", processor()},
             {"gl_renderer", gl_renderer},
             {"peak_memory_mb", peak_megabytes()},
             {"rows", Json::array()}};
    for (const Row& row : rows) all["rows"].push_back(to_json(row));
    fmt::print("{}\n", all.dump(2));
    return;
  }
  fmt::print("workload: {}\ncpu: {}\ngl renderer: {}\npeak memory: {:.0f} MB\n\n", workload,
             processor(), gl_renderer, peak_megabytes());
  fmt::print("{:<36}{:>4}{:>11}{:>11}  {:<18}{:>11}{:>11}{:>18}\n", "", "unit", "median", "p99",
             "peer", "median", "p99", "peer / skulk");
  fmt::print("{:>113}{:>9}\n", "medians", "means");
  std::ranges::for_each(rows, print_row);
}

void check(bool holds, const std::string& what) {
  if (!holds) throw Error("a wrong answer: " + what);
}

double megabytes_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

}  // namespace skulk::bench

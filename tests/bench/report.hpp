#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace skulk::bench {

/// Measurements of one thing, in one unit.
struct Samples {
  std::vector<double> values;

  /// Adds how many microseconds `work` takes.
  template <typename Work>
  void time(const Work& work) {
    const auto began = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - began;
    values.push_back(took.count());
  }

  [[nodiscard]] double mean() const;
  [[nodiscard]] double quantile(double fraction) const;
  [[nodiscard]] double median() const { return quantile(0.5); }
};

/// Skulk beside what it is compared with, from the same run.
struct Row {
  std::string what;
  Samples ours;
  std::string peer;  ///< Empty: there is none.
  Samples theirs;
  std::string note;
  std::string unit = "us";
};

struct Report {
  std::string workload;
  std::string gl_renderer = "not used";
  std::vector<Row> rows;

  /// To standard output, with the processor and the peak memory of this process.
  void print(bool json) const;
};

/// On the heap.
[[nodiscard]] double megabytes_in_use();

/// Throws Error if an answer that was timed is wrong.
void check(bool holds, const std::string& what);

}  // namespace skulk::bench

#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>

namespace skulk::cli {

/// One line on a terminal's standard error, which is rewritten in place and finally erased.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { write(""); }

  /// Shows `text()`, at most ten times a second.
  template <class Text>
  void show(const Text& text) {
    if (Clock::now() < next_) return;
    next_ = Clock::now() + std::chrono::milliseconds(100);
    write(text());
  }

 private:
  using Clock = std::chrono::steady_clock;

  static void write(const std::string& text) {
    if (isatty(STDERR_FILENO) != 0) std::fprintf(stderr, "\r\x1b[K%s", text.c_str());
  }

  Clock::time_point next_;
};

}  // namespace skulk::cli

// The tick benchmarks alone, on a level of the paper's size that needs no file.

#include <cstdio>
#include <string_view>

#include "tests/bench/parts.hpp"

namespace skulk::bench {
namespace {

/// 200 x 200, with 23 buildings of 4 to 9 corners along a sunflower's spiral.
LevelSpec town() {
  LevelSpec level{.bounds = {{0, 0}, {200, 200}}};
  for (int i = 0; i < 23; ++i) {
    const Vec2 center = Vec2{100, 100} + direction(2.4 * i) * (20 * std::sqrt(i + 0.5));
    Ring& outline = level.obstacles.emplace_back().shape.outline;
    const int corners = 4 + i % 6;
    for (int k = 0; k < corners; ++k) {
      outline.push_back(center + direction(i + radians(360) * k / corners) * (9 + (i + 2 * k) % 6));
    }
  }
  return level;
}

}  // namespace
}  // namespace skulk::bench

int main(int argc, char** argv) {
  using namespace skulk::bench;
  const bool json = argc == 2 && argv[1] == std::string_view("--json");
  if (argc > 1 && !json) {
    std::fputs("usage: skulk-bench-visibility [--json]\n", stderr);
    return 2;
  }
  try {
    const Workload workload{.level = std::make_shared<const skulk::Level>(town())};
    Report report{.workload = "200 x 200, 23 buildings"};
    measure_ticks(workload, report);
    measure_gl_ticks(workload, report);
    report.print(json);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "skulk-bench-visibility: %s\n", error.what());
    return 1;
  }
}

#include "server/gate/memory.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace skulk::gate {

std::size_t resident_bytes() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

void trim_heaps() { malloc_trim(0); }

void separate_heaps() {
  constexpr int kMostHeaps = 1024;
  mallopt(M_ARENA_MAX, kMostHeaps);
  // Fast bins put off the merging of freed blocks, and a later free by any thread pays for it all.
  mallopt(M_MXFAST, 0);
}

std::size_t usable_bytes(const std::filesystem::path& root) {
  std::size_t least = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is NUMBER:CONTROLLERS:PATH. Version 2 of control groups names no controller.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && controllers != "memory") continue;
    const char* const limit = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
    std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
    for (const std::filesystem::path& step : std::filesystem::path(path)) {
      group /= step.relative_path();
      if (std::size_t bytes = 0; std::ifstream(group / limit) >> bytes) {
        least = std::min(least, bytes);
      }
    }
  }
  return least;
}

}  // namespace skulk::gate

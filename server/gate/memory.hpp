#pragma once

#include <cstddef>
#include <filesystem>

namespace skulk::gate {

/// The resident memory of this process. Cost: reading a small file of /proc.
[[nodiscard]] std::size_t resident_bytes();

/// Returns freed memory to the system, which counts as resident until then. Locks each heap in
/// turn.
void trim_heaps();

/// Gives each thread a heap of its own. With a shared heap, a thread of low priority that is
/// preempted while it allocates holds up the others for tens of milliseconds. Call before any
/// thread starts.
void separate_heaps();

/// The machine's memory, or the lowest limit of this process's control groups if that is less.
/// Looks for /proc and /sys under `root`.
[[nodiscard]] std::size_t usable_bytes(const std::filesystem::path& root = "/");

}  // namespace skulk::gate

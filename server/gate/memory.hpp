#pragma once

#include <cstddef>
#include <filesystem>

namespace skulk::gate {

/// The resident memory of this process. Cost: reading a small file of /proc.
[[nodiscard]] std::size_t resident_bytes();

/// The machine's memory, or the lowest limit of this process's control groups if that is less.
/// Looks for /proc and /sys under `root`.
[[nodiscard]] std::size_t usable_bytes(const std::filesystem::path& root = "/");

}  // namespace skulk::gate

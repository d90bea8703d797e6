#pragma once

#include <cstddef>
#include <filesystem>

namespace skulk::gate {

/// The memory of this process that is in RAM. Cost: reading a small file of /proc.
[[nodiscard]] std::size_t resident_bytes();

/// The machine's memory, or the least limit of this process's control groups if that is less.
/// /proc and /sys are looked for under `root`.
[[nodiscard]] std::size_t usable_bytes(const std::filesystem::path& root = "/");

}  // namespace skulk::gate

#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace skulk {

inline constexpr std::size_t kMaxFileBytes = std::size_t{256} << 20;

/// Throws BadInput if the file cannot be opened, or is a directory.
[[nodiscard]] std::ifstream open_file(const std::filesystem::path& file);

/// The bytes of a file or a pipe. Throws BadInput as open_file does, and past kMaxFileBytes.
[[nodiscard]] std::string read_file(const std::filesystem::path& file);

/// Replaces a file in one step, so that it never holds a part of `bytes`. A pipe or a device is
/// written in place. Throws std::system_error.
void write_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace skulk

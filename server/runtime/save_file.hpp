#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// The layout of a saved world: "SKULKSAV", the format version (4 bytes), the CRC-32 of the body
/// (4), the body's length (8), and the body. Numbers are little-endian.
namespace skulk::save_file {

inline constexpr std::uint32_t kVersion = 1;
inline constexpr std::size_t kHeaderBytes = 24;

/// Fills in the header. `file` is kHeaderBytes of space, followed by the body.
[[nodiscard]] std::string seal(std::string file);

/// Throws Unreadable if the file is not a save, or is truncated, damaged or of a newer version.
[[nodiscard]] std::string_view body_of(std::string_view file);

}  // namespace skulk::save_file

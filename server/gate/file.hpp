#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace skulk::gate {

/// The text of a file of tokens, keys or certificates, without a byte-order mark. Throws
/// InvalidInput naming `field`, the path and the cause.
[[nodiscard]] std::string read_secrets(std::string_view field, const std::filesystem::path& path);

}  // namespace skulk::gate

#pragma once

#include <string>
#include <string_view>

namespace skulk {

/// Converts UTF-16 with a byte-order mark to UTF-8, and leaves other bytes as they are. Throws
/// BadInput for invalid UTF-16.
[[nodiscard]] std::string as_utf8(std::string bytes);

/// A line without a byte-order mark in front, and without white space at either end.
[[nodiscard]] std::string_view trimmed(std::string_view line);

/// The start of any bytes, quoted and escaped for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

/// Text that is safe on a terminal: control and direction characters, and bytes that are not UTF-8,
/// are escaped.
[[nodiscard]] std::string printable(std::string_view text);

/// Changes only ASCII letters.
[[nodiscard]] std::string lower_case(std::string_view text);

}  // namespace skulk

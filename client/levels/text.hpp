#pragma once

#include <string>
#include <string_view>

namespace skulk {

/// A line without a byte-order mark in front, and without white space at either end.
[[nodiscard]] std::string_view trimmed(std::string_view line);

/// Changes ASCII letters alone.
[[nodiscard]] std::string lower_case(std::string_view text);

}  // namespace skulk

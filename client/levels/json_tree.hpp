#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string_view>

#include "client/levels/json.hpp"

namespace skulk {

/// Reads any JSON, which may hold comments and a byte-order mark. Throws BadJson with the line.
[[nodiscard]] nlohmann::json parse_json_tree(std::string_view text);

/// Throws BadJson for a parse error after `bytes_read` bytes of `text`.
[[noreturn]] void refuse_json(std::string_view text, std::size_t bytes_read,
                              const nlohmann::json::exception& error);

}  // namespace skulk

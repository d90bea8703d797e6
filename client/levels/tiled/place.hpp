#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "client/levels/bad_input.hpp"

namespace skulk::tiled {

/// The start of a text in quotes, for a message.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t kMaxBytes = 60;
  return fmt::format("{:?}", text.substr(0, kMaxBytes));
}

/// Does `work`, and puts `place` before the message of a BadInput that it throws.
template <class Work>
auto within(const std::string& place, const Work& work) {
  try {
    return work();
  } catch (const BadInput& error) {
    throw BadInput(place + ": " + error.what());
  }
}

}  // namespace skulk::tiled

#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "client/levels/bad_input.hpp"
#include "client/levels/text.hpp"

namespace skulk::tiled {

/// Runs `work`, and prefixes `place` to the message of any BadInput that it throws.
template <class Work>
auto within(const std::string& place, const Work& work) {
  try {
    return work();
  } catch (const BadInput& error) {
    throw BadInput(place + ": " + error.what());
  }
}

}  // namespace skulk::tiled

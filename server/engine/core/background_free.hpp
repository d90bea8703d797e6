#pragma once

#include <system_error>
#include <thread>
#include <utility>

namespace skulk {

/// Destroys `garbage` on a thread of its own. Its destructor must use nothing that it does not own.
template <typename Garbage>
void free_in_background(Garbage garbage) noexcept {
  try {
    std::thread([held = std::move(garbage)] {}).detach();
  } catch (const std::system_error&) {
    return;  // No thread could start, and this one has destroyed the garbage.
  }
}

}  // namespace skulk

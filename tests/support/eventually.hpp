#pragma once

#include <chrono>
#include <thread>

namespace skulk::test {

/// Polls until `holds` does, for far longer than it should take.
template <typename Condition>
bool eventually(const Condition& holds) {
  for (int attempt = 0; attempt < 1500; ++attempt) {
    if (holds()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return false;
}

}  // namespace skulk::test

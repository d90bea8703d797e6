// libFuzzer's entry points, for the target that SKULK_FUZZ_TARGET names. See scripts/fuzz.

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "tests/fuzz/targets.hpp"

namespace {

const skulk::fuzz::Target& chosen_target() {
  const char* name = std::getenv("SKULK_FUZZ_TARGET");
  for (const auto& target : skulk::fuzz::kTargets) {
    if (name != nullptr && target.name == name) return target;
  }
  std::cerr << "SKULK_FUZZ_TARGET must be one of:";
  for (const auto& target : skulk::fuzz::kTargets) std::cerr << ' ' << target.name;
  std::cerr << '\n';
  std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const skulk::fuzz::Target& target = chosen_target();
  target.run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}

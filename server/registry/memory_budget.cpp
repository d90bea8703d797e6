#include "server/registry/memory_budget.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include "server/engine/core/error.hpp"
#include "server/gate/memory.hpp"

namespace skulk::service {

MemoryBudget::Reservation MemoryBudget::reserve(std::size_t bytes) {
  if (limit_ == 0 || bytes == 0) return nullptr;
  const std::size_t reserved = reserved_ += bytes;
  Reservation reservation(nullptr, [this, bytes](void*) { reserved_ -= bytes; });
  if (gate::resident_bytes() + reserved <= limit_) return reservation;

  malloc_trim(0);  // Freed memory counts as resident until it is given back.
  const std::size_t taken = gate::resident_bytes() + reserved - bytes;
  if (taken + bytes <= limit_) return reservation;
  constexpr double kMegabyte = 1e6;
  throw LimitExceeded(
      fmt::format("memory: this needs about {:.0f} MB and {:.0f} MB are taken, the limit is {:.0f} "
                  "MB (max-memory)",
                  bytes / kMegabyte, taken / kMegabyte, limit_ / kMegabyte));
}

}  // namespace skulk::service

#include "server/registry/memory_budget.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include "server/gate/memory.hpp"

namespace skulk::service {

LimitExceeded out_of_memory(std::size_t bytes, std::size_t taken, std::string_view name,
                            std::size_t limit) {
  return LimitExceeded(
      fmt::format("memory: this needs about {} MiB and {} MiB are taken, {} is {} MiB (max-memory)",
                  ((bytes - 1) >> 20U) + 1, taken >> 20U, name, limit >> 20U));
}

// A server that is full of levels keeps a few caches, or each query would have to fill them again.
void MemoryBudget::relieve() {
  const std::size_t resident = limit_ > 0 ? gate::resident_bytes() : 0;
  if (resident < after_relief_) after_relief_ = resident;
  if (resident + reserved_ <= limit_ / 10 * 8 || resident < after_relief_ + limit_ / 32) return;
  drop_caches_();
  malloc_trim(0);
  after_relief_ = gate::resident_bytes();
}

MemoryBudget::Reservation MemoryBudget::reserve(std::size_t bytes) {
  if (limit_ == 0 || bytes == 0) return nullptr;
  const std::size_t reserved = reserved_ += bytes;
  Reservation reservation(nullptr, [this, bytes](void*) { reserved_ -= bytes; });
  if (gate::resident_bytes() + reserved <= limit_) return reservation;

  relieve();
  malloc_trim(0);  // Freed memory counts as resident until it is given back.
  const std::size_t taken = gate::resident_bytes() + reserved - bytes;
  if (taken + bytes <= limit_) return reservation;
  throw out_of_memory(bytes, taken, "the limit", limit_);
}

}  // namespace skulk::service

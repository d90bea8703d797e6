#include "server/registry/memory_budget.hpp"

#include <fmt/core.h>

#include "server/gate/memory.hpp"

namespace skulk::service {

LimitExceeded out_of_memory(std::size_t bytes, std::size_t taken, std::string_view name,
                            std::size_t limit) {
  return LimitExceeded(
      fmt::format("memory: this needs about {} MiB and {} MiB are taken, {} is {} MiB (max-memory)",
                  ((bytes - 1) >> 20U) + 1, taken >> 20U, name, limit >> 20U));
}

void MemoryBudget::relieve() {
  if (limit_ == 0) return;
  const std::size_t resident = gate::resident_bytes();
  if (resident < after_relief_) after_relief_ = resident;
  if (resident > limit_ / 10 * 8 && caches_may_have_grown(resident)) give_back(true);
}

// A server that is full of levels keeps a few caches, or each query would have to fill them again.
bool MemoryBudget::caches_may_have_grown(std::size_t resident) const {
  return resident >= after_relief_ + limit_ / 32;
}

void MemoryBudget::give_back(bool with_caches) {
  if (with_caches) drop_caches_();
  gate::trim_heaps();
  if (with_caches) after_relief_ = gate::resident_bytes();
}

MemoryBudget::Reservation MemoryBudget::reserve(std::size_t bytes) {
  if (limit_ == 0 || bytes == 0) return nullptr;
  const std::size_t reserved = reserved_ += bytes;
  Reservation reservation(nullptr, [this, bytes](void*) { reserved_ -= bytes; });
  const std::size_t resident = gate::resident_bytes();
  if (resident + reserved <= limit_) return reservation;

  give_back(caches_may_have_grown(resident));
  const std::size_t taken = gate::resident_bytes() + reserved - bytes;
  if (taken + bytes <= limit_) return reservation;
  throw out_of_memory(bytes, taken, "the limit", limit_);
}

}  // namespace skulk::service

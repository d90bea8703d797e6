#include "server/registry/memory_budget.hpp"

#include <fmt/core.h>

#include <thread>

#include "server/engine/core/priority.hpp"
#include "server/engine/core/wait.hpp"
#include "server/gate/memory.hpp"

namespace skulk::service {
namespace {

/// About the longest that stopped work takes to free its memory.
constexpr std::chrono::milliseconds kTimeToFree{250};

}  // namespace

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
  if (resident <= limit_ / 10 * 8 || !caches_may_have_grown(resident)) return;
  give_back(true);
}

// Slow work waits while the caches are dropped, so it cannot fill them faster than they are freed.
// It stops short of the limit. Quick work needs little, and may go a little past the limit. Once
// one piece of work has been stopped, the others wait for its memory.
void MemoryBudget::admit_growth(std::size_t bytes, const CancelCheck& cancelled) {
  const bool slow = has_low_priority();
  const auto must_wait = [&] {
    return slow && (relieving_ > 0 || Clock::now() < freed_by_.load());
  };
  do {
    for (; must_wait(); std::this_thread::sleep_for(kCancelPoll)) throw_if_cancelled(cancelled);
    if (make_room(bytes, limit_ / 16 * (slow ? 15 : 17))) return;
  } while (must_wait());
  freed_by_ = Clock::now() + kTimeToFree;
  throw OutOfMemory(
      fmt::format("memory: a search would take the server past its limit of {} MiB (max-memory)",
                  limit_ >> 20U));
}

bool MemoryBudget::make_room(std::size_t bytes, std::size_t most) {
  const std::size_t resident = gate::resident_bytes();
  if (limit_ == 0 || resident + reserved_ + bytes <= most) return true;
  give_back(caches_may_have_grown(resident));
  return gate::resident_bytes() + reserved_ + bytes <= most;
}

// A server that is full of levels keeps a few caches, or each query would have to fill them again.
bool MemoryBudget::caches_may_have_grown(std::size_t resident) const {
  return resident >= after_relief_ + limit_ / 32;
}

void MemoryBudget::give_back(bool with_caches) {
  ++relieving_;
  const std::shared_ptr<void> done(nullptr, [this](void*) { --relieving_; });
  if (with_caches) drop_caches_();
  gate::trim_heaps();
  if (with_caches) after_relief_ = gate::resident_bytes();
}

MemoryBudget::Reservation MemoryBudget::reserve(std::size_t bytes) {
  if (limit_ == 0 || bytes == 0) return nullptr;
  reserved_ += bytes;
  Reservation reservation(nullptr, [this, bytes](void*) { reserved_ -= bytes; });
  if (make_room(0, limit_)) return reservation;
  throw out_of_memory(bytes, gate::resident_bytes() + reserved_ - bytes, "the limit", limit_);
}

}  // namespace skulk::service

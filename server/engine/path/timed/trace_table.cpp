#include "server/engine/path/timed/trace_table.hpp"

#include <memory>
#include <tuple>

namespace skulk {
namespace {

constexpr Trace kAlwaysDark;

/// Hands `value` to `place` unless another thread was first. Returns the bytes that were kept.
template <typename Value>
std::size_t publish(std::atomic<Value*>& place, std::unique_ptr<Value> value) {
  Value* empty = nullptr;
  if (!place.compare_exchange_strong(empty, value.get())) return 0;
  std::ignore = value.release();
  return sizeof(Value);
}

}  // namespace

TraceTable::~TraceTable() {
  for (const std::atomic<Page*>& entry : pages_) {
    const std::unique_ptr<Page> page(entry.load());
    if (!page) continue;
    for (const Slot& slot : *page) {
      if (slot.trace != &kAlwaysDark) delete slot.trace;
    }
  }
}

std::size_t TraceTable::add(std::size_t node, const Trace& trace) {
  std::atomic<Page*>& page = pages_[node / kPage];
  const std::size_t bytes = page == nullptr ? publish(page, std::make_unique<Page>()) : 0;
  Slot& slot = (*page)[node % kPage];
  if (trace.masks.lit == 0 && trace.masks.dips == 0) {
    slot.trace.store(&kAlwaysDark, std::memory_order_release);
    return bytes;
  }
  slot.lit.store(trace.masks.lit, std::memory_order_relaxed);
  slot.dips.store(trace.masks.dips, std::memory_order_relaxed);
  return bytes + publish(slot.trace, std::make_unique<const Trace>(trace));
}

}  // namespace skulk

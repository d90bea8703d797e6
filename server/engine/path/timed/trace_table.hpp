#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

namespace skulk {

/// V at one place, for consecutive frames of a forecast.
struct Trace {
  static constexpr int kFrames = 64;

  /// A bit for each frame.
  struct Masks {
    std::uint64_t lit = 0;   ///< V is above 0 in this frame or the next.
    std::uint64_t dips = 0;  ///< V has a local minimum: it has just fallen, and falls no further.
  };

  Masks masks;
  std::array<float, kFrames + 1> visibility{};
};

/// The traces of a graph's nodes. A search reaches few nodes in one span of time, so memory comes
/// in pages. Thread-safe, and takes no lock.
class TraceTable {
 public:
  /// The masks are stored inline, as a search reads little else.
  struct Slot {
    std::atomic<const Trace*> trace;  ///< Written after the masks.
    std::atomic<std::uint64_t> lit, dips;

    [[nodiscard]] Trace::Masks masks() const {
      return {lit.load(std::memory_order_relaxed), dips.load(std::memory_order_relaxed)};
    }
  };

  explicit TraceTable(std::size_t nodes) : pages_(nodes / kPage + 1) {}
  TraceTable(const TraceTable&) = delete;
  TraceTable& operator=(const TraceTable&) = delete;
  ~TraceTable();

  /// Null until the node has a trace.
  [[nodiscard]] const Slot* find(std::size_t node) const {
    const Page* page = pages_[node / kPage].load(std::memory_order_acquire);
    if (page == nullptr) return nullptr;
    const Slot& slot = (*page)[node % kPage];
    return slot.trace.load(std::memory_order_acquire) != nullptr ? &slot : nullptr;
  }
  /// Returns the bytes allocated. Threads that add to the same node must bring equal traces.
  std::size_t add(std::size_t node, const Trace& trace);

  [[nodiscard]] std::size_t bytes_when_empty() const { return pages_.size() * sizeof(pages_[0]); }

 private:
  static constexpr std::size_t kPage = 32;
  using Page = std::array<Slot, kPage>;

  std::vector<std::atomic<Page*>> pages_;
};

}  // namespace skulk

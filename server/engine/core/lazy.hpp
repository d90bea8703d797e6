#pragma once

#include <atomic>
#include <memory>
#include <type_traits>

namespace skulk {

/// A lock-free lazy value, the size of one pointer. Racing threads may each make the value, and all
/// get the copy that was finished first.
template <typename Value>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete value_.load(std::memory_order_relaxed); }

  /// `make` returns the value, or a unique_ptr to one.
  template <typename Make>
  const Value& get(const Make& make) const {
    if (const Value* value = peek()) return *value;
    std::unique_ptr<const Value> mine;
    if constexpr (std::is_same_v<decltype(make()), Value>) {
      mine = std::make_unique<const Value>(make());
    } else {
      mine = make();
    }
    const Value* theirs = nullptr;
    return value_.compare_exchange_strong(theirs, mine.get()) ? *mine.release() : *theirs;
  }

  /// Null until the value is made.
  [[nodiscard]] const Value* peek() const { return value_.load(std::memory_order_acquire); }

 private:
  mutable std::atomic<const Value*> value_ = nullptr;
};

}  // namespace skulk

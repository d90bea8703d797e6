#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace skulk {

/// A lazy value that one thread makes while the others wait. Later reads take no lock. If `make`
/// throws, the next caller tries again.
template <typename Value>
class Once {
 public:
  template <typename Make>
  const Value& get(const Make& make) const {
    if (const Value* value = peek()) return *value;
    const std::scoped_lock lock(making_);
    if (!value_) made_.store(&value_.emplace(make()), std::memory_order_release);
    return *value_;
  }

  /// Null until the value is made. Never waits.
  [[nodiscard]] const Value* peek() const { return made_.load(std::memory_order_acquire); }

 private:
  mutable std::mutex making_;
  mutable std::optional<Value> value_;
  mutable std::atomic<const Value*> made_ = nullptr;
};

}  // namespace skulk

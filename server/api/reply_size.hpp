#pragma once

#include <google/protobuf/message_lite.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace skulk::service {

/// Keeps so many bytes of memory until the result is dropped. Throws LimitExceeded.
using ReserveMemory = std::function<std::shared_ptr<void>(std::size_t bytes)>;

/// Counts a reply as it grows, so that one that is too large is refused before it has been built.
/// Thread-safe.
class ReplySize {
 public:
  explicit ReplySize(ReserveMemory reserve) : reserve_(std::move(reserve)) {}

  /// Both throw LimitExceeded, naming the limit.
  void add(const google::protobuf::MessageLite& item);
  /// For an item that the reply holds as bytes.
  void add_encoded(std::size_t bytes);

 private:
  void grow(std::size_t encoded_bytes, std::size_t memory_bytes);

  ReserveMemory reserve_;
  std::atomic<std::size_t> encoded_bytes_ = 0;
  std::atomic<std::size_t> memory_bytes_ = 0;
  std::mutex mutex_;
  std::vector<std::shared_ptr<void>> reservations_;
};

}  // namespace skulk::service

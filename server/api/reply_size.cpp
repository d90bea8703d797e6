#include "server/api/reply_size.hpp"

#include <fmt/core.h>

#include "server/api/limits.hpp"
#include "server/engine/core/error.hpp"

namespace skulk::service {
namespace {

/// Memory is reserved in blocks of this size. A smaller reply reserves none.
constexpr std::size_t kBlockBytes = 4 << 20;
/// A small message takes about this many times its encoded size in memory.
constexpr std::size_t kMessageOverhead = 8;

}  // namespace

void ReplySize::add(const google::protobuf::MessageLite& item) {
  const std::size_t bytes = item.ByteSizeLong();
  grow(bytes, kMessageOverhead * bytes);
}

void ReplySize::add_encoded(std::size_t bytes) { grow(bytes, 2 * bytes); }

void ReplySize::grow(std::size_t encoded_bytes, std::size_t memory_bytes) {
  if ((encoded_bytes_ += encoded_bytes) > limits::kMessageBytes) {
    throw LimitExceeded(
        fmt::format("the reply would pass the limit of {} bytes; ask for less in one call",
                    limits::kMessageBytes));
  }
  const std::size_t total = memory_bytes_ += memory_bytes;
  const std::size_t blocks = total / kBlockBytes - (total - memory_bytes) / kBlockBytes;
  if (blocks == 0) return;
  const std::scoped_lock lock(mutex_);
  reservations_.push_back(reserve_(blocks * kBlockBytes));
}

}  // namespace skulk::service

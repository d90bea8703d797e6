#pragma once

#include <cstddef>
#include <functional>
#include <list>

#include "server/engine/core/cancel.hpp"

namespace skulk {

/// Work whose memory cannot be estimated beforehand, such as a timed search, reports each
/// allocation here, while it holds no lock. Can block, and throw Cancelled and OutOfMemory.
void report_growth(std::size_t bytes, const CancelCheck& cancelled);

/// While it exists, a function judges the growth that any thread of the process reports.
class GrowthGuard {
 public:
  /// A thread calls the function each time that it has reported this much.
  static constexpr std::size_t kBytes = std::size_t{1} << 20;
  using Admit = std::function<void(std::size_t bytes, const CancelCheck&)>;

  explicit GrowthGuard(Admit admit);
  GrowthGuard(const GrowthGuard&) = delete;
  GrowthGuard& operator=(const GrowthGuard&) = delete;
  /// Waits for the calls in progress.
  ~GrowthGuard();

 private:
  std::list<Admit>::iterator entry_;
};

}  // namespace skulk

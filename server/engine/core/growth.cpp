#include "server/engine/core/growth.hpp"

#include <mutex>
#include <shared_mutex>
#include <utility>

namespace skulk {
namespace {

struct Guards {
  std::shared_mutex mutex;
  std::list<GrowthGuard::Admit> all;
};

Guards& guards() {
  static Guards of_process;
  return of_process;
}

}  // namespace

void report_growth(std::size_t bytes, const CancelCheck& cancelled) {
  thread_local std::size_t unjudged = 0;
  if ((unjudged += bytes) < GrowthGuard::kBytes) return;
  const std::size_t grown = std::exchange(unjudged, 0);
  const std::shared_lock lock(guards().mutex);
  for (const GrowthGuard::Admit& admit : guards().all) admit(grown, cancelled);
}

GrowthGuard::GrowthGuard(Admit admit) {
  const std::scoped_lock lock(guards().mutex);
  entry_ = guards().all.insert(guards().all.end(), std::move(admit));
}

GrowthGuard::~GrowthGuard() {
  const std::scoped_lock lock(guards().mutex);
  guards().all.erase(entry_);
}

}  // namespace skulk

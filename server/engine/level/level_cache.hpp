#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "server/engine/level/level.hpp"

namespace skulk {

/// Tracks the levels in use, so that equal levels are built and held only once. Thread-safe.
class LevelCache {
 public:
  using Build = std::function<std::shared_ptr<const Level>(const LevelSpec&)>;

  /// A live level with an equal spec, or else the result of `build`. Only callers with an equal
  /// spec wait for a build. Throws Cancelled, and whatever `build` throws.
  [[nodiscard]] std::shared_ptr<const Level> get(const LevelSpec& spec, const Build& build,
                                                 const CancelCheck& cancelled = {});

 private:
  std::mutex mutex_;
  std::condition_variable built_;
  std::list<std::weak_ptr<const Level>> levels_;
  std::list<const LevelSpec*> building_;
};

}  // namespace skulk

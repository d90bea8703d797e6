#pragma once

#include <map>
#include <memory>

#include "server/engine/ai/perception/perception_system.hpp"
#include "server/engine/environment/snapshot.hpp"

namespace skulk {

/// Builds the nav context of each of a crowd's nav groups from a snapshot.
class NavContextFactory {
 public:
  /// `crowd` and `perception` must outlive the factory.
  NavContextFactory(const Crowd& crowd, const PerceptionSystem& perception)
      : crowd_(crowd), perception_(perception) {}

  /// The result is valid as long as the arguments are.
  [[nodiscard]] StepInputs in(const Snapshot& snapshot, const CancelCheck& cancelled);

 private:
  [[nodiscard]] PredictedVisibility prediction_of(const Snapshot& snapshot, const NavGroupKey& key,
                                                  const CancelCheck& cancelled);

  const Crowd& crowd_;
  const PerceptionSystem& perception_;
  std::map<NavGroupKey, std::weak_ptr<const ExposureData>> believed_;  ///< The latest for each key.
};

}  // namespace skulk

#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "server/engine/level/level_state.hpp"
#include "server/engine/level/list_edit.hpp"
#include "server/engine/level/observer_changes.hpp"

namespace skulk {

/// Applies changes to the observers. The constructor's arguments must outlive the object.
class ObserverEdit {
 public:
  /// `time` is the clock before the changes. `set_name` is the name of `changes.set` in error
  /// messages. Throws as Environment::update does.
  ObserverEdit(const Views& before, double time, const ObserverChanges& changes,
               std::string_view set_name, std::vector<RefusedChange>* refused);

  /// The clock after the changes.
  [[nodiscard]] double time() const { return time_; }
  /// Whether the observers changed other than by following their patrols. Valid after views().
  [[nodiscard]] bool edited() const { return edited_; }

  /// The observers' views of a standing agent. Reuses old views that are still valid. Call once.
  [[nodiscard]] Views views(const LevelState& level_state, const DirtyRegion& dirty_region,
                            const CancelCheck& cancelled);

  /// Whether a change that was not refused has this id.
  [[nodiscard]] bool names(std::string_view id) const { return list_.names(id); }

 private:
  const Views& before_;
  double time_;
  bool clock_moved_ = false;
  bool edited_ = false;
  bool clear_;
  std::string_view set_name_;
  ListEdit<Observer> list_;
};

/// The views of a crouched agent, for the observers of `standing`. Reuses a view from `known` if
/// its observer is unchanged.
[[nodiscard]] Views crouched_views(const LevelState& level_state, const Views& standing,
                                   const Views& known, const CancelCheck& cancelled);

}  // namespace skulk

#include "client/sdk/internal/level_record.hpp"

#include <algorithm>
#include <utility>

#include "proto/replay.hpp"

namespace skulk::sdk {
namespace {

/// The change that the others wait for may be another client's, which never comes.
constexpr std::size_t kMaxEarlyChanges = 1024;

bool sets_or_removes(const v1::LevelChanges& changes) {
  return changes.set_obstacles_size() + changes.remove_obstacles_size() + changes.set_doors_size() +
             changes.remove_doors_size() + changes.set_links_size() + changes.remove_links_size() +
             changes.set_zones_size() + changes.remove_zones_size() >
         0;
}

}  // namespace

LevelRecord::LevelRecord(v1::Environment level, const v1::EnvironmentSummary& summary) {
  *creation_.mutable_environment() = std::move(level);
  *creation_.mutable_retention() = summary.retention();
  creation_.set_request_id(summary.creation_id());
  creation_.set_level_change(summary.revision().level_change());
}

void LevelRecord::note(const v1::LevelChanges& changes, std::uint64_t level_change) {
  if (changes.ByteSizeLong() == 0) return;
  early_.emplace(level_change, changes);
  while (!early_.empty() && (early_.begin()->first <= creation_.level_change() + 1 ||
                             early_.size() > kMaxEarlyChanges)) {
    apply_earliest();
  }
}

v1::CreateEnvironmentRequest LevelRecord::creation() {
  while (!early_.empty()) apply_earliest();
  apply_poses();
  return creation_;
}

void LevelRecord::apply_earliest() {
  const auto earliest = early_.extract(early_.begin());
  creation_.set_level_change(std::max(creation_.level_change(), earliest.key()));
  v1::Environment& level = *creation_.mutable_environment();
  if (sets_or_removes(earliest.mapped())) {
    apply_poses();
    replay(earliest.mapped(), level);
    return;
  }
  // A replay walks the whole level, so these are gathered until there are enough to pay for it.
  poses_.MergeFrom(earliest.mapped());
  const int gathered = poses_.move_obstacles_size() + poses_.switch_doors_size();
  if (gathered > (level.obstacles_size() + level.doors_size()) / 8) apply_poses();
}

void LevelRecord::apply_poses() {
  replay(poses_, *creation_.mutable_environment());
  poses_.Clear();
}

}  // namespace skulk::sdk

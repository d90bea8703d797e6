#include "server/engine/level/area_build.hpp"

namespace skulk {
namespace {

const Walls& walls_of(const CorridorMap* map) {
  static const Walls none;
  return map == nullptr ? none : map->axis().walls();
}

std::shared_ptr<const CorridorMap> map_of(const Walls& walls, double step,
                                          const CancelCheck& cancelled) {
  return walls.empty() ? nullptr : std::make_shared<const CorridorMap>(walls, step, cancelled);
}

std::optional<BuiltArea> repair_area(const AreaPlan& plan, int area,
                                     const std::shared_ptr<const CorridorMap>& before,
                                     std::span<const WallWindow> windows,
                                     const CancelCheck& cancelled) {
  const Walls& old_walls = walls_of(before.get());
  std::vector<WallPatch> patches;
  Walls added;
  std::size_t removed = 0;
  for (const WallWindow& window : windows) {
    auto patch = patch_within(window, old_walls, plan.outline(area, cancelled, window.box));
    if (!patch) return std::nullopt;
    added.insert(added.end(), patch->added.begin(), patch->added.end());
    removed += patch->removed.size();
    patches.push_back(std::move(*patch));
  }
  throw_if_cancelled(cancelled);
  if (added.empty() && removed == 0) return BuiltArea{before};
  if (removed == old_walls.size()) return BuiltArea{map_of(added, plan.step(), cancelled)};

  auto repaired = repair_axis(before->axis(), patches);
  if (!repaired) return std::nullopt;
  auto map = std::make_shared<const CorridorMap>(*before, std::move(repaired->axis), repaired->edit,
                                                 cancelled);
  return BuiltArea{std::move(map), std::move(repaired->edit)};
}

}  // namespace

std::vector<WallWindow> changed_windows(const AreaPlan& plan, int area, const CorridorMap* before) {
  return windows_round(plan.changed_boxes(area), walls_of(before), plan.step());
}

BuiltArea build_area(const AreaPlan& plan, int area,
                     const std::shared_ptr<const CorridorMap>& before,
                     std::span<const WallWindow> windows, const CancelCheck& cancelled) {
  if (!windows.empty()) {
    if (auto built = repair_area(plan, area, before, windows, cancelled)) return std::move(*built);
  }
  const Walls walls = plan.outline(area, cancelled);
  throw_if_cancelled(cancelled);
  return {.map = map_of(walls, plan.step(), cancelled), .rebuilt = !windows.empty()};
}

}  // namespace skulk

#include "server/engine/level/level_edit.hpp"

#include <algorithm>
#include <unordered_map>

#include "server/engine/level/list_edit.hpp"
#include "server/engine/level/sight.hpp"

namespace skulk {
namespace {

/// Finds items by id. Builds its index on the first lookup.
template <typename Item>
class Finder {
 public:
  explicit Finder(const std::vector<Item>& items) : items_(&items) {}

  const Item* operator()(std::string_view id) {
    if (by_id_.empty()) {
      for (const Item& item : *items_) {
        if (!item.id.empty()) by_id_.emplace(item.id, &item);
      }
    }
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : found->second;
  }

 private:
  const std::vector<Item>* items_;
  std::unordered_map<std::string_view, const Item*> by_id_;
};

template <typename Item>
using Edits = std::vector<ItemEdit<Item>>;

/// Items keep their order, and new ones come last.
template <typename Item>
std::vector<Item> edited(const std::vector<Item>& items, const Edits<Item>& edits) {
  std::vector<const Item*> sources;
  sources.reserve(items.size() + edits.size());
  for (const Item& item : items) sources.push_back(&item);
  for (const ItemEdit<Item>& edit : edits) {
    const Item* after = edit.after ? &*edit.after : nullptr;
    (edit.before ? sources[edit.before - items.data()] : sources.emplace_back()) = after;
  }
  std::vector<Item> result;
  result.reserve(sources.size());
  for (const Item* source : sources) {
    if (source != nullptr) result.push_back(*source);
  }
  return result;
}

/// Calls `visit(item)` with the old and the new version of each edited item.
template <typename Item, typename Visit>
void visit_versions(const Edits<Item>& edits, const Visit& visit) {
  for (const ItemEdit<Item>& edit : edits) {
    if (edit.before) visit(*edit.before);
    if (edit.after) visit(*edit.after);
  }
}

/// Builds a level with as many of the obstacle edits as are valid.
class ObstacleEditor {
 public:
  ObstacleEditor(const std::shared_ptr<const Level>& before, Refusals refusals,
                 const CancelCheck& cancelled)
      : before_(before), level_(before), refusals_(refusals), cancelled_(cancelled) {}

  [[nodiscard]] const std::shared_ptr<const Level>& level() const { return level_; }

  /// If the edits leave no free space or exceed a limit, bisects them to find those at fault.
  void apply(std::span<const ItemEdit<Obstacle>> edits) {
    if (edits.empty()) return;
    Edits<Obstacle> tried = accepted_;
    tried.insert(tried.end(), edits.begin(), edits.end());
    try {
      level_ = Level::edited(before_, edited(before_->spec().obstacles, tried), cancelled_);
      accepted_ = std::move(tried);
    } catch (const TooManyIntersections& error) {
      // Bisecting would build levels just under the limit, and each of those is slow.
      if (refusals_.list == nullptr && edits.size() > 1) throw;
      const std::size_t removals =
          std::ranges::count_if(edits, [](const auto& edit) { return !edit.after; });
      apply(edits.first(removals));
      for (const auto& edit : edits.subspan(removals)) split_or_refuse({&edit, 1}, error);
    } catch (const InvalidInput& error) {
      split_or_refuse(edits, error);
    } catch (const LimitExceeded& error) {
      split_or_refuse(edits, error);
    }
  }

 private:
  template <typename Kind>
  void split_or_refuse(std::span<const ItemEdit<Obstacle>> edits, const Kind& error) {
    if (edits.size() > 1) {
      apply(edits.first(edits.size() / 2));
      apply(edits.subspan(edits.size() / 2));
      return;
    }
    const ItemEdit<Obstacle>& edit = edits.front();
    refusals_.attempt(edit.field, edit.index, edit.after ? edit.after->id : edit.before->id,
                      [&] { throw Kind(error.what()); });
  }

  std::shared_ptr<const Level> before_;
  std::shared_ptr<const Level> level_;
  Refusals refusals_;
  const CancelCheck& cancelled_;
  Edits<Obstacle> accepted_;
};

std::shared_ptr<const Level> edit_obstacles(const std::shared_ptr<const Level>& before,
                                            const LevelChanges& changes, Refusals refusals,
                                            const CancelCheck& cancelled) {
  ListEdit<Obstacle> obstacles("obstacle", Finder(before->spec().obstacles), refusals);
  obstacles.set("set_obstacles", changes.set_obstacles);
  obstacles.amend("move_obstacles", changes.move_obstacles, apply_move<ObstacleMove, Obstacle>);
  obstacles.remove("remove_obstacles", changes.remove_obstacles);
  // Removals come first, since they make room for the other edits.
  std::stable_partition(obstacles.edits().begin(), obstacles.edits().end(),
                        [](const auto& edit) { return !edit.after; });
  ObstacleEditor editor(before, refusals, cancelled);
  editor.apply(obstacles.edits());
  return editor.level();
}

}  // namespace

EditedLevel edit_level(const std::shared_ptr<const LevelState>& before, const LevelChanges& changes,
                       const CancelCheck& cancelled, std::vector<RefusedChange>* refused) {
  const Refusals refusals{refused};
  const Features& old = before->features();
  ListEdit<Door> doors("door", Finder(old.doors), refusals);
  doors.set("set_doors", changes.set_doors);
  doors.amend("switch_doors", changes.switch_doors,
              [](const DoorSwitch& change, Door& door) { door.state = change.state; });
  doors.remove("remove_doors", changes.remove_doors);
  ListEdit<Link> links("link", Finder(old.links), refusals);
  links.set("set_links", changes.set_links);
  links.remove("remove_links", changes.remove_links);
  ListEdit<Zone> zones("zone", Finder(old.zones), refusals);
  zones.set("set_zones", changes.set_zones);
  zones.remove("remove_zones", changes.remove_zones);

  std::optional<Features> features;
  if (!doors.edits().empty() || !links.edits().empty() || !zones.edits().empty()) {
    features = {edited(old.doors, doors.edits()), edited(old.links, links.edits()),
                edited(old.zones, zones.edits())};
    validate_size(*features);
    if (!changes.set_zones.empty()) validate_intersections(features->zones);
  }
  std::shared_ptr<const Level> level =
      edit_obstacles(before->level(), changes, refusals, cancelled);
  if (!features && level == before->level()) return {before};

  DirtyRegion dirty_region;
  if (level != before->level()) {
    const auto differs = [&](Stance stance) {
      return &level->sight(stance) != &before->level()->sight(stance);
    };
    dirty_region.of_walls = differs(Stance::kStanding) || differs(Stance::kCrouched);
  }
  visit_versions(doors.edits(), [&](const Door& door) {
    if (door.state != DoorState::kOpen)
      dirty_region.boxes.push_back(before->door_occluder_of(door).box());
  });
  bool gains_changed = false;
  visit_versions(zones.edits(),
                 [&](const Zone& zone) { gains_changed |= zone.visibility_factor != 1; });
  auto level_state = std::make_shared<const LevelState>(*before, std::move(level),
                                                        std::move(features), gains_changed);
  return {std::move(level_state), std::move(dirty_region)};
}

}  // namespace skulk

#include "server/api/difference.hpp"

#include <algorithm>

#include "server/api/convert/geometry.hpp"
#include "server/api/convert/level.hpp"
#include "server/engine/environment/environment.hpp"

namespace skulk::service {
namespace {

/// Relies on changes keeping the order of items and appending new ones. Items without an id are
/// never removed.
template <typename Item, typename Message>
void write_difference(const std::vector<Item>& before, const std::vector<Item>& after,
                      Repeated<Message>* set, Repeated<std::string>* remove) {
  if (&before == &after) return;
  auto next = after.begin();
  for (const Item& item : before) {
    if (next == after.end() || next->id != item.id) {
      *remove->Add() = item.id;
      continue;
    }
    if (*next != item) write(*next, set->Add());
    ++next;
  }
  for (; next != after.end(); ++next) write(*next, set->Add());
}

}  // namespace

void write_level_difference(const Snapshot& before, const Snapshot& after, v1::LevelChanges* out) {
  write_difference(before.level().spec().obstacles, after.level().spec().obstacles,
                   out->mutable_set_obstacles(), out->mutable_remove_obstacles());
  const Features& old = before.features();
  const Features& now = after.features();
  write_difference(old.doors, now.doors, out->mutable_set_doors(), out->mutable_remove_doors());
  write_difference(old.links, now.links, out->mutable_set_links(), out->mutable_remove_links());
  write_difference(old.zones, now.zones, out->mutable_set_zones(), out->mutable_remove_zones());
}

bool observers_differ(const Snapshot& before, const Snapshot& after) {
  const auto same = [](const auto& a, const auto& b) {
    return a == b || a->observer() == b->observer();
  };
  if (before.revision().time != after.revision().time && has_patrols(after)) return true;
  return before.revision().observers_in_doubt != after.revision().observers_in_doubt ||
         !std::ranges::equal(before.visibility_field().views(), after.visibility_field().views(),
                             same);
}

}  // namespace skulk::service

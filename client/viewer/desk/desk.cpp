#include "client/viewer/desk/desk.hpp"

#include <fmt/format.h>

#include <set>
#include <string_view>
#include <utility>

namespace skulk::viewer {

Wishes Desk::wishes() const {
  Wishes wishes = view;
  if (!queries.empty()) wishes.query = queries[query_index];
  if (playing && editing) wishes.pace = pace;
  // The map is of the present, and would belie cones of another time.
  if (wishes.foreseen) wishes.shown.reset(kVisibility).reset(kGuards).set(kCones);
  return wishes;
}

Box Desk::bounds() const { return to_box(scene->level->bounds()); }

v1::PathQuery* Desk::query() { return queries.empty() ? nullptr : &queries[query_index]; }

const CrowdMember* Desk::chosen_member() const {
  return selection.actors.size() == 1 ? scene->crowd->find(*selection.actors.begin()) : nullptr;
}

void Desk::edit(Edit edit) const {
  if (editing) send(std::move(edit));
}

void Desk::step() {
  playing = false;
  if (editing) send(Step{});
}

void Desk::save() const { send(Save{save_file, queries}); }

void Desk::show_all() {
  following = false;
  camera.fit(bounds(), map_room.grown(-16 * scale));
}

std::vector<std::string> Desk::new_ids(const std::string& stem, int count) {
  std::set<std::string_view> taken;
  for (const v1::Obstacle& obstacle : scene->level->obstacles()) taken.insert(obstacle.id());
  for (const v1::Observer& guard : *scene->guards) taken.insert(guard.id());
  for (const CrowdMember& member : scene->crowd->members()) taken.insert(member.id());
  std::vector<std::string> ids;
  while (std::ssize(ids) < count) {
    std::string id = fmt::format("{}-{}", stem, ++last_numbers_[stem]);
    if (!taken.contains(id)) ids.push_back(std::move(id));
  }
  return ids;
}

}  // namespace skulk::viewer

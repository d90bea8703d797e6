#include "tests/fuzz/draw.hpp"
#include "tests/fuzz/judge.hpp"
#include "tests/fuzz/targets.hpp"

namespace skulk::fuzz {
namespace {

void ask_about(const SnapshotPtr& snapshot, Draw& draw) {
  for (int count = 1 + draw.below(3); count > 0; --count) {
    PathQuery query = draw.query();
    Path path;
    const auto plan = [&] {
      path = snapshot->plan(query);
      Judge(snapshot, draw.farthest()).check(query, path);
    };
    if (is_taken(plan) && draw.below(3) == 2) {
      query = draw.query();
      query.previous = {path.points, path.links};
      is_taken(plan);
    }
    is_taken([&] { std::ignore = snapshot->probe(draw.probe(path)); });
  }
}

}  // namespace

bool plan_in_level(std::string_view bytes) {
  Draw draw(bytes);
  const std::unique_ptr<Environment> environment = draw.environment(&Draw::observers);
  if (!environment) return false;
  ask_about(environment->snapshot(), draw);

  for (int edits = draw.below(4); edits > 0; --edits) {
    const LevelChanges changes = draw.level_changes();
    std::vector<RefusedChange> refused;
    const SnapshotPtr snapshot =
        environment->update(changes, draw.observer_changes(), {}, &refused).snapshot;
    if (edits == 1) Judge(snapshot, draw.farthest()).check_against_fresh_build();
    ask_about(snapshot, draw);
  }
  return true;
}

}  // namespace skulk::fuzz

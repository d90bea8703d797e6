#include "server/engine/world/population.hpp"

#include <fmt/format.h>

#include "server/engine/timed/forecast.hpp"
#include "server/engine/world/crowd_edit.hpp"
#include "server/engine/world/environment.hpp"
#include "server/engine/world/prospect.hpp"

namespace skulk {
namespace {

void shift_places(Steering& steering, Vec2 offset) {
  const auto shift = [&](std::vector<Vec2>& points) {
    for (Vec2& point : points) point = point + offset;
  };
  if (auto* aim = std::get_if<steer::Aimed>(&steering.behaviour)) {
    if (Vec2* point = std::get_if<Vec2>(&aim->target)) *point = *point + offset;
  }
  if (auto* track = std::get_if<steer::FollowPath>(&steering.behaviour)) shift(track->points);
  if (auto* stay = std::get_if<steer::StayWithin>(&steering.behaviour)) shift(stay->area);
}

CrowdChanges shifted(CrowdChanges changes, Vec2 offset) {
  const auto shift = [&](std::optional<Vec2>& point) {
    if (point) point = *point + offset;
  };
  for (FieldSpec& field : changes.set_fields) {
    for (Vec2& goal : field.goals) goal = goal + offset;
  }
  for (AgentSpec& agent : changes.set_agents) {
    shift(agent.position);
    shift(agent.goal);
    for (Steering& steering : agent.steering) shift_places(steering, offset);
  }
  for (BodySpec& body : changes.set_bodies) {
    body.position = body.position + offset;
    if (!body.patrol) continue;
    for (Keyframe& keyframe : body.patrol->keyframes)
      keyframe.position = keyframe.position + offset;
  }
  for (GoalChange& change : changes.set_goals) shift(change.goal);
  for (Placement& placement : changes.place) placement.position = placement.position + offset;
  return changes;
}

/// Null if their layer has no free space.
HabitatPtr habitat_of(const Snapshot& snapshot, const Profile& profile, bool timed) {
  const Terrain* terrain = snapshot.level().terrain(profile.layer);
  if (terrain == nullptr) return nullptr;
  const Prospect prospect =
      timed ? snapshot.prospect(profile.outlook) : Prospect{snapshot.shading(profile.outlook)};
  const ShadingPtr& light = prospect.still;
  const auto sees = [light, origin = snapshot.level().origin()](Vec2 from, Vec2 to) {
    return !light->stage()->sight_ray(from + origin, to + origin, Stance::kStanding).hit;
  };
  return std::make_shared<const Habitat>(*terrain, light->stage()->overlay(), light->lighting(),
                                         light->exposures(profile.layer), profile, sees,
                                         prospect.moving ? prospect.moving->cautious() : nullptr);
}

Surroundings surroundings_of(const Snapshot& snapshot) {
  return {{snapshot.revision().change, snapshot.revision().level_change},
          [&](const Profile& profile, bool timed) { return habitat_of(snapshot, profile, timed); }};
}

}  // namespace

Population::Population(const Snapshot& first, std::size_t most_members)
    : bounds_(first.level().spec().bounds),
      origin_(first.level().origin()),
      most_members_(std::min(most_members, limits::kAgents)),
      crowd_(std::make_unique<Crowd>(bounds_.moved_by(-origin_))) {
  keep_time(first);
}

Population::~Population() = default;

void Population::update(const CrowdChanges& changes, std::vector<RefusedChange>* refused) {
  crowd_->apply(shifted(acceptable(changes, *crowd_, bounds_, most_members_, {refused}), -origin_));
}

bool Population::keep_time(const Snapshot& snapshot) {
  const bool differs = snapshot.revision().time != crowd_->time();
  if (differs) crowd_->set_time(snapshot.revision().time);
  return differs;
}

void Population::step(Environment& environment, double seconds) {
  const SnapshotPtr start = environment.snapshot();
  step(start, seconds, [&] {
    SnapshotPtr end = environment.try_advance(seconds);
    if (!end) end = environment.update({.time = start->revision().time + seconds});
    return end->revision().time;
  });
}

void Population::step(const SnapshotPtr& snapshot, double seconds,
                      const std::function<double()>& advance_clock) {
  constexpr double kLeastSeconds = 1e-9;
  must::be_within(seconds, 0, limits::kStepSeconds, "seconds");
  if (snapshot->revision().time + seconds > limits::kTime) {
    throw InvalidInput(fmt::format("seconds: would take the clock past {:g}", limits::kTime));
  }
  keep_time(*snapshot);
  if (seconds >= kLeastSeconds) crowd_->step(surroundings_of(*snapshot), seconds, advance_clock);
}

CrowdState Population::state() const {
  CrowdState state = crowd_->state();
  for (MemberState& member : state.members) member.position = member.position + origin_;
  return state;
}

std::uint64_t Population::last_event() const { return crowd_->last_event(); }

std::vector<CrowdEvent> Population::events_after(std::uint64_t number) const {
  const std::deque<CrowdEvent>& kept = crowd_->events();
  std::vector events(std::ranges::upper_bound(kept, number, {}, &CrowdEvent::number), kept.end());
  for (CrowdEvent& event : events) event.position = event.position + origin_;
  return events;
}

CrowdChanges Population::record() const { return shifted(crowd_->record(), origin_); }

FieldMap Population::field_map(const SnapshotPtr& snapshot, std::string_view field_id) {
  if (!crowd_->fields().contains(field_id)) {
    throw NotFound(fmt::format("field_id: no field '{:.200}'", field_id));
  }
  FieldMap map = crowd_->field_map(surroundings_of(*snapshot), field_id);
  map.grid.origin = bounds_.min;
  return map;
}

const CrowdSettings& Population::settings() const { return crowd_->settings(); }

std::size_t Population::size() const { return crowd_->roll().size(); }

std::size_t Population::field_count() const { return crowd_->fields().size(); }

Handle Population::handle_of(std::string_view id) const {
  return crowd_->roll().handle_of(std::string(id));
}

const std::string& Population::id_of(Handle handle) const {
  return crowd_->roll().id_in(*crowd_->roll().slot_of(handle));
}

std::size_t Population::bytes_for(const CrowdChanges& changes) const {
  constexpr std::size_t kMemberBytes = 4000;
  constexpr double kCellBytes = 140;  // Two meshes and two solutions, while the next is worked out.
  std::size_t bytes = 0;
  for (const AgentSpec& agent : changes.set_agents) {
    if (handle_of(agent.id) == 0) bytes += kMemberBytes;
  }
  for (const BodySpec& body : changes.set_bodies) {
    if (handle_of(body.id) == 0) bytes += kMemberBytes;
  }
  for (const FieldSpec& field : changes.set_fields) {
    const Vec2 sides = bounds_.size() / field.cell_size_within(bounds_);
    const double cells = (sides.x + 1) * (sides.y + 1);
    if (cells > 0 && cells < 2 * limits::kFieldCells) {
      bytes += static_cast<std::size_t>(kCellBytes * cells);
    }
  }
  return bytes;
}

}  // namespace skulk

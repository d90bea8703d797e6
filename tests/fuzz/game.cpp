// Fuzz targets for what a game does in a level: tactical queries, frames of a crowd, and saves.

#include <cstring>
#include <set>

#include "server/engine/visibility/cpu_renderer.hpp"
#include "server/runtime/save_file.hpp"
#include "server/runtime/world.hpp"
#include "tests/fuzz/draw_game.hpp"
#include "tests/fuzz/judge.hpp"
#include "tests/fuzz/targets.hpp"

namespace skulk::fuzz {
namespace {

void check_tactics(const SnapshotPtr& snapshot, const TacticalQuery& query, double farthest) {
  const std::vector<TacticalOption> options = snapshot->run_tactic(query).options;
  require(options.size() <= query.max_options, "no more options come than were asked for");
  for (const TacticalOption& option : options) {
    require(!option.path.points.empty(), "an option has a path");
    const PathQuery walk{.start = query.start,
                         .goal = option.path.points.back(),
                         .radius = query.radius,
                         .profile = query.profile};
    Judge(snapshot, farthest).check(walk, option.path);
  }
  const auto points_of = [](const TacticalOption& option) { return option.path.points; };
  require(
      std::ranges::equal(options, snapshot->run_tactic(query).options, {}, points_of, points_of),
      "the same query gets the same options");
}

/// Steps a crowd, and checks that no agent walks into a wall. An agent that was put in an obstacle,
/// or had one put on it, may do so until it has had room once.
class CrowdJudge {
 public:
  explicit CrowdJudge(World& world) : world_(world) {}

  void note_level_edit() {
    for (const MemberState& member : world_.crowd().state().members)
      walking_out_.insert(member.handle);
  }

  void step(double seconds, double farthest) {
    const CrowdState before = world_.crowd().state();
    world_.step(seconds);
    const CrowdState after = world_.crowd().state();
    require(after.members.size() == before.members.size(), "a step keeps every member");
    const Judge judge(world_.snapshot(), farthest);
    for (const AgentSpec& agent : world_.crowd().record().set_agents) {
      check(judge, agent, *std::ranges::find(before.members, agent.handle, &MemberState::handle),
            *std::ranges::find(after.members, agent.handle, &MemberState::handle));
    }
  }

 private:
  void check(const Judge& judge, const AgentSpec& agent, const MemberState& was,
             const MemberState& now) {
    require(std::isfinite(squared(now.position)) && std::isfinite(squared(now.velocity)),
            "positions and velocities are numbers");
    const double room = judge.room_at(agent.profile.layer, was.position);
    if (room <= 0) walking_out_.insert(agent.handle);
    if (room > agent.radius + 0.01 * agent.max_speed) walking_out_.erase(agent.handle);
    if (walking_out_.contains(agent.handle) || now.status == AgentStatus::kOnLink ||
        !judge.is_buried(agent.profile.layer, now.position))
      return;
    throw std::logic_error(fmt::format("agent {} walks from {},{} into a wall at {},{}", agent.id,
                                       was.position.x, was.position.y, now.position.x,
                                       now.position.y));
  }

  World& world_;
  std::set<Handle> walking_out_;
};

/// Null if the level is refused.
std::unique_ptr<World> play(Draw& draw) {
  const std::shared_ptr<Environment> environment = draw.environment(draw_moving_observers);
  if (!environment) return nullptr;
  auto world = std::make_unique<World>(environment);
  CrowdJudge judge(*world);
  std::vector<RefusedChange> refused;
  for (int frames = 1 + draw.below(4); frames > 0; --frames) {
    world->update_crowd(draw_crowd_changes(draw), &refused);
    const double seconds = draw.one_of({0.1, 1.0 / 30, 0.5, 1e-6});
    for (int steps = 1 + draw.below(12); steps > 0; --steps) {
      judge.step(seconds, draw.farthest());
    }
    if (draw.below(2) == 0) continue;
    const LevelChanges changes = draw.level_changes();
    environment->update(changes, draw.observer_changes(), {}, &refused);
    judge.note_level_edit();
  }
  return world;
}

/// Overwrites places in a save's body, four bytes of `damage` for each, and mends the checksum.
std::string damaged(std::string saved, std::string_view damage) {
  constexpr std::array kNumbers{0.0,   -1.0, 1.0,  1e-300,    1e6,
                                -1e12, 1e21, 1e29, kInfinity, -kInfinity};
  for (; damage.size() >= 4; damage.remove_prefix(4)) {
    const auto byte = [&](int index) -> std::size_t {
      return static_cast<unsigned char>(damage[index]);
    };
    const std::size_t room = saved.size() - save_file::kHeaderBytes - sizeof(double);
    char* place = &saved[save_file::kHeaderBytes + (byte(0) + 256 * byte(1)) % room];
    if (byte(2) % 4 == 1) *place = damage[3];
    if (byte(2) % 4 == 2) std::memcpy(place, &kNumbers[byte(3) % kNumbers.size()], sizeof(double));
  }
  return save_file::seal(std::move(saved));
}

}  // namespace

bool run_tactics(std::string_view bytes) {
  Draw draw(bytes);
  const std::shared_ptr<Environment> environment = draw.environment(draw_moving_observers);
  if (!environment) return false;
  for (int count = 1 + draw.below(3); count > 0; --count) {
    const TacticalQuery query = draw_tactical_query(draw);
    is_taken([&] { check_tactics(environment->snapshot(), query, draw.farthest()); });
  }
  return true;
}

bool run_frames(std::string_view bytes) {
  Draw draw(bytes);
  const std::unique_ptr<World> world = play(draw);
  if (!world) return false;
  const std::string saved = world->save();
  const std::unique_ptr<World> copy = World::load(saved, std::make_shared<CpuRenderer>());
  require(copy->save() == saved, "a loaded world saves as the same bytes");
  world->step(0.25);
  copy->step(0.25);
  require(copy->save() == world->save(), "a loaded world goes on as the original does");
  return true;
}

bool load_damaged_world(std::string_view bytes) {
  constexpr std::size_t kDamageBytes = 16;
  if (bytes.size() < kDamageBytes) return false;
  Draw draw(bytes.substr(kDamageBytes));
  const std::unique_ptr<World> world = play(draw);
  if (!world) return false;
  const std::string saved = damaged(world->save(), bytes.substr(0, kDamageBytes));
  try {
    const std::unique_ptr<World> copy = World::load(saved, std::make_shared<CpuRenderer>());
    for (int i = 0; i < 3; ++i) is_taken([&] { copy->step(0.1); });
    static_cast<void>(copy->crowd().minds(*copy->snapshot(), {}));
    static_cast<void>(copy->crowd().record());
    return true;
  } catch (const Unreadable&) {
    return false;
  } catch (const LimitExceeded&) {
    return false;
  }
}

}  // namespace skulk::fuzz

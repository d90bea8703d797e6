#include "server/engine/ai/minds.hpp"

#include "server/engine/ai/behaviour_tree/tick_context.hpp"

namespace skulk {
namespace {

constexpr double kTickSeconds = 0.1;
constexpr std::size_t kMindBytes = 4000;  ///< Without the node states.

/// Forgets the unreachable goals once the level changes, or the agent gets past a wall or a door.
void refresh(Mind& mind, const Agent& agent, const SharedTickContext& shared) {
  const Vec2 position = agent.self.position;
  const Vec2 before = std::exchange(mind.position, position);
  const std::uint64_t level = shared.world.level_change;
  if (std::exchange(mind.level_change, level) != level ||
      (!mind.dead_ends.empty() && agent.nav_context().nav().parted(before, position))) {
    mind.dead_ends.clear();
  }
}

std::vector<Vec2> patrol_places(const AgentSpec& spec) {
  std::vector<Vec2> places = spec.territory;
  for (const Waypoint& waypoint : spec.route) places.push_back(waypoint.position);
  return places;
}

/// Throws Cancelled, with nothing changed.
void tick_or_undo(TickContext& context) {
  thread_local Mind before;  // Keeps its buffers.
  before = context.mind;
  before.tree = nullptr;
  const QueryScheduler::Allowance allowance = context.scheduler.allowance_of(context.agent.handle);
  try {
    tick(context);
  } catch (const Cancelled&) {
    before.tree = context.mind.tree;
    context.mind = std::exchange(before, {});
    context.scheduler.restore(context.agent.handle, allowance);
    throw;
  }
}

void lead(const SharedTickContext& shared, Agent& agent, Mind& mind, const CancelCheck& cancelled) {
  refresh(mind, agent, shared);
  TickContext context(shared, agent, mind, cancelled);
  tick_or_undo(context);
  for (CrowdEvent& event : context.events) shared.crowd.report(std::move(event));
  shared.scheduler.dismiss(agent.handle);
  if (mind.search_goal != context.output.order.goal) mind.search_goal.reset();
  shared.crowd.apply_order(agent, context.output.order);
  mind.look_degrees = context.output.look_degrees;
}

std::vector<std::string> branch_of(const Mind& mind) {
  std::vector<std::string> labels;
  const std::vector<Tree::Node>& nodes = mind.tree->nodes;
  for (std::size_t index = 0, end = nodes.size(); index < end;) {
    if (!mind.progress[index].running) {
      index = nodes[index].end;
      continue;
    }
    labels.push_back(nodes[index].label);
    end = nodes[index++].end;
  }
  return labels;
}

}  // namespace

void Minds::apply(const CrowdChanges& changes, const AgentPool& pool) {
  perception_.apply(changes, pool);
  if (changes.clear) {
    library_ = {};
    minds_.clear();
    scheduler_ = {};
    nodes_ = signal_nodes_ = 0;
  }
  for (const TreeSpec& tree : changes.set_trees) library_.set(tree);
  for (const std::string& id : changes.remove_trees) library_.remove(id);
  for (const AgentSpec& spec : changes.set_agents) {
    if (spec.tree.empty()) continue;
    Mind& mind = minds_[pool.handle_of(spec.id)];
    mind.dead_ends.clear();
    if (mind.patrol_points != patrol_places(spec)) mind.tree = nullptr;
  }
  if (changes.set_trees.empty() && changes.remove_trees.empty() && changes.remove.empty() &&
      changes.set_agents.empty() && changes.set_bodies.empty()) {
    return;
  }
  std::erase_if(minds_, [&](const auto& entry) {
    const Agent* agent = pool.agent(entry.first);
    return agent == nullptr || !agent->has_tree();
  });
  nodes_ = signal_nodes_ = 0;
  for (auto& [handle, mind] : minds_) {
    const AgentSpec& spec = *pool.agent(handle)->spec;
    const std::shared_ptr<const Tree> tree = library_.expanded(spec.tree);
    nodes_ += tree->nodes.size();
    signal_nodes_ += tree->signal_nodes;
    if (mind.tree == tree && mind.id == spec.id) continue;
    mind = {.id = spec.id, .tree = tree, .draws = mind.draws, .patrol_points = patrol_places(spec)};
    mind.progress.resize(tree->nodes.size());
  }
}

void Minds::think(Crowd& crowd, const Substep& substep, const LevelView& world,
                  const CancelCheck& cancelled) {
  if (!ticking_) {
    perception_.keep(crowd, substep, world, cancelled);
    now_ += substep.seconds;
    scheduler_.refill(substep.budget.questions());
    ticking_ = true;
  }
  const SharedTickContext shared{crowd, substep, world, perception_, minds_, now_, scheduler_};
  for (auto& [handle, mind] : minds_) {
    if (mind.next_tick > now_ + substep.seconds / 2) continue;
    throw_if_cancelled(cancelled);
    Agent& agent = *crowd.agent(handle, mind.slot);
    mind.slot = agent.self.slot;
    if (agent.nav_group->now && agent.self.motion != MotionState::kAbsent)
      lead(shared, agent, mind, cancelled);
    // All trees tick in their first substep. Later ticks are staggered, to spread the load.
    const double stagger = mind.next_tick == 0 ? (handle % 3) / 3.0 : 0;
    mind.next_tick = now_ + kTickSeconds * (1 - stagger);
  }
  ticking_ = false;
  turn_eyes(crowd, substep.seconds);
}

void Minds::turn_eyes(Crowd& crowd, double seconds) const {
  for (const Handle handle : perception_.sighted()) {
    Agent& agent = *crowd.agent(handle);
    const auto mind = minds_.find(handle);
    std::optional<double> wanted = mind != minds_.end() ? mind->second.look_degrees : std::nullopt;
    if (!wanted && length(agent.self.velocity) > agent.cruise_speed() / 4) {
      wanted = degrees_of(agent.self.velocity);
    }
    if (!wanted) continue;
    const double most = agent.spec->eyes->turn_degrees_per_second * seconds;
    const double turn = std::clamp(std::remainder(*wanted - agent.gaze_degrees, 360), -most, most);
    agent.gaze_degrees = std::remainder(agent.gaze_degrees + turn, 360);
  }
}

std::size_t Minds::bytes_for(const CrowdChanges& changes, const AgentPool& pool,
                             std::size_t most_nodes) const {
  std::map<std::string_view, std::size_t> sizes;
  const auto growth = [&](const std::string& tree, std::size_t held) {
    const auto [size, is_new] = sizes.try_emplace(tree);
    if (is_new) size->second = library_.count_nodes(tree, changes.set_trees, most_nodes);
    return sizeof(NodeState) * (size->second - std::min(size->second, held));
  };
  std::size_t bytes = 0;
  for (const AgentSpec& spec : changes.set_agents) {
    if (spec.tree.empty()) continue;
    const auto known = minds_.find(pool.handle_of(spec.id));
    bytes += known == minds_.end() ? kMindBytes + growth(spec.tree, 0)
                                   : growth(spec.tree, known->second.progress.size());
  }
  if (changes.set_trees.empty()) return bytes;
  for (const auto& [handle, mind] : minds_) {
    bytes += growth(pool.agent(handle)->spec->tree, mind.progress.size());
  }
  return bytes;
}

std::size_t Minds::bytes() const { return minds_.size() * kMindBytes + nodes_ * sizeof(NodeState); }

std::size_t Minds::most_events(double seconds, std::size_t members, const Views& views) const {
  // A tree that finishes starts again in the same tick.
  const double signals = 2.0 * signal_nodes_ * (std::floor(seconds / kTickSeconds) + 1);
  const auto is_watcher = [&](const auto& view) {
    return perception_.teams().contains(view->observer().team);
  };
  const std::size_t watchers =
      std::max<std::size_t>(perception_.sighted().size(), std::ranges::count_if(views, is_watcher));
  // In a dense crowd, each contact changes at once, and then about twice a second.
  const double contacts = watchers * std::min(members, Awareness::kMostContacts);
  return static_cast<std::size_t>(signals + contacts * (1 + 2 * seconds));
}

void Minds::record(CrowdChanges& changes) const {
  changes.set_trees = library_.record();
  for (const auto& [id, team_state] : perception_.teams())
    changes.set_teams.push_back(team_state.spec);
}

MindReport Minds::report(const std::string& id, const AgentPool& pool) const {
  MindReport report{id, pool.handle_of(id)};
  const auto sensor = perception_.sensors().find(id);
  if (sensor != perception_.sensors().end() && sensor->second.handle == report.handle) {
    std::vector<Contact> contacts = sensor->second.awareness.contacts();
    std::ranges::stable_sort(contacts, matters_more);
    report.alertness = sensor->second.awareness.alertness();
    for (const Contact& contact : contacts) {
      report.contacts.push_back(
          {contact.enemy_id, contact.alertness, contact.awareness, contact.place, contact.unseen});
    }
  }
  report.detected = perception_.is_detected(report.handle);
  if (const auto mind = minds_.find(report.handle); mind != minds_.end()) {
    report.branch = branch_of(mind->second);
  }
  return report;
}

}  // namespace skulk

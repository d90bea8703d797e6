// How the state of perception and behaviour trees is saved and loaded.

#include "server/engine/crowd/spec/serialize.hpp"

#include "server/engine/ai/minds.hpp"

namespace skulk {

void serialize(Archive& archive, Contact& contact) {
  archive.choice(contact.alertness, Alertness::kAlert);
  archive(contact.enemy, contact.enemy_id, contact.awareness, contact.place, contact.velocity,
          contact.radius, contact.unseen, contact.away);
  archive.check(contact.awareness >= 0 && contact.awareness <= 1 && contact.unseen >= 0,
                "a contact");
}

void Awareness::serialize(Archive& archive) {
  archive(contacts_);
  archive.check(std::ranges::is_sorted(contacts_, {}, &Contact::enemy), "a contact");
  serialize_map(
      archive, catches_, [&](Catch& caught) { archive(caught.place, caught.leash); }, Catch());
}

void OccupancyMap::serialize(Archive& archive) {
  archive.raw(std::span(probabilities_));
  archive.raw(std::span(totals_));
  archive(owed_, owed_diagonal_);
  if (!archive.loading()) return;
  const auto is_probability = [](float fraction) { return fraction >= 0 && fraction <= 2; };
  const auto are_probabilities = [&](const auto& all) {
    return std::ranges::all_of(all, is_probability);
  };
  archive.check(
      are_probabilities(totals_) && std::ranges::all_of(probabilities_, are_probabilities),
      "a probability");
}

void TeamKnowledge::serialize(Archive& archive, std::optional<TeamKnowledge>& knowledge,
                              const ProbabilityMapSpec& spec) {
  LevelStatePtr level_state = knowledge ? knowledge->level_state_ : nullptr;
  archive(level_state);
  if (!level_state) return;
  if (archive.loading()) knowledge.emplace(LevelView(level_state, 0, Views()), spec, CancelCheck());

  const int cells = knowledge->occupancy_grid_.grid().size();
  archive(knowledge->enemies_, knowledge->untracked_);
  serialize_map(
      archive, knowledge->in_sight_,
      [&](Sighting& sighting) {
        archive(sighting.cell, sighting.velocity, sighting.reach);
        archive.check(!sighting.cell || (*sighting.cell >= 0 && *sighting.cell < cells), "a cell");
      },
      Sighting());
  const Trail blank{archive.loading() ? knowledge->untracked_ : OccupancyMap()};
  serialize_map(
      archive, knowledge->trails_,
      [&](Trail& trail) {
        archive.check(knowledge->trails_.size() <= kMostMaps, "the number of probability maps");
        archive(trail.occupancy, trail.age);
      },
      blank);
}

void PerceptionSystem::serialize(Archive& archive, const AgentPool& pool) {
  archive(detected_, news_, since_look_, looks_, belief_change_);
  archive.check(since_look_ >= 0 && since_look_ < 1, "the time since a look");
  for (auto& [id, team] : teams_) {
    if (!team.spec.probability_map) continue;
    TeamKnowledge::serialize(archive, team.knowledge, *team.spec.probability_map);
    archive(team.phantoms, team.stale_seconds);
    archive.check(team.stale_seconds >= 0, "the age of a probability map");
    if (archive.loading()) std::ranges::for_each(team.phantoms, validate_phantom);
  }
  serialize_map(archive, sensors_, [&](SightSensor& sensor) {
    archive(sensor.handle, sensor.observer, sensor.awareness);
    if (!archive.loading()) return;
    for (const Contact& contact : sensor.awareness.contacts()) {
      archive.check(contact.enemy != 0 && pool.handle_of(contact.enemy_id) == contact.enemy,
                    "a contact");
    }
  });
  for (const auto& [id, sensor] : sensors_) archive.check(id == sensor.observer.id, "a watcher");
}

void QueryScheduler::serialize(Archive& archive) {
  archive(left_, queue_, granted_);
  if (archive.loading()) waiting_ = {queue_.begin(), queue_.end()};
}

void serialize(Archive& archive, Mind& mind) {
  archive(mind.next_tick, mind.draws, mind.look_degrees, mind.position, mind.level_change,
          mind.dead_ends, mind.waypoint, mind.searched, mind.search_goal);
  for (std::size_t index = 0; index < mind.progress.size(); ++index) {
    NodeState& state = mind.progress[index];
    archive(state.running, state.ready_at);
    if (!state.running) continue;  // The other fields are reset when the node starts.
    archive(state.since, state.place, state.done, state.count, state.stage);
    const Tree::Node& node = mind.tree->nodes[index];
    if (std::holds_alternative<node::Composite>(node.kind) ||
        std::holds_alternative<node::Stochastic>(node.kind)) {
      archive.check(state.stage > index && state.stage < node.end, "a tree's running node");
    }
  }
}

void Minds::serialize(Archive& archive, const AgentPool& pool) {
  archive(now_, scheduler_);
  perception_.serialize(archive, pool);
  for (auto& [handle, mind] : minds_) archive(mind);
}

}  // namespace skulk

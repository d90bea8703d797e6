#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "server/engine/ai/perception/awareness.hpp"
#include "server/engine/ai/perception/mind_report.hpp"
#include "server/engine/ai/perception/occupancy_map.hpp"
#include "server/engine/core/work.hpp"

namespace skulk {

class Archive;

/// Where one team thinks its enemies are. The team knows who its enemies are, and their speeds.
class TeamKnowledge {
 public:
  /// At most this many enemies have an occupancy map of their own. The others share one map with
  /// the enemies that have never been seen.
  static constexpr std::size_t kMostMaps = 16;

  /// What the team's watchers have seen in one look.
  struct Survey {
    std::vector<Handle> enemies;  ///< All the team's enemies, sorted by handle.
    std::vector<const AgentProxy*> spotted;
    std::vector<std::shared_ptr<const View>> views;
  };

  TeamKnowledge(const LevelView& world, ProbabilityMapSpec spec, const CancelCheck& cancelled);

  /// Updates the maps. `seconds` is the time since the last survey. Large maps spread more slowly,
  /// to stay near `budget`. Returns the work done. Throws Cancelled. The same call must then be
  /// made again, and goes on where it stopped.
  WorkUnits take(const Survey& survey, double seconds, const LevelView& world,
                 const AgentPool& pool, WorkUnits budget, const CancelCheck& cancelled);
  /// The work of the constructor.
  [[nodiscard]] WorkUnits grid_work() const { return WorkUnits{2} * occupancy_grid_.grid().size(); }

  [[nodiscard]] const OccupancyGrid& occupancy_grid() const { return occupancy_grid_; }
  [[nodiscard]] bool sees(Handle enemy) const { return in_sight_.contains(enemy); }
  /// For each cell, the sum of these enemies' probabilities.
  [[nodiscard]] std::vector<float> probabilities(std::span<const Handle> enemies) const;
  /// The enemies of the last survey.
  [[nodiscard]] const std::vector<Handle>& enemies() const { return enemies_; }

  /// Stand-in observers for the enemies that the team does not see. Their V approximates the
  /// expected V of those enemies.
  [[nodiscard]] std::vector<Observer> phantoms(const AgentPool& pool, Vec2 origin) const;

  /// `knowledge` may be unset. A loader builds the grid from `spec`.
  static void serialize(Archive& archive, std::optional<TeamKnowledge>& knowledge,
                        const ProbabilityMapSpec& spec);

 private:
  struct Sighting {
    std::optional<int> cell;
    Vec2 velocity;
    double reach = 0;  ///< From link_reach().
  };
  struct Trail {
    OccupancyMap occupancy;
    double age = 0;  ///< Seconds since the enemy was lost.
  };

  /// What is left to do for a survey whose sightings have been noted.
  struct Update {
    std::vector<int> empty;  ///< The cells in sight.
    bool new_level = false;
    std::map<Handle, Sighting> lost;  ///< The enemies that have left sight, and have no trail yet.
    std::size_t trails_done = 0;
    WorkUnits strides = 0;
  };

  /// Throws Cancelled, with nothing changed.
  [[nodiscard]] Update begin_update(const Survey& survey, const LevelView& world,
                                    const AgentPool& pool, const CancelCheck& cancelled);
  void refit(OccupancyGrid occupancy_grid);
  void lose(Handle enemy, const Sighting& last);
  [[nodiscard]] double speed_of(Handle enemy, const LevelView& world, const AgentPool& pool) const;
  [[nodiscard]] bool is_tracked(Handle enemy) const {
    return sees(enemy) || trails_.contains(enemy);
  }

  ProbabilityMapSpec spec_;
  LevelStatePtr level_state_;  ///< The level state that the grid was built from.
  OccupancyGrid occupancy_grid_;
  std::vector<Handle> enemies_;
  std::map<Handle, Sighting> in_sight_;
  std::map<Handle, Trail> trails_;
  OccupancyMap untracked_;
  std::optional<Update> update_;  ///< Set while take() is unfinished.
};

}  // namespace skulk

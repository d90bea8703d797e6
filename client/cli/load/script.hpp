#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "client/cli/load/load_options.hpp"
#include "client/sdk/environment.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk::cli::load {

/// Facts about the level, which all matches share.
struct LevelInfo {
  double size = 0;                ///< The level's diagonal.
  double radius = 0;              ///< The agents' radius, from the scenario's first query.
  std::vector<v1::Point> places;  ///< Reachable points. Not empty.
  std::vector<v1::Path>
      patrol_paths;  ///< Paths between those points, for guards to walk. Not empty.
  std::vector<v1::Door> doors;
};

/// Probes `level`, which holds the scenario. Throws BadInput if there is no room to walk.
[[nodiscard]] LevelInfo survey(const sdk::Environment& level, const v1::Scenario& scenario,
                               const Options& options);

/// The frames of one match. The same seed and match give the same frames.
class Script {
 public:
  Script(const LevelInfo& level_info, const Options& options, std::uint32_t match);

  /// Call with rising frame numbers. If `is_first` on its stream, a frame sets every guard and
  /// agent.
  [[nodiscard]] v1::TickRequest frame(std::uint64_t number, bool is_first);

 private:
  template <class Item>
  const Item& any_of(const std::vector<Item>& items) {
    return items[random_() % items.size()];
  }

  void step_agents(std::uint64_t number, bool is_first, v1::TickRequest& frame);
  void change_level(v1::LevelChanges& changes);

  const LevelInfo& level_info_;
  const Options& options_;
  std::mt19937 random_;
  std::vector<const v1::Path*> patrol_paths_;  ///< One for each guard.
  std::vector<v1::Door> doors_;
  double next_change_at_;  ///< Seconds into the match.
  std::uint64_t changes_ = 0;
};

}  // namespace skulk::cli::load

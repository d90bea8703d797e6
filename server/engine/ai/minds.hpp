#pragma once

#include <map>

#include "server/engine/ai/behaviour_tree/mind.hpp"
#include "server/engine/ai/behaviour_tree/query_scheduler.hpp"
#include "server/engine/ai/perception/perception_system.hpp"

namespace skulk {

class Archive;

/// The perception and the behaviour trees of one crowd, in the level's local frame.
class Minds {
 public:
  /// Call after the crowd has applied the same changes.
  void apply(const CrowdChanges& changes, const AgentPool& pool);
  /// Call before each substep. Updates perception, ticks the trees that are due, and turns eyes.
  /// Throws Cancelled, and must then be called again for the same substep.
  void think(Crowd& crowd, const Substep& substep, const LevelView& world,
             const CancelCheck& cancelled);

  /// Estimates the extra memory that `changes` would need. The changes need not be valid, and no
  /// tree counts for more than `most_nodes`.
  [[nodiscard]] std::size_t bytes_for(const CrowdChanges& changes, const AgentPool& pool,
                                      std::size_t most_nodes) const;
  /// The same estimate for the present trees.
  [[nodiscard]] std::size_t bytes() const;

  /// About the most events that the trees' signals and the watchers can raise in this time, in a
  /// crowd of so many members.
  [[nodiscard]] std::size_t most_events(double seconds, std::size_t members,
                                        const Views& views) const;
  /// Adds the specs of the trees and the teams to `changes`.
  void record(CrowdChanges& changes) const;
  /// The AI state of the agent or body with this id, or else of the observer.
  [[nodiscard]] MindReport report(const std::string& id, const AgentPool& pool) const;

  [[nodiscard]] const TreeLibrary& library() const { return library_; }
  [[nodiscard]] const PerceptionSystem& perception() const { return perception_; }

  /// Saves or loads all but the specs. A loader applies the specs first.
  void serialize(Archive& archive, const AgentPool& pool);

 private:
  void turn_eyes(Crowd& crowd, double seconds) const;

  TreeLibrary library_;
  PerceptionSystem perception_;
  std::map<Handle, Mind> minds_;
  double now_ = 0;
  bool ticking_ = false;                      ///< The substep's ticks have begun.
  std::size_t nodes_ = 0, signal_nodes_ = 0;  ///< In all agents' trees.
  QueryScheduler scheduler_;
};

}  // namespace skulk

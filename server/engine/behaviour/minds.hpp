#pragma once

#include <map>

#include "server/engine/behaviour/counsel.hpp"
#include "server/engine/behaviour/mind.hpp"
#include "server/engine/behaviour/vigil.hpp"

namespace skulk {

/// All that a crowd's members perceive and decide, in a level's local frame.
class Minds {
 public:
  /// Takes changes that the crowd has just taken.
  void apply(const CrowdChanges& changes, const Roll& roll);
  /// Before each moment: watchers look, trees are ticked, and eyes turn, each if that is due.
  void think(Crowd& crowd, const Moment& moment, const Sightlines& world);

  /// About how much more memory minds take after changes that have not been checked yet. No tree
  /// counts for more than `most_nodes`.
  [[nodiscard]] std::size_t bytes_for(const CrowdChanges& changes, const Roll& roll,
                                      std::size_t most_nodes) const;

  /// Adds the trees and the teams.
  void record(CrowdChanges& changes) const;
  /// Of a member, or else of an observer.
  [[nodiscard]] MindReport report(const std::string& id, const Roll& roll) const;

  [[nodiscard]] const Forest& forest() const { return forest_; }
  [[nodiscard]] const Vigil& vigil() const { return vigil_; }

 private:
  void turn_eyes(Crowd& crowd, double seconds) const;

  Forest forest_;
  Vigil vigil_;
  std::map<Handle, Mind> minds_;
  double now_ = 0;
  Counsel counsel_;
};

}  // namespace skulk

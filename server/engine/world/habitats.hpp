#pragma once

#include <map>
#include <memory>

#include "server/engine/behaviour/vigil.hpp"
#include "server/engine/world/snapshot.hpp"

namespace skulk {

/// Makes of a snapshot what each kind of agent in one crowd meets.
class Habitats {
 public:
  /// Both must outlive it.
  Habitats(const Crowd& crowd, const Vigil& vigil) : crowd_(crowd), vigil_(vigil) {}

  /// Good for as long as the snapshot is.
  [[nodiscard]] Surroundings in(const Snapshot& snapshot);

 private:
  [[nodiscard]] Prospect prospect_of(const Snapshot& snapshot, const NicheKey& key);

  const Crowd& crowd_;
  const Vigil& vigil_;
  std::map<NicheKey, std::weak_ptr<const Shading>> imagined_;  ///< The last of each.
};

}  // namespace skulk

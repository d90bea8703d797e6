#pragma once

#include <span>

#include "server/engine/level/sight.hpp"
#include "server/engine/nav/features/overlay.hpp"
#include "server/engine/visibility/body_view.hpp"

namespace skulk {

/// The occluders for one stance: the doors that are not open, and the walls other than screens.
class LevelOccluders final : public Occluders {
 public:
  enum class Walled {
    kNo,        ///< For a body whose whole sight disc stays clear of the walls.
    kSolid,     ///< For a sight disc that may reach past a wall.
    kPassable,  ///< For a body that may pass over a wall.
  };

  /// `sight` and `overlay` must outlive this object.
  LevelOccluders(const Sight& sight, const Overlay& overlay, Walled walled)
      : sight_(sight), overlay_(overlay), walled_(walled) {}

  void gather(const Segment& line, double reach, Walls& found) const override;
  [[nodiscard]] bool has_walls() const override { return walled_ != Walled::kNo; }
  [[nodiscard]] bool passable_in(const Box& box) const override;

 private:
  /// Valid until the thread's next call.
  [[nodiscard]] const Overlay::Lines& shut_doors_in(const Box& box) const;

  const Sight& sight_;
  const Overlay& overlay_;
  Walled walled_;
};

}  // namespace skulk

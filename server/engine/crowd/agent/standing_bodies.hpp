#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "server/engine/crowd/agent/agent_nav_context.hpp"
#include "server/engine/crowd/agent/moved_body.hpp"

namespace skulk {

class Archive;

/// The bodies that stand still. Paths and fields treat them as excluded zones.
class StandingBodies {
 public:
  struct Shape {
    Ring outline;
    Layer layer = Layer::kGround;
    Team team = 0;

    friend bool operator==(const Shape&, const Shape&) = default;
  };

  /// Call before each step of `seconds`. Checks the bodies a few times a second.
  void update(std::span<const MovedBody> bodies, double seconds);

  [[nodiscard]] const std::vector<Shape>& shapes() const { return shapes_; }
  /// Counts the changes to the shapes.
  [[nodiscard]] std::uint64_t change() const { return change_; }

  /// A copy of `nav_context` with the bodies that block `layer` as barriers. Null if no body does.
  [[nodiscard]] NavContextPtr added_to(const AgentNavContext& nav_context, Layer layer,
                                       std::uint64_t level_change);

  void serialize(Archive& archive);

 private:
  std::vector<Shape> shapes_;
  std::uint64_t change_ = 0;
  double until_look_ = 0;           ///< Seconds until the next check.
  std::uint64_t level_change_ = 0;  ///< The level change that the overlays were built for.
  std::map<Layer, std::shared_ptr<const Overlay>> overlays_;
};

}  // namespace skulk

#pragma once

#include <optional>

#include "server/engine/crowd/agent/agent_proxy.hpp"
#include "server/engine/crowd/spec/changes.hpp"

namespace skulk {

class Archive;

/// A body's shape as seen from a disc. Directions are unit vectors.
struct Silhouette {
  Vec2 normal;       ///< The body's surface normal at the point nearest to the disc.
  double gap = 0;    ///< Below 0 if the body and the disc overlap.
  Vec2 left, right;  ///< The directions in which the disc would just miss the body.

  /// Whether a disc with this velocity, relative to the body, would hit the body within `seconds`.
  [[nodiscard]] bool hit_by(Vec2 velocity, double seconds) const {
    return cross(right, velocity) > 0 && cross(velocity, left) > 0 &&
           -dot(velocity, normal) * seconds > gap;
  }
};

/// A disc or a box that is moved by the game, or by a patrol.
class MovedBody {
 public:
  /// The body's radius is raised to at least `least_radius`.
  MovedBody(BodySpec spec, double least_radius, double time);

  /// The spec has the body's current pose.
  [[nodiscard]] const BodySpec& spec() const { return spec_; }
  [[nodiscard]] Vec2 velocity() const { return velocity_; }
  /// Whether the body has kept its pose for a while.
  [[nodiscard]] bool stands() const { return still_seconds_ >= kSettleSeconds; }
  /// The body's outline at its resting pose.
  [[nodiscard]] Ring outline() const;
  [[nodiscard]] AgentProxy proxy(std::uint32_t slot) const;
  [[nodiscard]] Silhouette silhouette(Vec2 center, double radius) const;

  /// Call when this body replaces `before`. Keeps the last position and the time at rest.
  void succeed(const MovedBody& before) {
    last_position_ = before.last_position_;
    rest_ = before.rest_;
    still_seconds_ = before.still_seconds_;
  }
  /// Call when the clock has been set. A patrolling body teleports, and gains no velocity.
  void jump_to(double time);
  /// Moves the body, and ends its patrol.
  void place(const Placement& placement);
  /// Begins a step of `seconds`, and sets the body's velocity for that step.
  void begin_step(double seconds);
  /// Moves the body along its patrol, for a substep of `seconds` that ends at `time`.
  void advance(double time, double seconds);

  void serialize(Archive& archive);

 private:
  static constexpr double kSettleSeconds = 0.4;

  /// Zero if the body has teleported.
  [[nodiscard]] Vec2 velocity_from(Vec2 start, double seconds) const;
  void take_pose(double time);

  BodySpec spec_;
  double radius_;
  Vec2 last_position_;  ///< At the last step.
  Vec2 velocity_;
  std::optional<Vec2> told_velocity_;
  Keyframe rest_;  ///< The resting pose, which ignores jitter.
  double still_seconds_ = 0;
};

}  // namespace skulk

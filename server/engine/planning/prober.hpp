#pragma once

#include "server/engine/planning/probe.hpp"
#include "server/engine/planning/scene.hpp"

namespace skulk {

/// Answers valid questions about movement, for a body of one radius, in the scene's frame.
class Prober {
 public:
  Prober(const Scene& scene, double radius, const CancelCheck& cancelled)
      : scene_(scene), radius_(radius), cancelled_(cancelled) {}

  [[nodiscard]] PlaceAnswer answer(const ask::NearestFree& question) const;
  [[nodiscard]] ClearanceAnswer answer(const ask::Clearance& question) const;
  [[nodiscard]] RayAnswer answer(const ask::MoveRay& question) const;
  [[nodiscard]] bool answer(const ask::Reachable& question) const;
  [[nodiscard]] PlaceAnswer answer(const ask::RandomPoint& question) const;
  [[nodiscard]] PathCheckAnswer answer(const ask::CheckPath& question) const;

 private:
  /// A move that gets nowhere, as the body does not fit at its start.
  [[nodiscard]] RayAnswer stuck_at(Vec2 point) const;
  /// Whether the body can take a link from one point to the other.
  [[nodiscard]] bool leads(const std::string& link_id, Vec2 from, Vec2 to) const;

  const Scene& scene_;
  const Ground& ground_ = scene_.ground;
  double radius_;
  Traveller traveller_{scene_.corridors.body(radius_)};
  const CancelCheck& cancelled_;
};

}  // namespace skulk

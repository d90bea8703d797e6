#include "server/engine/crowd/agent/moved_body.hpp"

#include <utility>

#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/disc.hpp"

namespace skulk {
namespace {

constexpr double kJumpRadii = 8;
constexpr double kJitterRadii = 1.0 / 64;

/// The direction of the tangent from the origin to a disc's left (`hand` 1) or right (-1).
Vec2 tangent_to(Vec2 center, double radius, double hand) {
  const double sine = std::min(radius / length(center), 1.0);
  return rotated(unit(center), {std::sqrt(1 - squared(sine)), hand * sine});
}

/// The silhouette from `point` of a box from `-half` to `half`, grown by `radius`.
Silhouette silhouette_of_box(Vec2 half, double radius, Vec2 point) {
  const Vec2 out = point - Box{-half, half}.nearest(point);
  Silhouette seen{unit(out), length(out) - radius};
  if (out == Vec2{}) {
    const Vec2 depth = half - Vec2{std::abs(point.x), std::abs(point.y)};
    seen.normal = depth.x < depth.y ? Vec2{std::copysign(1.0, point.x), 0}
                                    : Vec2{0, std::copysign(1.0, point.y)};
    seen.gap = -std::min(depth.x, depth.y) - radius;
  }
  if (seen.gap <= 0) return {seen.normal, seen.gap, -left_of(seen.normal), left_of(seen.normal)};
  seen.left = seen.right = -seen.normal;
  for (const Vec2 corner : {half, -half, Vec2{half.x, -half.y}, Vec2{-half.x, half.y}}) {
    // All tangents are within a quarter turn of the direction to the nearest point.
    const Vec2 left = tangent_to(corner - point, radius, 1);
    const Vec2 right = tangent_to(corner - point, radius, -1);
    if (cross(left, seen.normal) > cross(seen.left, seen.normal)) seen.left = left;
    if (cross(right, seen.normal) < cross(seen.right, seen.normal)) seen.right = right;
  }
  return seen;
}

}  // namespace

MovedBody::MovedBody(BodySpec spec, double least_radius, double time)
    : spec_(std::move(spec)),
      radius_(std::max(spec_.size ? length(*spec_.size) / 2 : spec_.radius, least_radius)) {
  if (spec_.patrol) take_pose(time);
  last_position_ = spec_.position;
  rest_ = {0, spec_.position, spec_.heading_degrees};
}

Ring MovedBody::outline() const {
  // Slightly smaller than the body, so an agent that touches the body is clear of the outline.
  if (!spec_.size) return outline_of_disc(rest_.position, 0.995 * radius_);
  const Vec2 half = *spec_.size / 2;
  const Vec2 turn = direction(radians(rest_.heading_degrees));
  Ring ring{half, {-half.x, half.y}, -half, {half.x, -half.y}};
  for (Vec2& corner : ring) corner = rest_.position + rotated(corner, turn);
  return ring;
}

AgentProxy MovedBody::proxy(std::uint32_t slot) const {
  return {spec_.position, velocity_,   velocity_,         {}, radius_, 0, team_named(spec_.team),
          slot,           spec_.layer, MotionState::kBody};
}

Silhouette MovedBody::silhouette(Vec2 center, double radius) const {
  if (!spec_.size) return silhouette_of_box({}, radius + radius_, center - spec_.position);
  const Vec2 turn = direction(radians(spec_.heading_degrees));
  const Silhouette seen = silhouette_of_box(*spec_.size / 2, radius,
                                            rotated(center - spec_.position, {turn.x, -turn.y}));
  return {rotated(seen.normal, turn), seen.gap, rotated(seen.left, turn),
          rotated(seen.right, turn)};
}

void MovedBody::jump_to(double time) {
  if (!spec_.patrol) return;
  take_pose(time);
  last_position_ = spec_.position;
}

void MovedBody::place(const Placement& placement) {
  spec_.patrol.reset();
  spec_.position = placement.position;
  spec_.heading_degrees = placement.heading_degrees.value_or(spec_.heading_degrees);
  told_velocity_ = placement.velocity;
}

void MovedBody::begin_step(double seconds) {
  velocity_ = std::exchange(told_velocity_, {}).value_or(velocity_from(last_position_, seconds));
  last_position_ = spec_.position;
  const double turn = spec_.size ? radians(spec_.heading_degrees - rest_.heading_degrees) : 0;
  still_seconds_ += seconds;
  if (distance(spec_.position, rest_.position) + std::abs(turn) * radius_ >
      kJitterRadii * radius_) {
    rest_ = {0, spec_.position, spec_.heading_degrees};
    still_seconds_ = 0;
  }
}

void MovedBody::advance(double time, double seconds) {
  if (!spec_.patrol) return;
  take_pose(time);
  // A loop may end in a teleport, so take the shorter of the previous move and the next.
  const Vec2 before = spec_.position - spec_.patrol->pose_at(time - seconds).position;
  const Vec2 after = spec_.patrol->pose_at(time + seconds).position - spec_.position;
  velocity_ = (squared(before) < squared(after) ? before : after) / seconds;
  last_position_ = spec_.position;
}

Vec2 MovedBody::velocity_from(Vec2 start, double seconds) const {
  const bool jumped = distance(start, spec_.position) > kJumpRadii * radius_;
  return jumped ? Vec2{} : (spec_.position - start) / seconds;
}

void MovedBody::take_pose(double time) {
  const Keyframe pose = spec_.patrol->pose_at(time);
  spec_.position = pose.position;
  spec_.heading_degrees = pose.heading_degrees;
}

}  // namespace skulk

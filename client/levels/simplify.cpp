#include "client/levels/simplify.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "client/levels/shapes/messages.hpp"
#include "client/levels/shapes/rings.hpp"
#include "client/levels/shapes/thinning.hpp"
#include "server/engine/geometry/disc.hpp"

namespace skulk::levels {
namespace {

bool is_plain(const v1::Obstacle& obstacle) {
  return !obstacle.outline().empty() && to_vec(obstacle.position()) == Vec2{} &&
         obstacle.heading_degrees() == 0;
}

Ring ring_of(const v1::Box& box) { return ring_round({to_vec(box.min()), to_vec(box.max())}); }

/// An obstacle's rings in the world's frame.
std::vector<Ring> placed_rings(const v1::Obstacle& obstacle) {
  std::vector<Ring> rings{to_ring(obstacle.outline())};
  for (const v1::Ring& hole : obstacle.holes()) rings.push_back(to_ring(hole.points()));
  if (obstacle.has_box()) rings.push_back(ring_of(obstacle.box()));
  if (obstacle.has_disc()) {
    rings.push_back(outline_of_disc(to_vec(obstacle.disc().center()), obstacle.disc().radius()));
  }
  const Vec2 turn = direction(radians(obstacle.heading_degrees()));
  for (Ring& ring : rings) {
    for (Vec2& point : ring) point = to_vec(obstacle.position()) + rotated(point, turn);
  }
  return rings;
}

/// Adds every position in a message to `fixed`.
void add_places(const google::protobuf::Message& message, std::vector<Ring>& fixed) {
  if (const auto* point = dynamic_cast<const v1::Point*>(&message)) {
    fixed.push_back({to_vec(*point)});
    return;
  }
  const google::protobuf::Reflection& fields = *message.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> given;
  fields.ListFields(message, &given);
  for (const google::protobuf::FieldDescriptor* field : given) {
    if (field->message_type() == nullptr || field->name() == "velocity" ||
        field->name() == "size") {
      continue;
    }
    if (!field->is_repeated()) {
      add_places(fields.GetMessage(message, field), fixed);
      continue;
    }
    for (int i = 0; i < fields.FieldSize(message, field); ++i) {
      add_places(fields.GetRepeatedMessage(message, field, i), fixed);
    }
  }
}

/// Everything other than obstacles that no wall may sweep over.
std::vector<Ring> landmarks_of(const v1::Scenario& scenario) {
  const v1::Environment& level = scenario.environment();
  std::vector<Ring> fixed{ring_of(level.bounds())};
  const auto mark = [&](const v1::Point& point) { fixed.push_back({to_vec(point)}); };
  for (const v1::Door& door : level.doors()) {
    fixed.push_back({to_vec(door.from()), to_vec(door.to())});
  }
  for (const v1::Link& link : level.links()) {
    mark(link.from());
    mark(link.to());
  }
  for (const v1::Observer& observer : scenario.observers()) add_places(observer, fixed);
  for (const v1::PathQuery& query : scenario.queries()) {
    mark(query.start());
    mark(query.goal());
    for (const v1::Point& goal : query.other_goals()) mark(goal);
  }
  for (const v1::TacticalQuery& query : scenario.tactics()) {
    mark(query.start());
    if (query.has_vantage()) mark(query.vantage().target());
    if (query.has_alternatives()) mark(query.alternatives().goal());
    for (const auto* threats : {&query.hide().threats(), &query.flee().threats()}) {
      for (const v1::Threat& threat : *threats) mark(threat.position());
    }
  }
  for (const v1::Agent& agent : scenario.agents()) add_places(agent, fixed);
  for (const v1::Body& body : scenario.bodies()) add_places(body, fixed);
  for (const v1::Field& field : scenario.fields()) add_places(field, fixed);
  for (const v1::Tree& tree : scenario.trees()) add_places(tree, fixed);
  return fixed;
}

/// A level with other rings is left alone, for the service to refuse with the field's name.
bool is_finite(const Ring& ring) {
  return std::ranges::all_of(ring, [](Vec2 point) { return std::isfinite(squared(point)); });
}

}  // namespace

void simplify_obstacles(v1::Scenario& scenario, double tolerance) {
  std::vector<Ring> fixed = landmarks_of(scenario);
  std::vector<Points*> outlines;
  for (v1::Obstacle& obstacle : *scenario.mutable_environment()->mutable_obstacles()) {
    if (is_plain(obstacle)) {
      outlines.push_back(obstacle.mutable_outline());
      for (v1::Ring& hole : *obstacle.mutable_holes()) outlines.push_back(hole.mutable_points());
    } else {
      std::ranges::move(placed_rings(obstacle), std::back_inserter(fixed));
    }
  }
  std::vector<Ring> rings(outlines.size());
  std::ranges::transform(outlines, rings.begin(), [](Points* ring) { return to_ring(*ring); });
  if (!std::ranges::all_of(rings, is_finite) || !std::ranges::all_of(fixed, is_finite)) return;

  thin_out(rings, fixed, tolerance);
  for (std::size_t i = 0; i < rings.size(); ++i) *outlines[i] = to_message(rings[i]);
}

}  // namespace skulk::levels

#include "client/viewer/sketch/cast.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "client/viewer/sketch/shapes.hpp"

namespace skulk::viewer {
namespace {

/// Below this share of its top speed, an agent's velocity says little of where it faces.
constexpr double kRestingPace = 0.05;

}  // namespace

double Figure::radius() const {
  if (agent != nullptr) return agent->radius();
  return body->has_size() ? length(to_vec(body->size())) / 2 : body->radius();
}

Cast::Cast(std::shared_ptr<const v1::CrowdChanges> crowd, const v1::CrowdState& state,
           const Cast& before)
    : crowd_(std::move(crowd)) {
  std::unordered_map<std::uint32_t, Figure> members;
  for (const v1::Agent& agent : crowd_->set_agents()) members[agent.handle()].agent = &agent;
  for (const v1::Body& body : crowd_->set_bodies()) members[body.handle()].body = &body;

  for (int i = 0; i < state.handles_size(); ++i) {
    const auto member = members.find(state.handles(i));
    if (member == members.end()) continue;
    Figure figure = member->second;
    figure.handle = member->first;
    figure.position = {state.positions(2 * i), state.positions(2 * i + 1)};
    figure.status = state.statuses(i);

    const Vec2 velocity{state.velocities(2 * i), state.velocities(2 * i + 1)};
    if (figure.body != nullptr || figure.agent->has_eyes()) {
      const double given = figure.body != nullptr ? figure.body->heading_degrees() : 0;
      figure.facing =
          heading_of(i < state.headings_degrees_size() ? state.headings_degrees(i) : given);
    } else if (length(velocity) > kRestingPace * figure.agent->max_speed()) {
      figure.facing = unit(velocity);
    } else if (const Figure* earlier = before.find(figure.handle)) {
      figure.facing = earlier->facing;
    }
    figures_.push_back(figure);
  }
}

const Figure* Cast::find(std::uint32_t handle) const {
  const auto found = std::ranges::lower_bound(figures_, handle, {}, &Figure::handle);
  return found != figures_.end() && found->handle == handle ? &*found : nullptr;
}

const Figure* Cast::find(const std::string& id) const {
  const auto found = std::ranges::find(figures_, id, &Figure::id);
  return found != figures_.end() ? &*found : nullptr;
}

}  // namespace skulk::viewer

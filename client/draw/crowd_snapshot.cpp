#include "client/draw/crowd_snapshot.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "client/draw/geometry.hpp"

namespace skulk::draw {
namespace {

/// Below this share of its top speed, an agent's velocity says little of where it faces.
constexpr double kRestingPace = 0.05;

}  // namespace

double CrowdMember::radius() const {
  if (agent != nullptr) return agent->radius();
  return body->has_size() ? length(to_vec(body->size())) / 2 : body->radius();
}

Ring CrowdMember::outline() const {
  if (body == nullptr || !body->has_size()) return circle(position, radius());
  const Vec2 half = to_vec(body->size()) / 2;
  Ring corners = ring_of({-half, half});
  for (Vec2& corner : corners) corner = position + rotated(corner, facing);
  return corners;
}

CrowdSnapshot::CrowdSnapshot(std::shared_ptr<const v1::CrowdChanges> specs,
                             const v1::CrowdState& state, const CrowdSnapshot& before)
    : specs_(std::move(specs)) {
  std::unordered_map<std::uint32_t, CrowdMember> by_handle;
  for (const v1::Agent& agent : specs_->set_agents()) {
    by_handle[agent.handle()] = {agent.handle(), &agent, nullptr, team_colour(agent.team())};
  }
  for (const v1::Body& body : specs_->set_bodies()) {
    const Colour colour = body.team().empty() ? kSlate : team_colour(body.team());
    by_handle[body.handle()] = {body.handle(), nullptr, &body, colour};
  }

  for (int i = 0; i < state.handles_size(); ++i) {
    const auto found = by_handle.find(state.handles(i));
    if (found == by_handle.end()) continue;
    CrowdMember member = found->second;
    member.position = {state.positions(2 * i), state.positions(2 * i + 1)};
    member.status = state.statuses(i);

    const Vec2 velocity{state.velocities(2 * i), state.velocities(2 * i + 1)};
    if (member.body != nullptr || member.agent->has_eyes()) {
      const double given = member.body != nullptr ? member.body->heading_degrees() : 0;
      member.facing =
          heading_of(i < state.headings_degrees_size() ? state.headings_degrees(i) : given);
    } else if (length(velocity) > kRestingPace * member.agent->max_speed()) {
      member.facing = unit(velocity);
    } else if (const CrowdMember* earlier = before.find(member.handle)) {
      member.facing = earlier->facing;
    }
    members_.push_back(member);
  }
}

Colour CrowdSnapshot::team_colour(const std::string& team) {
  const std::size_t index = std::ranges::find(teams_, team) - teams_.begin();
  if (index == kTeamColours.size()) return kTeamColours.back();
  if (index == teams_.size()) teams_.push_back(team);
  return kTeamColours[index];
}

const CrowdMember* CrowdSnapshot::find(std::uint32_t handle) const {
  const auto found = std::ranges::lower_bound(members_, handle, {}, &CrowdMember::handle);
  return found != members_.end() && found->handle == handle ? &*found : nullptr;
}

const CrowdMember* CrowdSnapshot::find(const std::string& id) const {
  const auto found = std::ranges::find(members_, id, &CrowdMember::id);
  return found != members_.end() ? &*found : nullptr;
}

}  // namespace skulk::draw

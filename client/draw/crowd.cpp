#include "client/draw/crowd.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

namespace skulk::draw {
namespace {

constexpr double kLegendRadius = 7.5;

/// Adds an icon whose radius is given in radii of the member.
void add_scaled(DisplayList& list, const CrowdMember& member, Icon icon, double min_radius,
                Vec2 facing = {}) {
  const double share = std::exchange(icon.radius, icon.radius * min_radius);
  list.add(Marker{member.position, icon, facing, share * member.radius()});
}

/// From the bottom up, with radii in those of the agent. The last icon shows the facing.
std::vector<Icon> agent_icons(v1::Layer layer, Colour colour) {
  const Icon disc{Symbol::kDisc, 1, colour, kHalo, 0.8};
  switch (layer) {
    case v1::LAYER_AIR:
      return {{Symbol::kDisc, 1, kHalo, faded(colour, 0.6), 0.7}, {Symbol::kDart, 1, colour}};
    case v1::LAYER_HUGE:
      return {disc,
              {Symbol::kDisc, 0.84, kWhite},
              {Symbol::kDisc, 0.7, colour},
              {Symbol::kTriangle, 0.38, kWhite, kClear, 0, 0.7}};
    default:
      return {disc, {Symbol::kTriangle, 0.54, kWhite, kClear, 0, 0.7}};
  }
}

struct StateFrame {
  Icon icon;  ///< With its radius in those of the agent.
  const char* name;
};

std::optional<StateFrame> state_frame(v1::AgentStatus status, const v1::Mind& mind) {
  if (mind.detected()) return StateFrame{{Symbol::kDisc, 1.7, kClear, kSeenRed, 3}, "detected"};
  switch (mind.alertness()) {
    case v1::ALERTNESS_ALERT:
      return StateFrame{{Symbol::kTriangle, 2.6, kClear, kSeenRed, 3}, "alert"};
    case v1::ALERTNESS_SEARCHING:
      return StateFrame{{Symbol::kDiamond, 2.1, kClear, kDoorPurple, 1.8}, "searching"};
    case v1::ALERTNESS_SUSPICIOUS:
      return StateFrame{{Symbol::kTriangle, 2.6, kClear, kSightBrown, 1.2}, "suspicious"};
    default:
      break;
  }
  switch (status) {
    case v1::AGENT_STATUS_ARRIVED:
      return StateFrame{{Symbol::kSquare, 1.2, kClear, kSlate, 1}, "arrived"};
    case v1::AGENT_STATUS_PLANNING:
    case v1::AGENT_STATUS_WAITING:
      return StateFrame{{Symbol::kDisc, 1.5, kClear, kInk, 1}, "waiting"};
    case v1::AGENT_STATUS_ON_LINK:
      return StateFrame{{Symbol::kSquare, 1.4, kClear, kLinkTeal, 2.5}, "on a link"};
    case v1::AGENT_STATUS_STUCK:
    case v1::AGENT_STATUS_UNREACHABLE:
      return StateFrame{{Symbol::kCross, 2, kClear, kInk, 2.5}, "stuck, or no way"};
    default:
      return std::nullopt;
  }
}

AreaStyle body_style(Colour colour) {
  const std::uint32_t tint = pixel_between(kWhite, colour, 0.3) & 0xFFFFFF;
  return {{tint}, {colour, 2}};
}

void add_member_label(DisplayList& list, const CrowdMember& member) {
  if (!list.takes_labels()) return;
  list.add_label({member.id(), member.colour, member.position, member.outline()});
}

}  // namespace

void draw_bodies(DisplayList& list, const CrowdSnapshot& crowd, double min_radius) {
  for (const CrowdMember& member : crowd.members()) {
    if (member.body == nullptr) continue;
    const AreaStyle style = body_style(member.colour);
    if (member.body->has_size()) {
      list.fill({member.outline()}, style);
    } else {
      add_scaled(list, member, {Symbol::kDisc, 1, style.fill, member.colour, style.edge.width},
                 min_radius);
    }
    add_member_label(list, member);
    list.add_legend("body", body_style(kSlate));
  }
}

void draw_agents(DisplayList& list, const CrowdSnapshot& crowd, double min_radius) {
  for (const auto& [layer, name] : {std::pair{v1::LAYER_GROUND, "ground agent"},
                                    {v1::LAYER_HUGE, "huge agent"},
                                    {v1::LAYER_AIR, "air agent"}}) {
    bool any = false;
    for (const CrowdMember& member : crowd.members()) {
      // An unset layer is the ground.
      if (member.agent == nullptr || std::max(member.agent->layer(), v1::LAYER_GROUND) != layer) {
        continue;
      }
      std::vector<Icon> icons = agent_icons(layer, member.colour);
      if (member.facing == Vec2{} && layer != v1::LAYER_AIR) icons.pop_back();
      for (const Icon& icon : icons) add_scaled(list, member, icon, min_radius, member.facing);
      add_member_label(list, member);
      any = true;
    }
    std::vector<Icon> sample = agent_icons(layer, kSlate);
    for (Icon& icon : sample) icon.radius *= kLegendRadius;
    if (any) list.add_legend(name, sample, {1, 0});
  }
}

void draw_agent_states(DisplayList& list, const CrowdSnapshot& crowd,
                       const v1::GetMindsResponse& minds, double min_radius) {
  std::unordered_map<std::uint32_t, const v1::Mind*> mind_of;
  for (const v1::Mind& mind : minds.minds()) mind_of[mind.handle()] = &mind;
  for (const CrowdMember& member : crowd.members()) {
    if (member.agent == nullptr) continue;
    const auto mind = mind_of.find(member.handle);
    std::optional<StateFrame> frame = state_frame(
        member.status, mind != mind_of.end() ? *mind->second : v1::Mind::default_instance());
    if (!frame) continue;
    add_scaled(list, member, frame->icon, min_radius);
    frame->icon.radius = kLegendRadius - frame->icon.edge_width;
    list.add_legend(frame->name, std::array{frame->icon});
  }
}

void draw_agent_goal(DisplayList& list, Vec2 place, Colour colour) {
  Icon icon{Symbol::kDiamond, 4, kHalo, colour, 1.4};
  list.mark(place, icon);
  icon.edge = kInk;
  list.add_legend("agent's goal", std::array{icon});
}

void add_teams_to_legend(DisplayList& list, const CrowdSnapshot& crowd) {
  const std::span<const std::string> teams = crowd.teams();
  if (teams.size() == 1 && teams.front().empty()) return;
  for (std::size_t i = 0; i < teams.size(); ++i) {
    const std::string name = teams[i].empty() ? "no team" : teams[i];
    list.add_legend(i + 1 == kTeamColours.size() ? "other teams" : name,
                    std::array{Icon{Symbol::kSquare, 6, kTeamColours[i]}});
  }
}

}  // namespace skulk::draw

#include "client/viewer/sketch/crowd.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "client/viewer/sketch/shapes.hpp"

namespace skulk::viewer {
namespace {

using namespace palette;

/// Points. An agent that would be smaller is drawn so large.
constexpr double kLeastAgent = 4;

/// Hands out colours in order of first appearance.
class TeamColours {
 public:
  explicit TeamColours(Sketch& sketch) : sketch_(sketch) {}

  Colour of(const std::string& team) {
    const std::size_t index = std::ranges::find(teams_, team) - teams_.begin();
    if (index == kTeamColours.size()) return kTeamColours.back();
    if (index == teams_.size()) {
      teams_.push_back(team);
      const std::string name = teams_.size() == kTeamColours.size() ? "other teams" : team;
      sketch_.explain(Area{.fill = kTeamColours[index], .name = name});
    }
    return kTeamColours[index];
  }

 private:
  Sketch& sketch_;
  std::vector<std::string> teams_;
};

/// Its radius is in those of the agent.
std::optional<Glyph> frame_of(v1::AgentStatus status, const v1::Mind& mind) {
  if (mind.detected()) return Glyph{Shape::kDisc, 2.3, kClear, kSeenRed, 3, "detected"};
  switch (mind.alertness()) {
    case v1::ALERTNESS_ALERT:
      return Glyph{Shape::kTriangle, 3.8, kClear, kSeenRed, 3, "alert"};
    case v1::ALERTNESS_SEARCHING:
      return Glyph{Shape::kDiamond, 2.6, kClear, kDoorPurple, 1.8, "searching"};
    case v1::ALERTNESS_SUSPICIOUS:
      return Glyph{Shape::kTriangle, 3.2, kClear, kSightBrown, 1.2, "suspicious"};
    default:
      break;
  }
  switch (status) {
    case v1::AGENT_STATUS_ARRIVED:
      return Glyph{Shape::kSquare, 1.35, kClear, kSlate, 1, "arrived"};
    case v1::AGENT_STATUS_PLANNING:
    case v1::AGENT_STATUS_WAITING:
      return Glyph{Shape::kDisc, 1.7, kClear, kInk, 1, "waiting"};
    case v1::AGENT_STATUS_ON_LINK:
      return Glyph{Shape::kSquare, 1.9, kClear, kLinkTeal, 2.5, "on a link"};
    case v1::AGENT_STATUS_STUCK:
    case v1::AGENT_STATUS_UNREACHABLE:
      return Glyph{Shape::kCross, 2.2, kInk, kClear, 0, "stuck, or no way"};
    default:
      return std::nullopt;
  }
}

void draw_agent(Sketch& sketch, const Figure& figure, Colour colour, const v1::Mind& mind) {
  // Each glyph's radius is in those of the agent.
  const auto put = [&](Glyph glyph, Vec2 facing = {}) {
    const double share = std::exchange(glyph.radius, glyph.radius * kLeastAgent);
    sketch.mark(figure.position, glyph, share * figure.radius(), facing);
  };
  if (const std::optional<Glyph> frame = frame_of(figure.status, mind)) put(*frame);

  const Vec2 facing = figure.facing;
  if (figure.agent->layer() == v1::LAYER_AIR) {
    sketch.explain(Glyph{Shape::kDart, 7, kSlate, kClear, 0, "flying agent"});
    put({Shape::kDisc, 1, kHalo, faded(colour, 0.6), 0.8});
    put({Shape::kDart, 1, colour}, facing);
  } else if (figure.agent->layer() == v1::LAYER_HUGE) {
    sketch.explain(Glyph{Shape::kDisc, 7, kWhite, kSlate, 3, "huge agent"});
    put({Shape::kDisc, 1, colour});
    put({Shape::kDisc, 0.62, kWhite});
    if (facing != Vec2{}) put({Shape::kDart, 0.6, colour}, facing);
  } else {
    sketch.explain(Glyph{Shape::kDisc, 6, kSlate, kClear, 0, "agent"});
    put({Shape::kDisc, 1, colour});
    if (facing != Vec2{}) put({Shape::kDart, 0.72, kWhite}, facing);
  }
}

void draw_body(Sketch& sketch, const Figure& figure, Colour colour) {
  sketch.explain(Glyph{Shape::kDisc, 7, faded(kSlate, 0.3), kSlate, 2, "body"});
  if (figure.body->has_size()) {
    sketch.fill(corners_of(*figure.body, figure.position, figure.facing),
                {faded(colour, 0.3), Pattern::kPlain, {colour, 2}});
  } else {
    sketch.mark(figure.position, {Shape::kDisc, kLeastAgent, faded(colour, 0.3), colour, 2},
                figure.radius());
  }
}

}  // namespace

void draw_crowd(Sketch& sketch, const Cast& cast, const v1::GetMindsResponse& minds) {
  std::unordered_map<std::uint32_t, const v1::Mind*> mind_of;
  for (const v1::Mind& mind : minds.minds()) mind_of[mind.handle()] = &mind;

  TeamColours colours(sketch);
  for (const Figure& figure : cast.figures()) {
    const bool body = figure.body != nullptr;
    const Colour colour = colours.of(body ? figure.body->team() : figure.agent->team());
    if (body) {
      draw_body(sketch, figure, colour);
    } else {
      const auto found = mind_of.find(figure.handle);
      draw_agent(sketch, figure, colour,
                 found != mind_of.end() ? *found->second : v1::Mind::default_instance());
    }
    sketch.label(figure.position, figure.id(), colour);
  }
}

}  // namespace skulk::viewer

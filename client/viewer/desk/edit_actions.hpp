#pragma once

#include <string>

#include "client/viewer/desk/desk.hpp"

/// The edits that the mouse and the keys make. Making one twice does no more than making it once,
/// so that the last of a gesture can stand for all.
namespace skulk::viewer {

/// A patrol goes with it. `guard` is as it was when it was taken hold of.
[[nodiscard]] Edit shift_guard(const v1::Observer& guard, Vec2 offset);
[[nodiscard]] Edit place_member(const std::string& id, Vec2 place);
[[nodiscard]] Edit place_obstacle(const std::string& id, Vec2 place);

/// `guard` is null for an agent's eyes. A sweep turns as a whole.
[[nodiscard]] Edit turn_cone(const std::string& id, const v1::Observer* guard, double degrees);

[[nodiscard]] Edit switch_door(const std::string& id, v1::DoorState state);

/// They keep the steering that is about their neighbours, and drop what would lead elsewhere.
[[nodiscard]] Edit send_agents(const Selection& agents, Vec2 goal);

/// Takes an agent from its tree, goal and steering, and has it head for a place or stand.
[[nodiscard]] Edit drive_agent(const std::string& id, std::optional<Vec2> towards);
/// Gives those back, as they are in `before`.
[[nodiscard]] Edit release_agent(const v1::Agent& before);

[[nodiscard]] Edit add_obstacle(const std::string& id, const Ring& outline, v1::ObstacleKind kind);

/// Sizes follow the bounds, and for agents those that the level has already.
[[nodiscard]] Edit add_guard(const Desk& desk, const std::string& id, Vec2 place, double degrees);
[[nodiscard]] Edit add_agents(const Desk& desk, const std::vector<std::string>& ids, Vec2 place);
[[nodiscard]] Edit add_body(const Desk& desk, const std::string& id, Vec2 place, bool box);

}  // namespace skulk::viewer

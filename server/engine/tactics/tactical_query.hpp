#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "server/engine/path/query/query.hpp"

/// Tactical queries: an agent's options, and how good each is. Lengths are in world units.
namespace skulk {

/// A pursuer that starts when the agent does, and sees all round from its position.
struct Threat {
  Vec2 position;
  std::optional<double> speed;  ///< Only in a timed query. Unset: the agent's speed.
  double radius = 0;
  std::vector<std::string> keys;
  double sight_range = kInfinity;
};

/// What a place must offer to count as unseen, and how far away it may be.
struct Shelter {
  double stay_seconds = 0;  ///< How long the place must stay unseen after arrival.
  double margin = 0;        ///< Extra radius round the body that must be unseen.
  double max_length = kInfinity;
};

namespace ask {

struct Hide {
  Shelter shelter;
  std::vector<Threat> threats;
};
struct Flee {
  std::vector<Threat> threats;
  std::optional<double> max_length;  ///< Unset: a fifth of TacticalContext::scale().
};
struct Vantage {
  Vec2 target;
  Shelter shelter;
  double min_range = 0;
  double max_range = kInfinity;
  Stance target_stance = Stance::kStanding;
};
struct Alternatives {
  Vec2 goal;
  double max_overlap = 0.6;  ///< A fraction of a route's length.
  double max_stretch = 2;    ///< Times the shortest route's length.
};

}  // namespace ask

struct TacticalQuery {
  std::variant<ask::Hide, ask::Flee, ask::Vantage, ask::Alternatives> question;
  Vec2 start;
  double radius = 0;
  double stealth_weight = 10;
  std::optional<double> snap_distance;
  Profile profile;
  std::optional<Timing> timing;  ///< Has no latest arrival. Unset: a stay begins now.
  std::uint32_t max_options = 3;
  /// Unset: four times the radius, or 1/25 of TacticalContext::scale() if that is more.
  std::optional<double> min_separation;
  double max_seconds = kInfinity;  ///< Past this wall-clock time, the answer is kOutOfBudget.
};

/// A place, which is the path's last point, or a route.
struct TacticalOption {
  /// Seconds past the stay for which `unseen_seconds` is counted.
  static constexpr double kLookAhead = 10;

  Path path;
  std::optional<double> unseen_seconds;   ///< From arrival. Unset: the agent is seen on arrival.
  std::optional<double> threat_distance;  ///< The shortest threat path. Unset: no threat has one.
  std::optional<double> lead;  ///< How far the agent could walk before the first threat arrives.
  bool in_threat_sight = false;
  std::optional<double> onward_distance;  ///< How much further from the threats the agent can get.
  std::optional<double> score;            ///< For a flee query, from 0 to 1.
  std::optional<double> target_distance;
  std::optional<double> overlap;
};

enum class TacticalStatus { kFound, kNone, kStartBlocked, kGoalBlocked, kOutOfBudget };

struct TacticalAnswer {
  TacticalStatus status = TacticalStatus::kNone;
  std::vector<TacticalOption> options;
};

}  // namespace skulk

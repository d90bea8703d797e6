#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

namespace skulk {

/// The agent type, which decides what blocks an agent. A huge agent is blocked by the obstacles of
/// both other layers.
enum class Layer { kGround, kAir, kHuge };

/// Low obstacles hide only a crouched agent.
enum class Stance { kStanding, kCrouched };

/// The observers of these teams, plus the observers with these ids.
struct ObserverSet {
  std::vector<std::string> teams;
  std::vector<std::string> observer_ids;

  friend auto operator<=>(const ObserverSet&, const ObserverSet&) = default;
};

/// Which observers count for an agent, and what hides the agent from them.
struct ObserverFilter {
  Stance stance = Stance::kStanding;
  std::optional<ObserverSet> hide_from;  ///< Unset: all observers.
  std::optional<double> sight_radius;    ///< Of the disc that is seen. Unset: the body's radius.

  /// A copy whose sight radius, if unset, is the body's `radius`.
  [[nodiscard]] ObserverFilter for_body(double radius) const {
    return {stance, hide_from, sight_radius.value_or(radius)};
  }

  friend auto operator<=>(const ObserverFilter&, const ObserverFilter&) = default;
};

/// Changes the price of the doors, links and zones with a tag to price * factor + extra.
struct TagPrice {
  std::string tag;
  double factor = 1;
  double extra = 0;

  friend auto operator<=>(const TagPrice&, const TagPrice&) = default;
};

struct Filter {
  std::vector<std::string> exclude_tags;
  std::vector<TagPrice> prices;

  friend auto operator<=>(const Filter&, const Filter&) = default;
};

/// An agent's navigation and visibility settings, apart from its size.
struct Profile {
  Layer layer = Layer::kGround;
  ObserverFilter observer_filter;
  std::vector<std::string> keys;
  Filter filter;

  friend auto operator<=>(const Profile&, const Profile&) = default;
};

}  // namespace skulk

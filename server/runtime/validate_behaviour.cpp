#include <fmt/format.h>

#include <functional>

#include "server/engine/ai/behaviour_tree/tree.hpp"
#include "server/engine/level/checks.hpp"
#include "server/engine/level/limits.hpp"
#include "server/runtime/validate_crowd.hpp"

namespace skulk {
namespace {

void check_seconds(double seconds, std::string_view field) {
  must::be_within(seconds, 0, limits::kBehaviourSeconds, field);
}

void check_pace(double pace) {
  constexpr double kLeastPace = 1e-6;
  must::be_positive(pace, 1, "pace");
  must::be_within(pace, kLeastPace, 1, "pace");
}

// Errors name their field relative to the node's kind.
void check_kind(const auto& /*kind*/) {}
void check_kind(const node::Timeout& kind) { check_seconds(kind.seconds, "seconds"); }
void check_kind(const node::Cooldown& kind) { check_seconds(kind.seconds, "seconds"); }
void check_kind(const node::Subtree& kind) { must::be_name(kind.id, ""); }
void check_kind(const node::EnemyWithin& kind) {
  must::be_length(kind.distance.value_or(0), "distance");
}
void check_kind(const node::Wait& kind) { check_seconds(kind.seconds, ""); }
void check_kind(const node::Action& kind) { check_pace(kind.pace); }
void check_kind(const node::Signal& kind) { must::be_name(kind.text, ""); }

void check_kind(const node::ExposureAhead& kind) {
  must::be_positive(kind.seconds, 60, "seconds");
  must::be_length(kind.above, "above");
}

void check_kind(const node::Move& kind) {
  if (kind.point) must::be_point(*kind.point, "point.");
  check_seconds(kind.seconds.value_or(0), "seconds");
  check_pace(kind.pace);
}

template <typename... Kinds>
bool is_one_of(const NodeSpec& spec) {
  return (std::holds_alternative<Kinds>(spec.kind) || ...);
}

bool is_composite(const NodeSpec& spec) {
  return is_one_of<node::Composite, node::Parallel, node::Stochastic>(spec);
}

/// A child's field path within its parent.
std::string place_of_child(const NodeSpec& parent, std::size_t index) {
  const std::string_view kind = name_of(parent.kind);
  if (is_composite(parent)) return fmt::format("{}.children[{}]", kind, index);
  return is_one_of<node::Invert>(parent) ? std::string(kind) : fmt::format("{}.child", kind);
}

/// Runs `work`, whose errors name a field of the node at `place`.
template <typename Work>
void as_node(const NodeSpec& spec, std::string_view place, const Work& work) {
  const auto at_node = [&](Fault fault) {
    if (!spec.name.empty() && spec.name.size() <= limits::kIdBytes)
      fault.reason += fmt::format(" (node '{}')", spec.name);
    return fault.within(place);
  };
  restated(at_node, work);
}

void check_children(const NodeSpec& spec) {
  const std::size_t count = spec.children.size();
  if (is_composite(spec)) {
    if (count == 0) throw InvalidInput("children", "needs at least 1");
    must::be_few(count, limits::kChildren, "children", "nodes");
  } else if (is_one_of<node::Invert, node::Repeat, node::Timeout, node::Cooldown>(spec)) {
    if (count != 1) throw InvalidInput("child", "is required");
  } else if (count > 0) {
    throw InvalidInput("takes no child");
  }
  if (const auto* parallel = std::get_if<node::Parallel>(&spec.kind)) {
    must::be_within(parallel->successes, 0, static_cast<double>(count), "successes");
  }
}

void check_node(const NodeSpec& spec, const std::string& place, bool drawn, std::size_t depth) {
  as_node(spec, place, [&] {
    must::be_few(depth, limits::kTreeDepth, "", "levels");
    must::be_name(spec.name, "name", 0);
    if (!spec.odds) return;
    if (!drawn) throw InvalidInput("odds", "are only for a child of a stochastic_selector");
    must::be_within(spec.odds->bold, 0, limits::kPrice, "odds.bold");
    must::be_within(spec.odds->cautious, 0, limits::kPrice, "odds.cautious");
  });
  as_node(spec, fmt::format("{}.{}", place, name_of(spec.kind)), [&] {
    check_children(spec);
    std::visit([](const auto& kind) { check_kind(kind); }, spec.kind);
  });
  for (std::size_t i = 0; i < spec.children.size(); ++i) {
    check_node(spec.children[i], fmt::format("{}.{}", place, place_of_child(spec, i)),
               is_one_of<node::Stochastic>(spec), depth + 1);
  }
}

/// Checks the size and depth of trees with their subtrees expanded. Measures each tree once.
class TreeChecker {
 public:
  explicit TreeChecker(const TreeLibrary& library) : library_(library) {}

  /// Field names in errors start with "root".
  void check(const std::string& id) {
    const Size size = size_of(id);
    must::be_few(size.nodes, limits::kTreeNodes, "root", "nodes");
    must::be_few(size.depth, limits::kTreeDepth, "root", "levels");
  }

 private:
  struct Size {
    std::size_t nodes = 0, depth = 0;  ///< 0 while the tree is being measured.
  };

  Size size_of(const std::string& id) {
    if (sizes_.try_emplace(id).second)
      sizes_[id] = size_of(*library_.find(id), [] { return "root"; });
    return sizes_[id];
  }

  Size size_of(const NodeSpec& spec, const std::function<std::string()>& place) {
    Size size;
    if (const auto* subtree = std::get_if<node::Subtree>(&spec.kind)) {
      as_node(spec, place(), [&] { size = size_below(subtree->id); });
    }
    for (std::size_t i = 0; i < spec.children.size(); ++i) {
      const Size child = size_of(
          spec.children[i], [&] { return fmt::format("{}.{}", place(), place_of_child(spec, i)); });
      size = {size.nodes + child.nodes, std::max(size.depth, child.depth)};
    }
    return {size.nodes + 1, size.depth + 1};
  }

  Size size_below(const std::string& id) {
    if (library_.find(id) == nullptr) throw NotFound("subtree", fmt::format("no tree '{}'", id));
    const auto loop = [&] {
      return InvalidInput("subtree", fmt::format("'{}' leads back to this tree", id));
    };
    Size size;
    try {
      size = size_of(id);
    } catch (const InvalidInput&) {  // The error names a field of another tree.
      throw loop();
    }
    if (size.nodes == 0) throw loop();
    return {std::min(size.nodes, 1 + limits::kTreeNodes), size.depth};
  }

  const TreeLibrary& library_;
  std::map<std::string, Size> sizes_;
};

}  // namespace

void validate(const TreeSpec& tree) {
  must::be_name(tree.id, "id");
  check_node(tree.root, "root", false, 1);
}

void validate_subtrees(const TreeLibrary& library, const std::string& changed) {
  TreeChecker checker(library);
  if (!changed.empty()) checker.check(changed);
  for (const std::string& id : library.ids()) {
    try {
      checker.check(id);
    } catch (const Error& error) {
      throw InvalidInput(fmt::format("would break tree '{}' at {}", id, error.what()));
    }
  }
}

void validate(const TeamSpec& team, const Box& bounds) {
  must::be_name(team.id, "id", 0);
  must::be_names(team.enemies, "enemies", 0);
  const Detection& rules = team.detection;
  must::be_positive(rules.detect_seconds, limits::kBehaviourSeconds, "detection.detect_seconds");
  must::be_positive(rules.suspicious_at, 1, "detection.suspicious_at");
  must::be_positive(rules.fade_seconds, limits::kBehaviourSeconds, "detection.fade_seconds");
  check_seconds(rules.lose_seconds, "detection.lose_seconds");
  check_seconds(rules.search_seconds, "detection.search_seconds");
  must::be_length(rules.call_range, "detection.call_range");
  if (!team.probability_map) return;
  const ProbabilityMapSpec& map = *team.probability_map;
  const double size = map.cell_size_within(bounds);
  must::be_positive(size, limits::kCoordinate, "probability_map.cell_size");
  check_cell_count(bounds, size, limits::kProbabilityCells, "probability_map.cell_size");
  must::be_within(map.speed.value_or(0), 0, limits::kRate, "probability_map.speed");
  must::be_names(map.keys, "probability_map.keys");
}

void validate_mind(const AgentSpec& agent) {
  must::be_name(agent.tree, "tree", 0);
  must::be_within(agent.risk_loving, 0, 1, "risk_loving");
  must::be_positive(agent.danger_range.value_or(1), limits::kCoordinate, "danger_range");
  if (agent.time_margin && !agent.timed) throw InvalidInput("time_margin", "needs a timed agent");
  must::be_within(agent.time_margin.value_or(0), 0, limits::kTimeMargin, "time_margin");
  must::be_heading(agent.heading_degrees.value_or(0));
  if (const std::optional<Eyes>& eyes = agent.eyes) {
    must::be_positive(eyes->fov_degrees, 360, "eyes.fov_degrees");
    if (eyes->range != kInfinity) must::be_positive(eyes->range, limits::kCoordinate, "eyes.range");
    must::be_within(eyes->intensity, 0, limits::kIntensity, "eyes.intensity");
    must::be_within(eyes->turn_degrees_per_second, limits::kLeastRate, limits::kRate,
                    "eyes.turn_degrees_per_second");
  }
  must::be_few(agent.route.size(), limits::kWaypoints, "route", "waypoints");
  must::each(agent.route, "route", [](const Waypoint& waypoint) { validate(waypoint); });
  if (!agent.territory.empty())
    must::be_points(agent.territory, 3, limits::kSteeringPoints, "territory");
  if (agent.tree.empty()) return;
  must::each(agent.steering, "steering", [](const Steering& steering) {
    if (std::holds_alternative<steer::FollowField>(steering.behaviour)) {
      throw InvalidInput("follow_field", "cannot go with a tree");
    }
  });
}

}  // namespace skulk

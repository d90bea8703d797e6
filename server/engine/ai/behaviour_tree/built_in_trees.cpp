#include "server/engine/ai/behaviour_tree/tree.hpp"

namespace skulk {
namespace {

using Nodes = std::vector<NodeSpec>;
using Job = node::Action::Kind;

constexpr double kWalk = 0.5;

NodeSpec branch(node::Kind kind, Nodes children, std::string name = {}) {
  return {std::move(kind), std::move(children), std::move(name)};
}

NodeSpec leaf(node::Kind kind) { return {std::move(kind)}; }
NodeSpec job(Job kind, double pace = 1) { return leaf(node::Action{kind, pace}); }
NodeSpec no(node::Kind condition) { return branch(node::Invert(), {leaf(std::move(condition))}); }

NodeSpec sequence(Nodes children, std::string name = {}) {
  return branch(node::Composite(), std::move(children), std::move(name));
}

NodeSpec selector(Nodes children, std::string name = {}) {
  return branch(node::Composite{.selects = true}, std::move(children), std::move(name));
}

/// A reactive sequence: the last child runs for as long as the others succeed.
NodeSpec as_long_as(Nodes children, std::string name = {}) {
  return branch(node::Composite{.reactive = true}, std::move(children), std::move(name));
}

NodeSpec first_of(Nodes children, std::string name) {
  return branch(node::Composite{.selects = true, .reactive = true}, std::move(children),
                std::move(name));
}

/// Runs the child, and succeeds even if the child fails.
NodeSpec attempt(NodeSpec child) { return selector({std::move(child), leaf(node::Wait())}); }

NodeSpec subtree(const char* id, std::optional<node::Odds> odds = {}) {
  NodeSpec spec = leaf(node::Subtree{id});
  spec.odds = odds;
  return spec;
}

/// A random choice of subtree. At a caution of 1/2, `cautious` is `times` as likely as `bold`.
NodeSpec either(const char* cautious, const char* bold, double times = 1) {
  return branch(node::Stochastic(),
                {subtree(cautious, node::Odds{0, times}), subtree(bold, node::Odds{1, 0})});
}

NodeSpec advance(double pace, std::string name) {
  return branch(node::Move{.pace = pace, .seconds = 2}, {}, std::move(name));
}

NodeSpec guard() {
  const auto when = [](Alertness alertness, NodeSpec action, const char* name) {
    return as_long_as({leaf(node::Is{alertness}), std::move(action)}, name);
  };
  return first_of({when(Alertness::kAlert, job(Job::kChase), "Alert"),
                   when(Alertness::kSearching, job(Job::kSearch, 0.75), "Searching"),
                   when(Alertness::kSuspicious, job(Job::kInvestigate, kWalk), "Suspicious"),
                   selector({job(Job::kPatrol, kWalk), job(Job::kWander, kWalk)}, "Calm")},
                  "Guard");
}

NodeSpec infiltrator() {
  NodeSpec detected = sequence(
      {leaf(node::Detected()), attempt(either("flee", "run", 3)), attempt(subtree("hide"))},
      "Detected");
  NodeSpec undetected = first_of(
      {leaf(node::AtGoal()), sequence({leaf(node::ExposureAhead()), either("hide", "run", 10)}),
       either("walk", "run")},
      "Undetected");
  return first_of({std::move(detected), std::move(undetected)}, "Infiltrator");
}

NodeSpec hide() {
  NodeSpec let_pass = as_long_as(
      {no(node::ExposureAhead{.seconds = 1}), leaf(node::EnemyWithin()), leaf(node::Wait{3})});
  return sequence({leaf(node::EnemyWithin()), job(Job::kHide), attempt(std::move(let_pass))},
                  "Hide");
}

}  // namespace

const std::map<std::string, NodeSpec, std::less<>>& built_in_trees() {
  static const auto trees = [] {
    std::map<std::string, NodeSpec, std::less<>> all;
    all["guard"] = guard();
    all["infiltrator"] = infiltrator();
    all["walk"] = advance(kWalk, "Walk");
    all["run"] = advance(1, "Run");
    all["hide"] = hide();
    all["flee"] = job(Job::kFlee);
    all["flee"].name = "Flee";
    return all;
  }();
  return trees;
}

}  // namespace skulk

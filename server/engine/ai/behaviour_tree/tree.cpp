#include "server/engine/ai/behaviour_tree/tree.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

namespace skulk {

std::string_view name_of(const node::Kind& kind) {
  if (const auto* composite = std::get_if<node::Composite>(&kind)) {
    if (composite->reactive) return composite->selects ? "reactive_selector" : "reactive_sequence";
    return composite->selects ? "selector" : "sequence";
  }
  if (const auto* action = std::get_if<node::Action>(&kind)) {
    constexpr std::array kActions{"hide",        "flee",  "patrol", "wander",
                                  "investigate", "chase", "search"};
    return kActions[static_cast<int>(action->kind)];
  }
  constexpr std::array<std::string_view, std::variant_size_v<node::Kind>> kKinds{
      "",
      "parallel",
      "stochastic_selector",
      "invert",
      "repeat",
      "timeout",
      "cooldown",
      "subtree",
      "detected",
      "enemy_within",
      "at_goal",
      "exposure_ahead",
      "alertness",
      "move",
      "wait",
      "",
      "signal"};
  return kKinds[kind.index()];
}

bool TreeLibrary::is_built_in(std::string_view id) { return built_in_trees().contains(id); }

const NodeSpec* TreeLibrary::find(std::string_view id) const {
  if (const auto own = set_.find(id); own != set_.end()) return own->second.get();
  const auto built_in = built_in_trees().find(id);
  return built_in != built_in_trees().end() ? &built_in->second : nullptr;
}

std::vector<std::string> TreeLibrary::ids() const {
  std::set<std::string> ids;
  for (const auto& [id, root] : set_) ids.insert(id);
  for (const auto& [id, root] : built_in_trees()) ids.insert(id);
  return {ids.begin(), ids.end()};
}

std::vector<TreeSpec> TreeLibrary::record() const {
  std::vector<TreeSpec> trees;
  std::set<std::string> met;
  const std::function<void(const NodeSpec&)> visit = [&](const NodeSpec& spec) {
    for (const NodeSpec& child : spec.children) visit(child);
    const auto* subtree = std::get_if<node::Subtree>(&spec.kind);
    if (subtree == nullptr || !met.insert(subtree->id).second) return;
    visit(*find(subtree->id));
    if (has_set(subtree->id)) trees.push_back({subtree->id, *find(subtree->id)});
  };
  for (const auto& [id, root] : set_) visit({node::Subtree{id}});
  return trees;
}

std::size_t TreeLibrary::count_nodes(const std::string& id, std::span<const TreeSpec> coming,
                                     std::size_t most) const {
  const auto root_of = [&](const std::string& tree) {
    const auto fresh = std::ranges::find(coming, tree, &TreeSpec::id);
    return fresh != coming.end() ? &fresh->root : find(tree);
  };
  std::size_t count = 0;
  for (std::vector<const NodeSpec*> open{root_of(id)}; !open.empty() && count < most;) {
    const NodeSpec* spec = open.back();
    open.pop_back();
    if (spec == nullptr) continue;
    ++count;
    for (const NodeSpec& child : spec->children) open.push_back(&child);
    if (const auto* subtree = std::get_if<node::Subtree>(&spec->kind)) {
      open.push_back(root_of(subtree->id));
    }
  }
  return count;
}

bool TreeLibrary::moves_to_goal(std::string_view id) const {
  Tree tree;
  write_out(*find(id), tree);
  return std::ranges::any_of(tree.nodes, [](const Tree::Node& one) {
    const auto* move = std::get_if<node::Move>(&one.kind);
    return move != nullptr && !move->point;
  });
}

void TreeLibrary::set(const TreeSpec& tree) {
  set_[tree.id] = std::make_shared<const NodeSpec>(tree.root);
  forget(tree.id);
}

void TreeLibrary::remove(const std::string& id) {
  set_.erase(id);
  forget(id);
}

void TreeLibrary::forget(const std::string& id) {
  std::erase_if(expanded_, [&](const auto& entry) {
    return std::ranges::count(entry.second->made_of, id) > 0;
  });
}

std::shared_ptr<const Tree> TreeLibrary::expanded(const std::string& id) {
  std::shared_ptr<const Tree>& known = expanded_[id];
  if (!known) {
    Tree tree{.made_of = {id}};
    write_out(*find(id), tree);
    known = std::make_shared<const Tree>(std::move(tree));
  }
  return known;
}

void TreeLibrary::write_out(const NodeSpec& spec, Tree& tree) const {
  const std::size_t index = tree.nodes.size();
  tree.nodes.push_back({spec.kind, spec.odds.value_or(node::Odds())});
  tree.nodes.back().label = spec.name.empty() ? name_of(spec.kind) : spec.name;
  if (std::holds_alternative<node::Signal>(spec.kind)) ++tree.signal_nodes;
  for (const NodeSpec& child : spec.children) write_out(child, tree);
  if (const auto* subtree = std::get_if<node::Subtree>(&spec.kind)) {
    tree.made_of.push_back(subtree->id);
    write_out(*find(subtree->id), tree);
  }
  tree.nodes[index].end = tree.nodes.size();
}

}  // namespace skulk

#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/crowd/spec/tree_spec.hpp"

namespace skulk {

/// The name of a node kind in the API.
[[nodiscard]] std::string_view name_of(const node::Kind& kind);

/// A tree with its subtrees expanded, in depth-first order. A node's first child is at the next
/// index, and each further child is at the `end` of the child before.
struct Tree {
  struct Node {
    node::Kind kind;
    node::Odds odds;
    std::size_t end = 0;  ///< One past the index of the node's last descendant.
    std::string label;
  };

  std::vector<Node> nodes;
  std::vector<std::string> made_of;  ///< The ids of the tree and its subtrees.
  std::size_t signal_nodes = 0;
};

/// The trees of one crowd. A tree that a client has set hides a built-in tree with the same id.
class TreeLibrary {
 public:
  [[nodiscard]] static bool is_built_in(std::string_view id);

  /// Null for an unknown id.
  [[nodiscard]] const NodeSpec* find(std::string_view id) const;
  [[nodiscard]] bool has_set(std::string_view id) const { return set_.contains(id); }
  /// The ids of all trees, sorted.
  [[nodiscard]] std::vector<std::string> ids() const;
  /// The trees that clients have set, each after its subtrees.
  [[nodiscard]] std::vector<TreeSpec> record() const;
  [[nodiscard]] std::size_t count_set() const { return set_.size(); }

  /// How many nodes a tree would have once the `coming` trees are set. Counting stops at `most`, so
  /// the `coming` trees need not be valid.
  [[nodiscard]] std::size_t count_nodes(const std::string& id, std::span<const TreeSpec> coming,
                                        std::size_t most) const;

  /// Whether a tree, or one of its subtrees, has a move to the agent's goal. The tree must exist.
  [[nodiscard]] bool moves_to_goal(std::string_view id) const;

  void set(const TreeSpec& tree);
  void remove(const std::string& id);

  /// The expanded tree, which is cached until the tree or a subtree is set or removed. The tree and
  /// its subtrees must exist, and form no cycle.
  [[nodiscard]] std::shared_ptr<const Tree> expanded(const std::string& id);

 private:
  void forget(const std::string& id);
  void write_out(const NodeSpec& spec, Tree& tree) const;

  std::map<std::string, std::shared_ptr<const NodeSpec>, std::less<>> set_;
  std::map<std::string, std::shared_ptr<const Tree>> expanded_;
};

/// The built-in trees, by id.
[[nodiscard]] const std::map<std::string, NodeSpec, std::less<>>& built_in_trees();

}  // namespace skulk

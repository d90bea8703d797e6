#include "client/sdk/internal/tree_order.hpp"

#include <utility>

namespace skulk::sdk {
namespace {

/// Moves trees from a map to a list.
struct TreeSorter {
  std::map<std::string, v1::Tree> left;
  google::protobuf::RepeatedPtrField<v1::Tree> sorted{};

  void take(const std::string& id) {
    auto named = left.extract(id);
    if (named.empty()) return;
    take_subtrees(named.mapped().root());
    sorted.Add(std::move(named.mapped()));
  }

  void take_subtrees(const v1::Node& node) {
    if (node.has_subtree()) take(node.subtree());
    if (node.has_invert()) take_subtrees(node.invert());
    if (node.has_repeat()) take_subtrees(node.repeat().child());
    if (node.has_timeout()) take_subtrees(node.timeout().child());
    if (node.has_cooldown()) take_subtrees(node.cooldown().child());
    for (const auto* children :
         {&node.sequence().children(), &node.selector().children(),
          &node.reactive_sequence().children(), &node.reactive_selector().children(),
          &node.parallel().children(), &node.stochastic_selector().children()}) {
      for (const v1::Node& child : *children) take_subtrees(child);
    }
  }
};

}  // namespace

google::protobuf::RepeatedPtrField<v1::Tree> subtrees_first(std::map<std::string, v1::Tree> trees) {
  TreeSorter sorter{std::move(trees)};
  while (!sorter.left.empty()) sorter.take(sorter.left.begin()->first);
  return std::move(sorter.sorted);
}

}  // namespace skulk::sdk

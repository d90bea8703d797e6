#include "server/api/convert/tree.hpp"

#include "server/api/convert/geometry.hpp"
#include "server/api/convert/team.hpp"
#include "server/api/fields.hpp"

namespace skulk::service {
namespace {

using ActionKind = node::Action::Kind;

/// The children of a node, and the field that holds them.
struct ChildNodes {
  std::string field;
  std::vector<const v1::Node*> nodes;
  bool listed = false;  ///< The field is a list.
};

template <typename Message>
ChildNodes list_in(const Message& message, const std::string& kind) {
  const Repeated<v1::Node>& children = message.children();
  const std::string field = kind + ".children";
  check_count(children.size(), limits::kChildren, field);
  return {field, {children.pointer_begin(), children.pointer_end()}, true};
}

template <typename Message>
ChildNodes child_in(const Message& message, const std::string& kind) {
  const std::string field = kind + ".child";
  require(message.has_child(), field);
  return {field, {&message.child()}};
}

ChildNodes child_nodes_of(const v1::Node& message) {
  switch (message.kind_case()) {
    case v1::Node::kSequence:
      return list_in(message.sequence(), "sequence");
    case v1::Node::kSelector:
      return list_in(message.selector(), "selector");
    case v1::Node::kReactiveSequence:
      return list_in(message.reactive_sequence(), "reactive_sequence");
    case v1::Node::kReactiveSelector:
      return list_in(message.reactive_selector(), "reactive_selector");
    case v1::Node::kParallel:
      return list_in(message.parallel(), "parallel");
    case v1::Node::kStochasticSelector:
      return list_in(message.stochastic_selector(), "stochastic_selector");
    case v1::Node::kInvert:
      return {"invert", {&message.invert()}};
    case v1::Node::kRepeat:
      return child_in(message.repeat(), "repeat");
    case v1::Node::kTimeout:
      return child_in(message.timeout(), "timeout");
    case v1::Node::kCooldown:
      return child_in(message.cooldown(), "cooldown");
    default:
      return {};
  }
}

node::Action action_of(ActionKind kind, const v1::Node::Pace& message) {
  node::Action errand{.kind = kind};
  if (message.has_pace()) errand.pace = message.pace();
  return errand;
}

node::Move move_node_of(const v1::Node::Move& message) {
  node::Move move;
  if (message.has_point()) move.point = from_proto(message.point());
  if (message.has_pace()) move.pace = message.pace();
  if (message.has_seconds()) move.seconds = message.seconds();
  return move;
}

node::ExposureAhead exposure_ahead_of(const v1::Node::ExposureAhead& message) {
  node::ExposureAhead ahead;
  if (message.has_seconds()) ahead.seconds = message.seconds();
  if (message.has_above()) ahead.above = message.above();
  return ahead;
}

node::Kind node_kind_of(const v1::Node& message) {
  switch (message.kind_case()) {
    case v1::Node::kSequence:
      return node::Composite();
    case v1::Node::kSelector:
      return node::Composite{.selects = true};
    case v1::Node::kReactiveSequence:
      return node::Composite{.reactive = true};
    case v1::Node::kReactiveSelector:
      return node::Composite{.selects = true, .reactive = true};
    case v1::Node::kParallel:
      return node::Parallel{message.parallel().successes()};
    case v1::Node::kStochasticSelector:
      return node::Stochastic();
    case v1::Node::kInvert:
      return node::Invert();
    case v1::Node::kRepeat:
      return node::Repeat{message.repeat().times()};
    case v1::Node::kTimeout:
      return node::Timeout{message.timeout().seconds()};
    case v1::Node::kCooldown:
      return node::Cooldown{message.cooldown().seconds()};
    case v1::Node::kSubtree:
      return node::Subtree{message.subtree()};
    case v1::Node::kDetected:
      return node::Detected();
    case v1::Node::kEnemyWithin:
      if (!message.enemy_within().has_distance()) return node::EnemyWithin();
      return node::EnemyWithin{message.enemy_within().distance()};
    case v1::Node::kAtGoal:
      return node::AtGoal();
    case v1::Node::kExposureAhead:
      return exposure_ahead_of(message.exposure_ahead());
    case v1::Node::kAlertness:
      return node::Is{from_proto(message.alertness())};
    case v1::Node::kMove:
      return move_node_of(message.move());
    case v1::Node::kWait:
      return node::Wait{message.wait()};
    case v1::Node::kHide:
      return action_of(ActionKind::kHide, message.hide());
    case v1::Node::kFlee:
      return action_of(ActionKind::kFlee, message.flee());
    case v1::Node::kPatrol:
      return action_of(ActionKind::kPatrol, message.patrol());
    case v1::Node::kWander:
      return action_of(ActionKind::kWander, message.wander());
    case v1::Node::kInvestigate:
      return action_of(ActionKind::kInvestigate, message.investigate());
    case v1::Node::kChase:
      return action_of(ActionKind::kChase, message.chase());
    case v1::Node::kSearch:
      return action_of(ActionKind::kSearch, message.search());
    case v1::Node::kSignal:
      return node::Signal{message.signal()};
    case v1::Node::KIND_NOT_SET:
      break;
  }
  throw InvalidInput("kind", "is required");
}

/// `count` is the number of nodes so far. Conversion stops at limits::kTreeNodes.
NodeSpec node_of(const v1::Node& message, std::size_t& count) {
  NodeSpec spec{.name = message.name()};
  if (++count > limits::kTreeNodes) return spec;
  if (message.has_odds()) spec.odds = {message.odds().bold(), message.odds().cautious()};
  const auto with_name = [&](Fault fault) {
    if (!spec.name.empty()) fault.reason += fmt::format(" (node '{:.128}')", spec.name);
    return fault;
  };
  const ChildNodes child_nodes = restated(with_name, [&] {
    spec.kind = node_kind_of(message);
    return child_nodes_of(message);
  });
  for (int i = 0; i < std::ssize(child_nodes.nodes); ++i) {
    within({child_nodes.field, child_nodes.listed ? i : -1},
           [&] { spec.children.push_back(node_of(*child_nodes.nodes[i], count)); });
  }
  return spec;
}

void write_node(const NodeSpec& spec, v1::Node* out);

/// Writes a node's kind, with its children.
class KindWriter {
 public:
  KindWriter(const std::vector<NodeSpec>& children, v1::Node* out)
      : children_(children), out_(out) {}

  void operator()(const node::Composite& turn) const {
    if (turn.reactive) {
      fill_list(turn.selects ? out_->mutable_reactive_selector()
                             : out_->mutable_reactive_sequence());
    } else {
      fill_list(turn.selects ? out_->mutable_selector() : out_->mutable_sequence());
    }
  }
  void operator()(const node::Parallel& parallel) const {
    fill_list(out_->mutable_parallel())->set_successes(parallel.successes);
  }
  void operator()(node::Stochastic) const { fill_list(out_->mutable_stochastic_selector()); }

  void operator()(node::Invert) const { write_node(children_.front(), out_->mutable_invert()); }
  void operator()(const node::Repeat& repeat) const {
    fill_child(out_->mutable_repeat())->set_times(repeat.times);
  }
  void operator()(const node::Timeout& timeout) const {
    fill_child(out_->mutable_timeout())->set_seconds(timeout.seconds);
  }
  void operator()(const node::Cooldown& cooldown) const {
    fill_child(out_->mutable_cooldown())->set_seconds(cooldown.seconds);
  }
  void operator()(const node::Subtree& subtree) const { out_->set_subtree(subtree.id); }

  void operator()(node::Detected) const { out_->mutable_detected(); }
  void operator()(const node::EnemyWithin& near) const {
    v1::Node::EnemyWithin* message = out_->mutable_enemy_within();
    if (near.distance) message->set_distance(*near.distance);
  }
  void operator()(node::AtGoal) const { out_->mutable_at_goal(); }
  void operator()(const node::ExposureAhead& ahead) const {
    out_->mutable_exposure_ahead()->set_seconds(ahead.seconds);
    out_->mutable_exposure_ahead()->set_above(ahead.above);
  }
  void operator()(const node::Is& is) const {
    out_->set_alertness(service::to_proto(is.alertness));
  }

  void operator()(const node::Move& move) const {
    if (move.point) write(*move.point, out_->mutable_move()->mutable_point());
    out_->mutable_move()->set_pace(move.pace);
    if (move.seconds) out_->mutable_move()->set_seconds(*move.seconds);
  }
  void operator()(const node::Wait& wait) const { out_->set_wait(wait.seconds); }
  void operator()(const node::Action& errand) const { pace_of(errand.kind)->set_pace(errand.pace); }
  void operator()(const node::Signal& signal) const { out_->set_signal(signal.text); }

 private:
  template <typename Message>
  Message* fill_list(Message* message) const {
    for (const NodeSpec& child : children_) write_node(child, message->add_children());
    return message;
  }

  template <typename Message>
  Message* fill_child(Message* message) const {
    write_node(children_.front(), message->mutable_child());
    return message;
  }

  [[nodiscard]] v1::Node::Pace* pace_of(ActionKind kind) const {
    switch (kind) {
      case ActionKind::kHide:
        return out_->mutable_hide();
      case ActionKind::kFlee:
        return out_->mutable_flee();
      case ActionKind::kPatrol:
        return out_->mutable_patrol();
      case ActionKind::kWander:
        return out_->mutable_wander();
      case ActionKind::kInvestigate:
        return out_->mutable_investigate();
      case ActionKind::kChase:
        return out_->mutable_chase();
      case ActionKind::kSearch:
        break;
    }
    return out_->mutable_search();
  }

  const std::vector<NodeSpec>& children_;
  v1::Node* out_;
};

void write_node(const NodeSpec& spec, v1::Node* out) {
  out->set_name(spec.name);
  if (spec.odds) {
    out->mutable_odds()->set_bold(spec.odds->bold);
    out->mutable_odds()->set_cautious(spec.odds->cautious);
  }
  std::visit(KindWriter(spec.children, out), spec.kind);
}

}  // namespace

TreeSpec from_proto(const v1::Tree& message) {
  require(message.has_root(), "root");
  std::size_t count = 0;
  NodeSpec root = within({"root"}, [&] { return node_of(message.root(), count); });
  if (count > limits::kTreeNodes) {
    throw LimitExceeded("root", fmt::format("has more than {} nodes", limits::kTreeNodes));
  }
  return {message.id(), std::move(root)};
}

void write(const TreeSpec& tree, v1::Tree* out) {
  out->set_id(tree.id);
  write_node(tree.root, out->mutable_root());
}

}  // namespace skulk::service

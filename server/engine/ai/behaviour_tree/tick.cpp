// Runs the nodes of one tree for one tick.

#include <bit>

#include "server/engine/ai/behaviour_tree/tick_context.hpp"

namespace skulk {
namespace {

class Ticker {
 public:
  explicit Ticker(TickContext& context)
      : tick_context_(context),
        nodes_(context.mind.tree->nodes),
        progress_(context.mind.progress) {}

  NodeStatus tick(std::size_t index) {
    NodeState& progress = progress_[index];
    if (!progress.running) progress = {.since = tick_context_.now, .ready_at = progress.ready_at};
    const TickContext::Output before = tick_context_.output;
    const NodeStatus outcome =
        std::visit([&](const auto& kind) { return run(kind, index); }, nodes_[index].kind);
    if (outcome == NodeStatus::kRunning) {
      progress.running = true;
    } else {
      halt(index);
      tick_context_.output = before;
    }
    return outcome;
  }

 private:
  static constexpr double kRounding = 1e-6;  ///< Seconds.

  static NodeStatus outcome_of(bool success) {
    return success ? NodeStatus::kSuccess : NodeStatus::kFailure;
  }

  void halt(std::size_t index) {
    if (std::exchange(progress_[index].running, false)) cool_down(index);
    for (std::size_t child = index + 1; child < nodes_[index].end; child = nodes_[child].end) {
      if (progress_[child].running) halt(child);
    }
  }

  void cool_down(std::size_t index) {
    if (const auto* cooldown = std::get_if<node::Cooldown>(&nodes_[index].kind)) {
      progress_[index].ready_at = tick_context_.now + cooldown->seconds;
    }
  }

  /// Calls `visit(index, bit)` for each child.
  template <typename Visit>
  void visit_children(std::size_t index, const Visit& visit) const {
    std::uint64_t bit = 1;
    for (std::size_t child = index + 1; child < nodes_[index].end; child = nodes_[child].end) {
      visit(child, bit);
      bit <<= 1U;
    }
  }

  [[nodiscard]] bool has_lasted(std::size_t index, double seconds) const {
    return tick_context_.now - progress_[index].since >= seconds - kRounding;
  }

  NodeStatus run(const node::Composite& kind, std::size_t index) {
    NodeState& progress = progress_[index];
    const NodeStatus goes_on = outcome_of(!kind.selects);
    const std::size_t last = progress.stage;
    for (std::size_t child = progress.running && !kind.reactive ? last : index + 1;
         child < nodes_[index].end; child = nodes_[child].end) {
      const NodeStatus outcome = tick(child);
      if (outcome == goes_on) continue;
      if (progress.running && last != child) halt(last);
      progress.stage = child;
      return outcome;
    }
    return goes_on;
  }

  NodeStatus run(const node::Parallel& kind, std::size_t index) {
    NodeState& progress = progress_[index];
    std::uint32_t children = 0;
    visit_children(index, [&](std::size_t child, std::uint64_t bit) {
      ++children;
      if ((progress.done & bit) != 0) return;
      const NodeStatus outcome = tick(child);
      if (outcome != NodeStatus::kRunning) progress.done |= bit;
      if (outcome == NodeStatus::kSuccess) ++progress.count;
    });
    const std::uint32_t needed = kind.successes == 0 ? children : kind.successes;
    if (progress.count >= needed) return NodeStatus::kSuccess;
    const std::uint32_t running = children - std::popcount(progress.done);
    return progress.count + running < needed ? NodeStatus::kFailure : NodeStatus::kRunning;
  }

  NodeStatus run(const node::Stochastic& /*kind*/, std::size_t index) {
    NodeState& progress = progress_[index];
    for (bool resumes = progress.running; resumes || draw_child(index); resumes = false) {
      if (const NodeStatus outcome = tick(progress.stage); outcome != NodeStatus::kFailure)
        return outcome;
    }
    return NodeStatus::kFailure;
  }

  /// Picks a random child that has not been tried. Returns false if none is left.
  bool draw_child(std::size_t index) {
    NodeState& progress = progress_[index];
    std::uint64_t drawn = 0;
    double total = 0;
    // Weighted reservoir sampling: a child replaces the pick with probability weight / total.
    visit_children(index, [&](std::size_t child, std::uint64_t bit) {
      if ((progress.done & bit) != 0) return;
      const node::Odds& odds = nodes_[child].odds;
      const double weight = std::lerp(odds.bold, odds.cautious, tick_context_.caution());
      total += weight;
      if (drawn != 0 && tick_context_.draw() * total >= weight) return;
      drawn = bit;
      progress.stage = child;
    });
    progress.done |= drawn;
    return drawn != 0;
  }

  NodeStatus run(const node::Invert& /*kind*/, std::size_t index) {
    const NodeStatus outcome = tick(index + 1);
    return outcome == NodeStatus::kRunning ? outcome : outcome_of(outcome == NodeStatus::kFailure);
  }

  // An iteration that takes no time ends the tick, so a loop cannot hang.
  NodeStatus run(const node::Repeat& kind, std::size_t index) {
    for (bool took_time = true; took_time;) {
      took_time = progress_[index + 1].running;
      if (const NodeStatus outcome = tick(index + 1); outcome != NodeStatus::kSuccess)
        return outcome;
      if (++progress_[index].count == kind.times && kind.times > 0) return NodeStatus::kSuccess;
    }
    return NodeStatus::kRunning;
  }

  NodeStatus run(const node::Timeout& kind, std::size_t index) {
    return progress_[index].running && has_lasted(index, kind.seconds) ? NodeStatus::kFailure
                                                                       : tick(index + 1);
  }

  NodeStatus run(const node::Cooldown& /*kind*/, std::size_t index) {
    if (tick_context_.now < progress_[index].ready_at - kRounding) return NodeStatus::kFailure;
    const NodeStatus outcome = tick(index + 1);
    if (outcome != NodeStatus::kRunning) cool_down(index);
    return outcome;
  }

  NodeStatus run(const node::Subtree& /*kind*/, std::size_t index) { return tick(index + 1); }

  NodeStatus run(const auto& condition, std::size_t /*index*/) {
    return outcome_of(holds(condition, tick_context_));
  }

  NodeStatus run(const node::Move& kind, std::size_t index) {
    const NodeStatus outcome = act::move(kind.point, kind.pace, tick_context_);
    const bool time_is_up =
        kind.seconds && progress_[index].running && has_lasted(index, *kind.seconds);
    return outcome == NodeStatus::kRunning && time_is_up ? NodeStatus::kSuccess : outcome;
  }

  NodeStatus run(const node::Wait& kind, std::size_t index) {
    return has_lasted(index, kind.seconds) ? NodeStatus::kSuccess : NodeStatus::kRunning;
  }

  NodeStatus run(const node::Action& kind, std::size_t index) {
    constexpr std::array kActions{act::hide,        act::flee,  act::patrol, act::wander,
                                  act::investigate, act::chase, act::search};
    return kActions[static_cast<int>(kind.kind)](kind.pace, progress_[index], tick_context_);
  }

  NodeStatus run(const node::Signal& kind, std::size_t /*index*/) {
    tick_context_.report(EventKind::kSignal, tick_context_.agent.handle, "", kind.text);
    return NodeStatus::kSuccess;
  }

  TickContext& tick_context_;
  const std::vector<Tree::Node>& nodes_;
  std::vector<NodeState>& progress_;
};

}  // namespace

void tick(TickContext& context) {
  const bool was_running = context.mind.progress.front().running;
  Ticker ticker(context);
  if (ticker.tick(0) != NodeStatus::kRunning && was_running) ticker.tick(0);
}

}  // namespace skulk

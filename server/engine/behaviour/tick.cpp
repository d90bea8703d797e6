// How composites and decorators run.

#include <bit>

#include "server/engine/behaviour/turn.hpp"

namespace skulk {
namespace {

class Ticker {
 public:
  explicit Ticker(Turn& turn)
      : turn_(turn), nodes_(turn.mind.tree->nodes), progress_(turn.mind.progress) {}

  Outcome tick(std::size_t index) {
    Progress& progress = progress_[index];
    if (!progress.running) progress = {.since = turn_.now, .ready_at = progress.ready_at};
    const Turn::Wish before = turn_.wish;
    const Outcome outcome =
        std::visit([&](const auto& kind) { return run(kind, index); }, nodes_[index].kind);
    if (outcome == Outcome::kRunning) {
      progress.running = true;
    } else {
      halt(index);
      turn_.wish = before;
    }
    return outcome;
  }

 private:
  static constexpr double kRounding = 1e-6;  ///< Seconds.

  static Outcome outcome_of(bool success) {
    return success ? Outcome::kSuccess : Outcome::kFailure;
  }

  void halt(std::size_t index) {
    if (std::exchange(progress_[index].running, false)) cool_down(index);
    for (std::size_t child = index + 1; child < nodes_[index].end; child = nodes_[child].end) {
      if (progress_[child].running) halt(child);
    }
  }

  void cool_down(std::size_t index) {
    if (const auto* cooldown = std::get_if<node::Cooldown>(&nodes_[index].kind)) {
      progress_[index].ready_at = turn_.now + cooldown->seconds;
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
    return turn_.now - progress_[index].since >= seconds - kRounding;
  }

  Outcome run(const node::InTurn& kind, std::size_t index) {
    Progress& progress = progress_[index];
    const Outcome goes_on = outcome_of(!kind.selects);
    const std::size_t last = progress.stage;
    for (std::size_t child = progress.running && !kind.reactive ? last : index + 1;
         child < nodes_[index].end; child = nodes_[child].end) {
      const Outcome outcome = tick(child);
      if (outcome == goes_on) continue;
      if (progress.running && last != child) halt(last);
      progress.stage = child;
      return outcome;
    }
    return goes_on;
  }

  Outcome run(const node::Parallel& kind, std::size_t index) {
    Progress& progress = progress_[index];
    std::uint32_t children = 0;
    visit_children(index, [&](std::size_t child, std::uint64_t bit) {
      ++children;
      if ((progress.done & bit) != 0) return;
      const Outcome outcome = tick(child);
      if (outcome != Outcome::kRunning) progress.done |= bit;
      if (outcome == Outcome::kSuccess) ++progress.count;
    });
    const std::uint32_t needed = kind.successes == 0 ? children : kind.successes;
    if (progress.count >= needed) return Outcome::kSuccess;
    const std::uint32_t running = children - std::popcount(progress.done);
    return progress.count + running < needed ? Outcome::kFailure : Outcome::kRunning;
  }

  Outcome run(const node::Stochastic& /*kind*/, std::size_t index) {
    Progress& progress = progress_[index];
    for (bool resumes = progress.running; resumes || draw_child(index); resumes = false) {
      if (const Outcome outcome = tick(progress.stage); outcome != Outcome::kFailure)
        return outcome;
    }
    return Outcome::kFailure;
  }

  /// False if all have been drawn.
  bool draw_child(std::size_t index) {
    Progress& progress = progress_[index];
    std::uint64_t drawn = 0;
    double total = 0;
    // Each takes the place of the one before with its share of the weights so far.
    visit_children(index, [&](std::size_t child, std::uint64_t bit) {
      if ((progress.done & bit) != 0) return;
      const node::Odds& odds = nodes_[child].odds;
      const double weight = std::lerp(odds.bold, odds.cautious, turn_.caution());
      total += weight;
      if (drawn != 0 && turn_.draw() * total >= weight) return;
      drawn = bit;
      progress.stage = child;
    });
    progress.done |= drawn;
    return drawn != 0;
  }

  Outcome run(const node::Invert& /*kind*/, std::size_t index) {
    const Outcome outcome = tick(index + 1);
    return outcome == Outcome::kRunning ? outcome : outcome_of(outcome == Outcome::kFailure);
  }

  // A round that has taken no time ends the tick, so that a loop cannot hang it.
  Outcome run(const node::Repeat& kind, std::size_t index) {
    for (bool took_time = true; took_time;) {
      took_time = progress_[index + 1].running;
      if (const Outcome outcome = tick(index + 1); outcome != Outcome::kSuccess) return outcome;
      if (++progress_[index].count == kind.times && kind.times > 0) return Outcome::kSuccess;
    }
    return Outcome::kRunning;
  }

  Outcome run(const node::Timeout& kind, std::size_t index) {
    return progress_[index].running && has_lasted(index, kind.seconds) ? Outcome::kFailure
                                                                       : tick(index + 1);
  }

  Outcome run(const node::Cooldown& /*kind*/, std::size_t index) {
    if (turn_.now < progress_[index].ready_at - kRounding) return Outcome::kFailure;
    const Outcome outcome = tick(index + 1);
    if (outcome != Outcome::kRunning) cool_down(index);
    return outcome;
  }

  Outcome run(const node::Subtree& /*kind*/, std::size_t index) { return tick(index + 1); }

  Outcome run(const auto& condition, std::size_t /*index*/) {
    return outcome_of(holds(condition, turn_));
  }

  Outcome run(const node::Move& kind, std::size_t index) {
    const Outcome outcome = act::move(kind.point, kind.pace, turn_);
    const bool time_is_up =
        kind.seconds && progress_[index].running && has_lasted(index, *kind.seconds);
    return outcome == Outcome::kRunning && time_is_up ? Outcome::kSuccess : outcome;
  }

  Outcome run(const node::Wait& kind, std::size_t index) {
    return has_lasted(index, kind.seconds) ? Outcome::kSuccess : Outcome::kRunning;
  }

  Outcome run(const node::Errand& kind, std::size_t index) {
    constexpr std::array kActions{act::hide,        act::flee,  act::patrol, act::wander,
                                  act::investigate, act::chase, act::search};
    return kActions[static_cast<int>(kind.kind)](kind.pace, progress_[index], turn_);
  }

  Outcome run(const node::Signal& kind, std::size_t /*index*/) {
    turn_.report(EventKind::kSignal, turn_.agent.handle, "", kind.text);
    return Outcome::kSuccess;
  }

  Turn& turn_;
  const std::vector<Tree::Node>& nodes_;
  std::vector<Progress>& progress_;
};

}  // namespace

void tick(Turn& turn) {
  const bool was_running = turn.mind.progress.front().running;
  Ticker ticker(turn);
  if (ticker.tick(0) != Outcome::kRunning && was_running) ticker.tick(0);
}

}  // namespace skulk

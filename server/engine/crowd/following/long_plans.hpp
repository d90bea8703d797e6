#pragma once

#include <deque>
#include <memory>

#include "server/engine/core/sliced_job.hpp"
#include "server/engine/crowd/agent/standing_bodies.hpp"
#include "server/engine/crowd/following/replanning.hpp"

namespace skulk {

class Archive;

/// The plans that do not fit in one substep. They run one at a time, first come first served, and
/// get a slice of work in each substep. Meanwhile an agent keeps its old path, or stands.
///
/// A timed path, or one for an agent that walks on, is planned for a later departure. If the plan
/// is not done by then, it starts again with twice the lead.
class LongPlans {
 public:
  [[nodiscard]] bool empty() const { return !running_ && waiting_.empty(); }
  /// One of the agent's move tasks must be in the state kQueued.
  void add(Handle agent) { waiting_.push_back(agent); }

  struct Finished {
    Agent* agent = nullptr;  ///< Null if no agent has got its plan.
    ReplanOutcome outcome = ReplanOutcome::kDone;
  };
  /// Call once in each substep, before the agents move. Throws Cancelled, which changes nothing.
  [[nodiscard]] Finished advance(AgentPool& pool, const Substep& substep,
                                 const StandingBodies& bodies, const CancelCheck& cancelled);

  /// A running plan is saved as its request, and runs again after loading.
  void serialize(Archive& archive, const AgentPool& pool);

 private:
  struct Inputs {
    Handle agent = 0;
    bool for_pursuit = false;
    WorldStamp world;
    StandingBodies bodies;
    PlanRequest request;
    std::uint32_t lead = 0;  ///< Substeps from the start to the departure. 0: no fixed departure.
    double departure = 0;    ///< On the clock.
  };
  struct Running : Inputs {
    AgentPlan plan;  ///< Written by the job.
    std::optional<SlicedJob> job;

    void start(WorkUnits granted);
    /// Whether the agent's move task still waits for this plan.
    [[nodiscard]] bool is_wanted_by(const Agent& owner) const;
  };

  void begin(Agent& agent, bool for_pursuit, std::uint32_t lead, const Substep& substep,
             const StandingBodies& bodies);
  void begin_next(AgentPool& pool, const Substep& substep, const StandingBodies& bodies);
  [[nodiscard]] ReplanOutcome deliver(Agent& agent, const CancelCheck& cancelled) const;

  std::deque<Handle> waiting_;
  std::unique_ptr<Running> running_;
};

}  // namespace skulk

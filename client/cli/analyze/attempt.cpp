#include "client/cli/analyze/attempt.hpp"

#include <cmath>
#include <random>
#include <set>
#include <utility>

#include "client/cli/crowd/steps.hpp"

namespace skulk::cli::analysis {
namespace {

/// A random number in [0, 1). Standard distributions differ between libraries, so none is used.
double random_fraction(std::uint64_t seed) {
  return std::ldexp(std::mt19937_64(seed)() >> 11, -53);
}

void let_residents_walk(const sdk::Environment& environment, double seconds) {
  constexpr double kLongStep = 2;
  const int steps = static_cast<int>(std::ceil(seconds / kLongStep));
  for (int i = 0; i < steps; ++i) environment.step_crowd(seconds / steps);
}

}  // namespace

Attempt make_attempt(const sdk::Environment& environment, const InfiltrationSetup& setup,
                     RiskSetting risk, std::uint64_t seed, const Options& options) {
  Attempt attempt{.seed = seed, .head_start = random_fraction(seed) * options.head_start};
  v1::CrowdChanges residents = setup.residents();
  residents.mutable_settings()->set_seed(seed);
  environment.update_crowd(std::move(residents));
  let_residents_walk(environment, attempt.head_start);
  environment.update_crowd(setup.infiltrators(risk));

  std::set<std::string> arrived;
  const auto goes_on = [&](std::int64_t step, const v1::TickResponse& reply) {
    attempt.seconds = step / kStepsPerSecond;
    for (const v1::Event& event : reply.events()) {
      if (!setup.is_infiltrator(event.agent_id())) continue;
      if (event.kind() == v1::EVENT_KIND_DETECTED && !attempt.detected_at) {
        attempt.detected_at = event.position();
      } else if (event.kind() == v1::EVENT_KIND_CAUGHT) {
        attempt.caught_at = event.position();
        attempt.outcome = Outcome::kCaught;
      } else if (event.kind() == v1::EVENT_KIND_ARRIVED) {
        arrived.insert(event.agent_id());
        if (arrived.size() == setup.agents().size()) attempt.outcome = Outcome::kSuccess;
      }
      if (attempt.outcome != Outcome::kTimedOut) return false;
    }
    return true;
  };
  take_steps(environment, steps_in(options.seconds), kStepsAhead, goes_on);
  return attempt;
}

}  // namespace skulk::cli::analysis

#include "client/cli/analyze/survey.hpp"

#include <cmath>
#include <utility>

#include "client/sdk/requests.hpp"

namespace skulk::cli::analysis {
namespace {

constexpr double kLookSeconds = 0.3;  ///< The time between two samples of one survey.

/// The crowd, changed so that exactly the eyes that watch for the infiltrators are on the map.
v1::CrowdChanges with_hostile_eyes(const InfiltrationSetup& setup) {
  v1::CrowdChanges crowd = setup.residents();
  for (v1::Agent& agent : *crowd.mutable_set_agents()) {
    if (agent.has_eyes()) agent.mutable_eyes()->set_covert(!setup.is_hostile(agent.team()));
  }
  return crowd;
}

}  // namespace

std::vector<bool> survey(const sdk::Environment& environment, const InfiltrationSetup& setup,
                         std::size_t index, const Options& options) {
  v1::CrowdChanges crowd = with_hostile_eyes(setup);
  crowd.mutable_settings()->set_seed(options.seed + index);
  environment.update_crowd(std::move(crowd));

  v1::GetVisibilityMapRequest request;
  request.set_stance(setup.agents().front().stance());
  request.set_sight_radius(sdk::detection_radius_of(setup.agents().front()));
  std::vector<bool> seen;
  std::uint64_t change = 0;
  const auto look = [&] {
    const sdk::VisibilityMap map = environment.get_visibility_map(request);
    const auto& values = map.cells().values();
    change = map.revision().change();
    seen.resize(values.size());
    for (int cell = 0; cell < values.size(); ++cell) {
      if (values[cell] > 0) seen[cell] = true;
    }
  };
  look();
  const std::int64_t looks = std::llround(options.seconds / kLookSeconds);
  for (std::int64_t i = 0; i < looks; ++i) {
    const double seconds = i == 0 ? kLookSeconds * (index + 1.0) / kSurveys : kLookSeconds;
    if (environment.step_crowd(seconds).revision().change() != change) look();
  }
  return seen;
}

}  // namespace skulk::cli::analysis

#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/sdk/environment.hpp"
#include "server/engine/geometry/vec2.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk::cli {

/// One agent's totals over a simulation.
struct Walk {
  double distance = 0;  ///< In world units, as is the exposure.
  double exposure = 0;
  bool seen = false;
};

/// Integrates visibility along each agent's trail. Uses the agent's detection radius, `stance` and
/// `hide_from`, and leaves out its own eyes. Samples the exact value at both ends, and whenever the
/// agent has walked `spacing` or its detection radius. If observers move, samples after every step.
/// Its calls throw sdk::Error.
class ExposureMeter {
 public:
  ExposureMeter(sdk::Environment environment, const v1::Scenario& scenario, double spacing);

  /// Whether visibility changes with time, so that the environment must not step during `add`.
  [[nodiscard]] bool follows_clock() const { return follows_clock_; }

  /// Call for each step. Both arguments start with the agents. No one sees an agent that is in a
  /// link.
  void add(std::span<const Vec2> places, const std::vector<bool>& in_link);

  /// One for each agent.
  [[nodiscard]] std::vector<Walk> finish();

 private:
  struct Walker {
    Walk walk;
    std::string own_eyes;  ///< The id of the observer that the agent carries. Empty: none.
    std::size_t batch = 0;
    Vec2 place;
    bool in_link = false;
    double spacing = 0;     ///< The distance between samples.
    double unsampled = 0;   ///< The distance walked since the last sample.
    double visibility = 0;  ///< At the last sample that has been answered.
  };

  /// The pending samples of the agents that have the same visibility settings.
  struct Batch {
    struct Sample {
      std::size_t walker = 0;
      double stretch = 0;  ///< The distance walked since the previous sample, outside links.
      bool in_link = false;
    };
    v1::GetVisibilityRequest request;
    std::vector<Sample> samples;
  };

  void sample(std::size_t index);
  void ask(Batch& batch);

  sdk::Environment environment_;
  bool follows_clock_;
  bool begun_ = false;
  std::vector<Walker> walkers_;
  std::vector<Batch> batches_;  ///< Empty if there are no observers.
};

}  // namespace skulk::cli

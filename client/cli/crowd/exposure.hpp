#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/sdk/environment.hpp"
#include "server/engine/geometry/vec2.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk::cli {

/// What one agent has been through.
struct Walk {
  double distance = 0;  ///< World units, as is the exposure.
  double exposure = 0;
  bool seen = false;
};

/// Integrates along each agent's trail the visibility that counts for it, by the disc that is
/// detected, its `stance` and its `hide_from`, without what its own eyes see. It asks for the exact
/// value at the ends, and after each step that completes `spacing` world units or the disc's
/// radius, or after every step if observers move. Its calls throw sdk::Error.
class ExposureMeter {
 public:
  ExposureMeter(sdk::Environment environment, const v1::Scenario& scenario, double spacing);

  /// Whether sight changes with time, so that the environment must not step on during `add`.
  [[nodiscard]] bool follows_clock() const { return follows_clock_; }

  /// Takes each step's places, which begin with the agents'.
  void add(std::span<const Vec2> places);

  /// One for each agent.
  [[nodiscard]] std::vector<Walk> finish();

 private:
  struct Walker {
    Walk walk;
    std::string own_eyes;  ///< The id of the observer that it carries. Empty: none.
    std::size_t batch = 0;
    Vec2 place;
    double spacing = 0;     ///< Between its samples.
    double unsampled = 0;   ///< Walked since its last sample was taken.
    double visibility = 0;  ///< At the last one that has been answered.
  };

  /// The samples to ask about, for agents that meet the same sight.
  struct Batch {
    struct Sample {
      std::size_t walker = 0;
      double stretch = 0;  ///< Walked since the one before.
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
  std::vector<Batch> batches_;  ///< None without observers.
};

}  // namespace skulk::cli

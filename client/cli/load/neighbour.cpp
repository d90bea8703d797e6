#include "client/cli/load/neighbour.hpp"

#include "client/sdk/client.hpp"
#include "client/sdk/sleep.hpp"

namespace skulk::cli::load {
namespace {

/// A fraction of the level's diagonal each second, at which the cameras turn many times in a trip.
constexpr double kSlowWalk = 0.005;

}  // namespace

NoisyNeighbour::NoisyNeighbour(const Run& run) : run_(run) {
  switch (run.options.neighbour) {
    case Neighbour::kNone:
      break;
    case Neighbour::kSteps: {
      const sdk::Environment& world = add_clone(32, 90);
      world.update_crowd(agents(200, false));
      repeat(128, [&world](const sdk::CallOptions& call) { world.step_crowd(1, call); });
      break;
    }
    case Neighbour::kQueries: {
      v1::PathQuery query;
      *query.mutable_start() = place(0);
      *query.mutable_goal() = place(1);
      query.set_radius(run.level_info.radius);
      query.set_speed(kSlowWalk * run.level_info.size);
      repeat(64, [&world = add_clone(32, 90), query](const sdk::CallOptions& call) {
        std::ignore = world.plan_path(query, call);
      });
      break;
    }
    case Neighbour::kCrowds: {
      v1::CrowdChanges crowd = agents(4, true);
      crowd.mutable_settings()->set_steps_per_second(30);
      for (int i = 0; i < 8; ++i) add_clone(32, 90).update_crowd(crowd);
      break;
    }
    case Neighbour::kReplies: {
      v1::GetVisibilityRequest request;
      for (int i = 0; i < 100'000; ++i) *request.add_points() = place(i);
      repeat(4, [&world = add_clone(600, 360), request](const sdk::CallOptions& call) {
        std::ignore = world.get_visibility(request, call);
      });
    }
  }
}

const sdk::Environment& NoisyNeighbour::add_clone(int cameras, double fov_degrees) {
  v1::CloneEnvironmentRequest request;
  request.set_source_id(run_.source_id);
  request.set_environment_id(run_.source_id + "-n" + std::to_string(clones_.size()));
  *request.mutable_retention() = temporary_retention(v1::DURABILITY_EPHEMERAL);
  sdk::ClientOptions client = run_.client;
  client.restore = false;
  const sdk::Environment& world =
      clones_.emplace_back(sdk::Client(run_.server, client).clone_environment(request).environment)
          .environment();

  v1::ObserverChanges changes;
  for (int i = 0; i < cameras; ++i) {
    v1::Observer& camera = *changes.add_set();
    camera.set_id("load-camera-" + std::to_string(i));
    camera.set_fov_degrees(fov_degrees);
    camera.set_range(run_.level_info.size / 5);
    *camera.mutable_patrol()->mutable_sweep()->mutable_position() = place(i + 2);
    camera.mutable_patrol()->mutable_sweep()->set_degrees_per_second(30 + i % 32);
  }
  world.update_observers(changes);
  return world;
}

v1::CrowdChanges NoisyNeighbour::agents(int count, bool timed) const {
  v1::CrowdChanges changes;
  for (int i = 0; i < count; ++i) {
    v1::Agent& agent = *changes.add_set_agents();
    agent.set_id("load-agent-" + std::to_string(i));
    *agent.mutable_position() = place(i);
    *agent.mutable_goal() = place(i + 101);
    agent.set_radius(std::max(run_.level_info.radius, run_.level_info.size / 1000));
    agent.set_max_speed(kSlowWalk * run_.level_info.size);
    agent.set_timed(timed);
  }
  return changes;
}

const v1::Point& NoisyNeighbour::place(std::size_t number) const {
  return run_.level_info.places[number % run_.level_info.places.size()];
}

void NoisyNeighbour::repeat(int threads, const Call& call) {
  threads_.reserve(threads);
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([call, stop = stop_.get_token()] {
      while (!stop.stop_requested()) {
        try {
          call({.stop = stop});
        } catch (const sdk::Error&) {
          std::ignore = sdk::sleep_until(Clock::now() + std::chrono::milliseconds(30), stop);
        }
      }
    });
  }
}

}  // namespace skulk::cli::load

#include "client/cli/load/neighbour.hpp"

#include "client/sdk/client.hpp"
#include "client/sdk/sleep.hpp"

namespace skulk::cli::load {
namespace {

/// A fraction of the level's diagonal each second, at which the cameras turn many times in a trip.
constexpr double kSlowWalk = 0.005;

v1::CrowdChanges paced(v1::CrowdChanges crowd) {
  crowd.mutable_settings()->set_steps_per_second(30);
  return crowd;
}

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
    case Neighbour::kQueries:
      repeat(64, [&world = add_clone(32, 90), query = slow_query()](const sdk::CallOptions& call) {
        std::ignore = world.plan_path(query, call);
      });
      break;
    case Neighbour::kFrames: {
      v1::TickRequest frame;
      for (int i = 0; i < 16; ++i) *frame.add_queries() = slow_query();
      repeat(8, [&world = add_clone(32, 90), frame](const sdk::CallOptions& call) {
        for (sdk::TickStream ticks = world.open_ticks(call);;) std::ignore = ticks.tick(frame);
      });
      break;
    }
    case Neighbour::kCrowds: {
      const v1::CrowdChanges crowd = paced(agents(4, true));
      for (int i = 0; i < 8; ++i) add_clone(32, 90).update_crowd(crowd);
      break;
    }
    case Neighbour::kReplies: {
      v1::GetVisibilityRequest request;
      for (int i = 0; i < 100'000; ++i) *request.add_points() = place(i);
      repeat(4, [&world = add_clone(600, 360), request](const sdk::CallOptions& call) {
        std::ignore = world.get_visibility(request, call);
      });
      break;
    }
    case Neighbour::kProbes: {
      v1::RunProbesRequest request;
      for (int i = 0; i < 10'000; ++i) *request.add_probes()->mutable_watchers() = place(i);
      repeat(4, [&world = add_clone(2000, 360), request](const sdk::CallOptions& call) {
        std::ignore = world.run_probes(request, call);
      });
      break;
    }
    case Neighbour::kSignals: {
      const sdk::Environment& world = add_clone(0, 0);
      world.update_crowd(shouters());
      repeat(4, [&world](const sdk::CallOptions& call) { world.step_crowd(10, call); });
      break;
    }
    case Neighbour::kFields:
      add_clone(32, 90).update_crowd(fields_and_maps());
      break;
    case Neighbour::kFlock:
      add_clone(0, 0).update_crowd(flock());
  }
}

const sdk::Environment& NoisyNeighbour::add_clone(int cameras, double fov_degrees) {
  const v1::CloneEnvironmentRequest request =
      clone_request(run_, 'n' + std::to_string(clones_.size()));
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

v1::PathQuery NoisyNeighbour::slow_query() const {
  v1::PathQuery query;
  *query.mutable_start() = place(0);
  *query.mutable_goal() = place(1);
  query.set_radius(run_.level_info.radius);
  query.set_speed(kSlowWalk * run_.level_info.size);
  return query;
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

v1::CrowdChanges NoisyNeighbour::shouters() const {
  v1::CrowdChanges changes = agents(1000, false);
  v1::Tree& tree = *changes.add_set_trees();
  tree.set_id("load-shout");
  for (int i = 0; i < 64; ++i)
    tree.mutable_root()->mutable_sequence()->add_children()->set_signal("shout");
  for (v1::Agent& agent : *changes.mutable_set_agents()) agent.set_tree(tree.id());
  return changes;
}

v1::CrowdChanges NoisyNeighbour::fields_and_maps() const {
  v1::CrowdChanges changes = agents(16, false);
  for (int i = 0; i < changes.set_agents_size(); ++i) {
    const std::string id = "load-" + std::to_string(i);
    changes.mutable_set_agents(i)->set_team(id);
    v1::Team& team = *changes.add_set_teams();
    team.set_id(id);
    team.mutable_probability_map();
    v1::Field& field = *changes.add_set_fields();
    field.set_id(id);
    *field.add_goals() = place(i);
    field.set_cell_size(run_.level_info.size / 400);
    field.set_refresh_seconds(0);
  }
  return paced(changes);
}

v1::CrowdChanges NoisyNeighbour::flock() const {
  v1::CrowdChanges changes = agents(20'000, false);
  for (v1::Agent& agent : *changes.mutable_set_agents()) {
    agent.clear_goal();
    agent.add_steering()->mutable_flock()->set_range(run_.level_info.size);
  }
  return paced(changes);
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

#include <fmt/format.h>

#include <random>

#include "server/engine/core/parallel.hpp"
#include "server/engine/nav/graph/nav_data.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "server/runtime/crowd_system.hpp"
#include "server/runtime/world.hpp"
#include "tests/bench/detour.hpp"
#include "tests/bench/parts.hpp"

namespace skulk::bench {
namespace {

constexpr double kAgentRadius = 0.4;
constexpr double kAgentSpeed = 3;
constexpr double kStepSeconds = 1.0 / 30;
/// By then every agent has its path, and is under way.
constexpr int kWarmSteps = 90;
/// Rivals take turns, so that they meet the same noise, but not so often that caches never warm.
constexpr int kStepsPerTurn = 15;

/// Agents that cross the level between seeded points of a lattice. Fewer, if it has no room.
std::vector<AgentSpec> walkers_in(const Level& level, std::size_t count) {
  const Box& bounds = level.spec().bounds;
  const Grid lattice =
      Grid::covering(bounds, std::max(3 * kAgentRadius, bounds.longer_side() / 2000));
  std::vector<Vec2> places;
  for (int cell = 0; cell < lattice.size(); ++cell) {
    const Vec2 point = lattice.center(cell);
    const auto place = level.nav_data(Layer::kGround)->corridors->locate(point - level.origin());
    if (place && place->clearance > 2 * kAgentRadius) places.push_back(point);
  }
  std::mt19937 bits(count);
  std::shuffle(places.begin(), places.end(), bits);
  std::vector<AgentSpec> agents(std::min(count, places.size()));
  for (std::size_t i = 0; i < agents.size(); ++i) {
    agents[i] = {std::to_string(i), places[i], places[places.size() - 1 - i], kAgentRadius,
                 kAgentSpeed};
  }
  return agents;
}

/// One set on each of `ten_copies`.
std::vector<AgentSpec> on_ten_copies(const std::vector<AgentSpec>& agents, Vec2 size) {
  std::vector<AgentSpec> all;
  for (AgentSpec agent : agents) {
    const Vec2 position = *agent.position;
    const Vec2 goal = *agent.goal;
    for (const double y : {0, 1}) {
      for (const double x : {0, 1, 2, 3, 4}) {
        agent.id = std::to_string(all.size());
        agent.position = position + Vec2{x * size.x, y * size.y};
        agent.goal = goal + Vec2{x * size.x, y * size.y};
        all.push_back(agent);
      }
    }
  }
  return all;
}

/// A crowd of ours, warmed up.
class Stepper {
 public:
  /// Every observer turns at `degrees_per_second`, by a change before each step.
  Stepper(const Environment& model, const std::vector<AgentSpec>& agents,
          double degrees_per_second = 0)
      : world_(std::make_shared<Environment>(model.id(), Revision{model.epoch()}, model)),
        turn_(degrees_per_second * kStepSeconds) {
    world_.update_crowd({.set_agents = agents});
    for (int i = 0; i < kWarmSteps; ++i) step();
  }

  void take_turn(std::size_t threads, Samples& times) {
    const ThreadLimit limit(threads);
    for (int i = 0; i < kStepsPerTurn; ++i) {
      times.time([&] { step(); });
    }
  }

  /// The agents' mean visibility.
  [[nodiscard]] double visibility() const {
    const std::vector<Vec2> all = positions();
    double sum = 0;
    for (const Vec2 position : all) {
      for (const Watcher& watcher :
           world_.snapshot()->watchers(position, {.sight_radius = kAgentRadius}))
        sum += watcher.visibility;
    }
    return sum / static_cast<double>(all.size());
  }

  [[nodiscard]] const World& world() const { return world_; }

  [[nodiscard]] std::vector<Vec2> positions() const {
    std::vector<Vec2> all;
    for (const MemberState& member : world_.crowd().state().members) all.push_back(member.position);
    return all;
  }

 private:
  void step() {
    if (turn_ != 0) {
      ObserverChanges changes;
      for (const auto& view : world_.snapshot()->visibility_field().views()) {
        const Observer& guard = view->observer();
        changes.move.push_back({guard.id, guard.position, guard.heading_degrees + turn_});
      }
      world_.environment().update(changes);
    }
    world_.step(kStepSeconds);
  }

  World world_;  ///< Of a clone, for a clock of its own.
  double turn_;  ///< Degrees for each step.
};

/// How much nearer to their goals the agents are, on average.
double headway(const std::vector<AgentSpec>& agents, const std::vector<Vec2>& positions) {
  double sum = 0;
  for (std::size_t i = 0; i < agents.size(); ++i) {
    sum += distance(*agents[i].position, *agents[i].goal) - distance(positions[i], *agents[i].goal);
  }
  return sum / agents.size();
}

/// As a share of two radii.
double deepest_overlap(std::vector<Vec2> positions) {
  std::ranges::sort(positions, by_x_then_y);
  double least = 2 * kAgentRadius;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    for (std::size_t j = i + 1; j < positions.size() && positions[j].x - positions[i].x < least;
         ++j) {
      least = std::min(least, distance(positions[i], positions[j]));
    }
  }
  return 1 - least / (2 * kAgentRadius);
}

void race_detour(const Workload& workload, const Environment& environment, std::size_t count,
                 int turns, Report& report) {
  const std::vector<AgentSpec> agents = walkers_in(*workload.level, count);
  Detour detour(workload.level->summary().map_grid, cell_clearances(*workload.level), kAgentRadius);
  detour.add_crowd(agents);
  for (int i = 0; i < kWarmSteps; ++i) detour.step_crowd(kStepSeconds);
  Stepper ours(environment, agents);
  Row row{.what = fmt::format("a step of {} agents", agents.size()), .peer = "DetourCrowd"};
  for (int turn = 0; turn < turns; ++turn) {
    ours.take_turn(1, row.ours);
    for (int i = 0; i < kStepsPerTurn; ++i)
      row.theirs.time([&] { detour.step_crowd(kStepSeconds); });
    check(deepest_overlap(ours.positions()) < 0.01, "agents overlap");
  }
  const double made = headway(agents, ours.positions());
  const double theirs = headway(agents, detour.crowd_positions());
  check(made > 0 && theirs > 0, "a crowd got nowhere");
  row.note = fmt::format("headway {:.1f} against {:.1f}; Detour's agents overlap by up to {:.0f}%",
                         made, theirs, 100 * deepest_overlap(detour.crowd_positions()));
  report.rows.push_back(row);
}

}  // namespace

void measure_trees(const Workload& workload, Report& report) {
  const bool quick = workload.rounds == 1;
  const std::vector<AgentSpec> plain = walkers_in(*workload.level, quick ? 100 : 1000);
  const auto race = [&](const char* what, std::size_t guards) {
    std::vector<AgentSpec> bare = plain;
    for (std::size_t i = 0; i < guards; ++i) {
      bare[i].team = "guards";
      bare[i].stealth_weight = 0;
      bare[i].eyes = {.fov_degrees = 90, .range = 12};
    }
    std::vector<AgentSpec> led = bare;
    for (std::size_t i = 0; i < led.size(); ++i) led[i].tree = i < guards ? "guard" : "infiltrator";
    const auto environment = workload.environment(workload.observers);
    Stepper with(*environment, led);
    Stepper without(*environment, bare);
    Row row{.what = fmt::format("a step of {} {}", led.size(), what), .peer = "without trees"};
    for (int turn = 0; turn < (quick ? 1 : 40); ++turn) {
      with.take_turn(1, row.ours);
      without.take_turn(1, row.theirs);
    }
    check(headway(led, with.positions()) > 0, "agents with trees got nowhere");
    report.rows.push_back(row);
  };
  race("infiltrators", 0);
  race("agents, one in 50 a guard", plain.size() / 50);
}

void measure_guards(const Workload& workload, Report& report) {
  constexpr double kDegreesPerSecond = 30;
  const bool quick = workload.rounds == 1;
  const std::vector<AgentSpec> agents = walkers_in(*workload.level, quick ? 100 : 1000);
  std::vector<Observer> observers = guards(*workload.level, 32);
  for (Observer& guard : observers) std::tie(guard.range, guard.fov_degrees) = std::pair(20, 100);
  const auto environment = workload.environment(observers);
  Stepper turning(*environment, agents, kDegreesPerSecond);
  Stepper standing(*environment, agents);
  Row row{.what = fmt::format("a step of {} agents among 32 guards that turn", agents.size()),
          .peer = "guards that stand"};
  const int turns = quick ? 1 : 40;
  double visibility = 0;
  for (int turn = 0; turn < turns; ++turn) {
    turning.take_turn(1, row.ours);
    visibility += turning.visibility() / turns;
    standing.take_turn(1, row.theirs);
  }
  const double made = headway(agents, turning.positions());
  check(made > 0, "agents among turning guards got nowhere");
  row.note = fmt::format("headway {:.1f} against {:.1f}; mean visibility {:.4f}", made,
                         headway(agents, standing.positions()), visibility);
  report.rows.push_back(row);
}

void measure_saves(const Workload& workload, Report& report) {
  const auto race = [&](const char* what, std::size_t guards) {
    std::vector<AgentSpec> agents = walkers_in(*workload.level, 100);
    for (std::size_t i = 0; i < guards; ++i) {
      agents[i].team = "guards";
      agents[i].tree = "guard";
      agents[i].eyes = {.fov_degrees = 90, .range = 12};
    }
    Stepper crowd(*workload.environment(workload.observers), agents);
    Row row{.what = fmt::format("saving a world of 100 agents{}", what), .peer = "one step"};
    std::string saved;
    for (int turn = 0; turn < (workload.rounds == 1 ? 1 : 40); ++turn) {
      crowd.take_turn(1, row.theirs);
      row.ours.time([&] { saved = crowd.world().save(); });
    }
    Samples load;
    std::unique_ptr<World> loaded;
    load.time([&] { loaded = World::load(saved, std::make_shared<CpuRenderer>()); });
    check(loaded->save() == saved, "a loaded world differs");
    row.note = fmt::format("{} kB", saved.size() / 1000);
    report.rows.push_back(row);
    report.rows.push_back({.what = "loading it, with its level's build", .ours = load});
  };
  race("", 0);
  race(", 10 of them guards", 10);
}

void measure_crowds(const Workload& workload, Report& report) {
  const bool quick = workload.rounds == 1;
  const std::size_t few = quick ? 100 : 1000;
  const int turns = quick ? 1 : 20;
  const auto environment = workload.environment(workload.observers);
  for (const std::size_t count : {few, 10 * few})
    race_detour(workload, *environment, count, turns, report);

  const std::vector<AgentSpec> many = walkers_in(*workload.level, 10 * few);
  const double megabytes = megabytes_in_use();
  Stepper pair(*environment, many);
  report.rows.push_back({.what = "an agent with its path",
                         .ours = {{1000 * (megabytes_in_use() - megabytes) / many.size()}},
                         .unit = "kB"});
  Stepper single(*environment, many);
  Row threads{.what = fmt::format("a step of {} agents on two threads", many.size()),
              .peer = "one thread"};
  for (int turn = 0; turn < turns; ++turn) {
    pair.take_turn(2, threads.ours);
    single.take_turn(1, threads.theirs);
  }
  check(pair.positions() == single.positions(), "two threads move a crowd otherwise than one");
  report.rows.push_back(threads);

  const std::vector<AgentSpec> agents = walkers_in(*workload.level, few);
  const Workload copies{std::make_shared<const Level>(ten_copies(*workload.level))};
  Stepper small(*workload.environment({}), agents);
  Stepper large(*copies.environment({}),
                on_ten_copies(agents, workload.level->spec().bounds.size()));
  Row size{.what = fmt::format("a step of {} agents, unwatched", agents.size()),
           .peer = "ten times as many, as dense"};
  for (int turn = 0; turn < turns; ++turn) {
    small.take_turn(1, size.ours);
    large.take_turn(1, size.theirs);
  }
  report.rows.push_back(size);
}

}  // namespace skulk::bench
